package org.cep.core.handshake;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.cep.core.control.Channel;
import org.cep.core.control.DirectoryExchange;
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
import org.cep.core.crypto.Hpke;
import org.cep.core.crypto.Kem;
import org.cep.core.crypto.Psk;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.directory.Binding;
import org.cep.core.envelope.ClockOffset;
import org.cep.core.envelope.OpeningKey;
import org.cep.core.envelope.PublisherRun;
import org.cep.core.keys.GrantPayload;
import org.cep.core.keys.KeyStatement;
import org.cep.core.keys.LocalCep;
import org.cep.core.plan.EffectiveAlgorithms;
import org.cep.core.plan.Protection;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Conversation;
import org.cep.core.wire.Link;
import org.cep.core.wire.Problem;
import org.cep.core.wire.RateLimit;
import org.cep.core.wire.Text;
import org.cep.core.wire.WireWriter;
import org.jspecify.annotations.Nullable;

/** The subscriber's side of a connection that a publisher made: steps 2 and 4, and the answers to its heartbeats. */
public final class Receiving implements Conversation {
    private static final int HANDSHAKES_PER_SECOND = 20;

    /** Keys beyond those that our directory accounts for, since the publisher's may be a step behind. */
    private static final int SPARE_KEYS = 8;

    private record AwaitingGrant(Kem kem, Kem.PrivateKey oneTimeKey, Optional<Psk> psk, long offerStamp) {}

    private final HandshakeContext context;
    private final LocalCep self;
    private final Channel channel;
    private final Transcript transcript;
    private final DirectoryExchange exchange;
    private final RateLimit handshakes;
    private @Nullable Peer publisher;
    private long publisherBoot;
    private @Nullable AwaitingGrant awaited;

    public Receiving(HandshakeContext context, Link link, long nowNanos) {
        this.context = context;
        self = context.self();
        channel = new Channel(link, false);
        Hello hello =
                new Hello(self.nonce(), self.boot(), context.replica().current().serial());
        transcript = new Transcript(hello);
        exchange = new DirectoryExchange(channel, context.replica().store(() -> publisher != null), self.algorithms());
        handshakes = new RateLimit(HANDSHAKES_PER_SECOND, 2 * HANDSHAKES_PER_SECOND, nowNanos);
        channel.send(hello);
    }

    @Override
    public void received(byte[] bytes, long nowNanos) {
        if (publisher != null) {
            publisher.confirmNow(nowNanos);
        }
        try {
            handle(channel.receive(bytes), nowNanos);
        } catch (Problem problem) {
            channel.send(Refusal.of(problem));
            if (publisher != null) {
                // Part of a grant may have been taken.
                context.settle(nowNanos);
            }
            throw problem;
        }
        context.settleSoon(nowNanos);
    }

    @Override
    public void closed(String reason, long nowNanos) {
        if (awaited != null) {
            awaited.oneTimeKey.erase();
        }
        awaited = null;
        channel.ended();
        if (publisher != null) {
            publisher.callEnded(publisherBoot);
        }
    }

    private void handle(Message message, long nowNanos) {
        if (awaited == null && message instanceof Signed signed && signed.content() instanceof Request request) {
            exchange.whenSettled(now -> offer(signed, request, now), nowNanos);
        } else if (publisher != null
                && awaited != null
                && message instanceof Signed signed
                && signed.content() instanceof Grant grant) {
            confirm(publisher, awaited, signed, grant, nowNanos);
        } else if (publisher != null && message instanceof Beat beat) {
            answer(publisher, beat, nowNanos);
        } else if (!exchange.handle(message, nowNanos)) {
            throw message.unexpected();
        }
    }

    private void offer(Signed signed, Request request, long nowNanos) {
        if (!handshakes.admits(nowNanos)) {
            throw new Problem("more than " + HANDSHAKES_PER_SECOND + " handshakes a second");
        }
        if (request.subscriber() != self.cepId()
                || (publisher != null
                        && (publisher.cepId() != request.publisher() || publisherBoot != request.boot()))) {
            throw new Problem("this is " + self.membership().name() + ", and the request is for another CEP");
        }
        EffectiveAlgorithms algorithms = context.algorithms();
        Protection protection = algorithms.inForce();
        Peer peer = context.peer(request.name(), request.publisher(), nowNanos);
        transcript.verify(signed, algorithms.identityOf(peer.binding()), self.algorithms());
        if (publisher == null) {
            peer.admit(request.boot(), nowNanos);
        }
        Kem kem = algorithms.chooseKem(request.kems(), self.membership().name(), self.algorithms());
        if (request.psk() != protection.psk().isPresent()) {
            throw new Problem("protection.psk-file is set at "
                    + (request.psk() ? request.name() : self.membership().name()) + " but not at "
                    + (request.psk() ? self.membership().name() : request.name()));
        }
        if (publisher == null) {
            publisher = peer;
            publisherBoot = request.boot();
            channel.trust();
            peer.confirmNow(nowNanos);
            peer.calledOn(channel, publisherBoot, nowNanos);
        }
        awaited = new AwaitingGrant(
                kem,
                kem.generate(self.random()),
                protection.psk(),
                context.sequence().subscriberStamp(nowNanos));
        List<String> accepted = self.algorithms().frames().stream()
                .map(Algorithm::name)
                .filter(protection.accept()::contains)
                .toList();
        Offer offer = new Offer(
                self.nonce(),
                kem.name(),
                Bytes.of(awaited.oneTimeKey.publicKey()),
                accepted,
                peer.held().ids());
        channel.send(transcript.sign(offer, self.signer()));
    }

    private void confirm(Peer peer, AwaitingGrant pending, Signed signed, Grant grant, long nowNanos) {
        byte[] info = transcript.channelInfo();
        transcript.verify(signed, context.algorithms().identityOf(peer.binding()), self.algorithms());
        Hpke.Receiver hpke = Hpke.with(pending.kem)
                .receiver(pending.oneTimeKey, grant.enc().array(), info, pending.psk.orElse(null));
        pending.oneTimeKey.erase();
        awaited = null;
        byte[] plaintext;
        try {
            plaintext = hpke.open(new byte[0], grant.ciphertext().array());
        } catch (Problem problem) {
            hpke.erase();
            // The grant is signed, so nobody has altered it.
            throw pending.psk.isEmpty()
                    ? problem
                    : new Problem(
                            "protection.psk-file at " + self.membership().name() + " and at "
                                    + peer.binding().name() + " hold different keys",
                            problem);
        }
        channel.protect(hpke::export);
        Confirm confirmation = new Confirm(transcript.confirmation(hpke::export));
        hpke.erase();
        GrantPayload payload = GrantPayload.decode(plaintext);
        Arrays.fill(plaintext, (byte) 0);
        install(peer, payload, nowNanos);
        peer.held()
                .clock()
                .orElseThrow()
                .exchanged(payload.stamp(), new ClockOffset.Echo(pending.offerStamp, payload.offerStamp()), nowNanos);
        peer.confirmAfterNextTable(() -> channel.send(confirmation));
    }

    private void install(Peer peer, GrantPayload payload, long nowNanos) {
        int limit = context.plan().keysDueFrom(peer.cepId()) + SPARE_KEYS;
        try {
            if (payload.inUse().size() > limit) {
                throw new Problem(peer.binding().name() + " grants "
                        + payload.inUse().size() + " keys, and its streams account for " + limit);
            }
            peer.held()
                    .install(
                            publisherBoot,
                            payload,
                            (key, run) -> open(peer.binding(), key, run, payload.floor()),
                            limit,
                            nowNanos);
        } finally {
            payload.erase();
            peer.advance(nowNanos);
        }
    }

    private OpeningKey open(Binding binding, GrantPayload.Key key, PublisherRun run, long floor) {
        KeyStatement statement = key.statement();
        FrameAlgorithm algorithm = self.algorithms()
                .frame(statement.algorithm())
                .filter(found -> context.algorithms().inForce().accept().contains(found.name()))
                .orElseThrow(
                        () -> new Problem("the algorithm " + Text.quote(statement.algorithm()) + " is not accepted"));
        SignatureScheme scheme = algorithm.signature();
        if (scheme != null && !statement.isSignedBy(binding, self.algorithms())) {
            throw new Problem("the signature on a key statement is wrong");
        }
        if (scheme != null) {
            context.attested(binding.cepId(), statement);
        }
        var verifying = scheme == null
                ? null
                : scheme.verifyingKey(statement.verificationKey().array());
        return new OpeningKey(
                statement.keyId(),
                algorithm,
                Bytes.of(statement.scope().write(new WireWriter()).toArray()),
                key.secrets(),
                verifying,
                run,
                floor);
    }

    /** The answer goes before any announcement, so that a peer which is kept from our directory knows that it is. */
    private void answer(Peer peer, Beat beat, long nowNanos) {
        long serial = context.replica().current().serial();
        peer.heard(beat, publisherBoot, serial, nowNanos);
        context.replica().heardOf(peer.binding().name(), beat.directorySerial(), nowNanos);
        exchange.checkDeadline(nowNanos);
        channel.send(new Beat(
                serial,
                peer.held().ids(),
                context.sequence().subscriberStamp(nowNanos),
                ClockOffset.Echo.NONE,
                context.busMtu()));
        if (beat.directorySerial() < serial) {
            exchange.announce(context.replica().current().announcement());
        }
    }
}
