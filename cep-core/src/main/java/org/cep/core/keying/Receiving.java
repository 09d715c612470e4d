package org.cep.core.keying;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.cep.core.control.DirectoryExchange;
import org.cep.core.control.Heartbeat;
import org.cep.core.control.Message;
import org.cep.core.control.Message.Beat;
import org.cep.core.control.Message.Confirm;
import org.cep.core.control.Message.Grant;
import org.cep.core.control.Message.Hello;
import org.cep.core.control.Message.Offer;
import org.cep.core.control.Message.Refusal;
import org.cep.core.control.Message.Request;
import org.cep.core.control.Message.Signed;
import org.cep.core.control.Transcript;
import org.cep.core.crypto.Algorithm;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.Hashes;
import org.cep.core.crypto.Hpke;
import org.cep.core.crypto.Kem;
import org.cep.core.crypto.Psk;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.directory.Binding;
import org.cep.core.envelope.OpeningKey;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Conversation;
import org.cep.core.wire.Link;
import org.cep.core.wire.Problem;
import org.cep.core.wire.RateLimit;
import org.cep.core.wire.Text;
import org.jspecify.annotations.Nullable;

/** The holder's side of a connection that a key owner made: steps 2 and 4. */
final class Receiving implements Conversation {
    private static final int HANDSHAKES_PER_SECOND = 20;

    private record AwaitingGrant(long boot, Kem kem, Kem.PrivateKey oneTimeKey, Optional<Psk> psk) {}

    private final LocalCep self;
    private final Keying keying;
    private final Link link;
    private final Transcript transcript;
    private final DirectoryExchange exchange;
    private final RateLimit handshakes;
    private @Nullable Peer owner;
    private @Nullable AwaitingGrant awaited;
    private @Nullable Heartbeat heartbeat;

    Receiving(LocalCep self, Keying keying, Link link, long nowNanos) {
        this.self = self;
        this.keying = keying;
        this.link = link;
        Hello hello = new Hello(self.nonce(), self.boot(), keying.directory().serial());
        transcript = new Transcript(hello);
        exchange = new DirectoryExchange(link, keying.directoryStore(() -> owner != null), self.algorithms());
        handshakes = new RateLimit(HANDSHAKES_PER_SECOND, 2 * HANDSHAKES_PER_SECOND, nowNanos);
        link.send(hello.encode());
    }

    @Override
    public void received(byte[] bytes, long nowNanos) {
        try {
            handle(Message.decode(bytes), nowNanos);
        } catch (Problem problem) {
            link.send(Refusal.of(problem).encode());
            throw problem;
        } finally {
            keying.settle(nowNanos);
        }
    }

    @Override
    public void closed(String reason, long nowNanos) {
        awaited = null;
    }

    private void handle(Message message, long nowNanos) {
        if (awaited == null && message instanceof Signed signed && signed.content() instanceof Request request) {
            exchange.whenSettled(now -> offer(signed, request, now), nowNanos);
        } else if (owner != null
                && awaited != null
                && message instanceof Signed signed
                && signed.content() instanceof Grant grant) {
            confirm(owner, awaited, signed, grant, nowNanos);
        } else if (owner != null && heartbeat != null && message instanceof Beat beat) {
            heartbeat.verify(beat);
            owner.held().keepOnly(beat.keyIds(), nowNanos);
            if (beat.directorySerial() >= keying.directory().serial()) {
                owner.held().settleDoubts(keying.directory()::lists);
            }
            // At once: a retired key must stop claiming its stream, whose next frames come under another.
            if (owner.held().expire(nowNanos)) {
                keying.publish();
            }
            link.send(heartbeat.next(keying.directory().serial(), List.of()).encode());
        } else if (!exchange.handle(message, nowNanos)) {
            throw message.unexpected();
        }
    }

    private void offer(Signed signed, Request request, long nowNanos) {
        if (!handshakes.admits(nowNanos)) {
            throw new Problem("more than " + HANDSHAKES_PER_SECOND + " handshakes a second");
        }
        if (request.holder() != self.cepId() || (owner != null && owner.cepId() != request.owner())) {
            throw new Problem("this is " + self.membership().name() + ", and the request is for another CEP");
        }
        EffectiveAlgorithms terms = keying.terms();
        Protection protection = terms.inForce();
        Peer peer = keying.peer(request.name(), request.owner(), nowNanos);
        transcript.verify(signed, terms.identityOf(peer.binding()), self.algorithms());
        Kem kem = terms.chooseKem(request.kems(), self);
        if (request.psk() != protection.psk().isPresent()) {
            throw new Problem("protection.psk-file is set at "
                    + (request.psk() ? request.name() : self.membership().name()) + " but not at "
                    + (request.psk() ? self.membership().name() : request.name()));
        }
        if (owner == null) {
            owner = peer;
            link.trust();
            peer.calledOn(link, request.boot(), nowNanos);
        }
        peer.held().offered();
        awaited = new AwaitingGrant(request.boot(), kem, kem.generate(self.random()), protection.psk());
        List<String> accepted = self.algorithms().frames().stream()
                .map(Algorithm::name)
                .filter(protection.accept()::contains)
                .toList();
        Offer offer = new Offer(self.nonce(), kem.name(), Bytes.of(awaited.oneTimeKey.publicKey()), accepted);
        link.send(transcript.sign(offer, self.signer()).encode());
    }

    private void confirm(Peer peer, AwaitingGrant pending, Signed signed, Grant grant, long nowNanos) {
        byte[] info = transcript.channelInfo();
        transcript.verify(signed, keying.terms().identityOf(peer.binding()), self.algorithms());
        Hpke.Receiver context = Hpke.with(pending.kem)
                .receiver(pending.oneTimeKey, grant.enc().array(), info, pending.psk.orElse(null));
        byte[] plaintext;
        try {
            plaintext = context.open(new byte[0], grant.ciphertext().array());
        } catch (Problem problem) {
            // The grant is signed, so nobody has altered it.
            throw pending.psk.isEmpty()
                    ? problem
                    : new Problem(
                            "protection.psk-file at " + self.membership().name() + " and at "
                                    + peer.binding().name() + " hold different keys",
                            problem);
        }
        GrantPayload parcel = GrantPayload.decode(plaintext);
        Arrays.fill(plaintext, (byte) 0);
        peer.held().install(pending.boot, parcel.keys(), key -> open(peer.binding(), key), nowNanos);
        parcel.keys().forEach(key -> key.secret().erase());
        // The data threads must have the keys before the owner hears that it may use them.
        keying.granted(peer, parcel.frames());
        link.send(new Confirm(Bytes.of(context.export(transcript.confirmationContext(), Hashes.LENGTH)
                        .reveal()))
                .encode());
        awaited = null;
        if (heartbeat == null) {
            heartbeat = new Heartbeat(context::export, false);
        }
    }

    private OpeningKey open(Binding binding, GrantPayload.Key key) {
        KeyStatement statement = key.statement();
        FrameAlgorithm algorithm = self.algorithms()
                .frame(statement.algorithm())
                .filter(found -> keying.terms().inForce().accept().contains(found.name()))
                .orElseThrow(
                        () -> new Problem("the algorithm " + Text.quote(statement.algorithm()) + " is not accepted"));
        if (key.floor() < 0
                || (statement.scope() instanceof Scope.Pair pair && pair.holder() != self.cepId())
                || (statement.scope() instanceof Scope.Copy copy && copy.holder() != self.cepId())) {
            throw new Problem("a granted key has a wrong floor or scope");
        }
        SignatureScheme scheme = algorithm.signature();
        if (scheme != null && !statement.isSignedBy(binding, self.algorithms())) {
            throw new Problem("the signature on a key statement is wrong");
        }
        if (scheme != null) {
            keying.attest(binding.cepId(), statement);
        }
        var verifying = scheme == null
                ? null
                : scheme.verifyingKey(statement.verificationKey().array());
        return new OpeningKey(statement.keyId(), algorithm, key.secret(), verifying, key.floor());
    }
}
