package org.cep.core.keying;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.cep.core.control.Message;
import org.cep.core.control.Message.Confirm;
import org.cep.core.control.Message.Grant;
import org.cep.core.control.Message.Hello;
import org.cep.core.control.Message.Offer;
import org.cep.core.control.Message.Request;
import org.cep.core.control.Message.Signed;
import org.cep.core.control.Transcript;
import org.cep.core.crypto.Hashes;
import org.cep.core.crypto.Hpke;
import org.cep.core.crypto.Kem;
import org.cep.core.crypto.Psk;
import org.cep.core.crypto.Secret;
import org.cep.core.directory.Suite;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Passed;
import org.cep.core.envelope.Verdict;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** The owner's side of the handshakes on one connection to one holder: steps 1 and 3. */
final class Granting implements RedialingConnection.Topic {
    private sealed interface Step {}

    private record Idle() implements Step {}

    private record AwaitingOffer(List<Kem> kems, Optional<Psk> psk) implements Step {}

    private record AwaitingConfirm(Hpke.Sender context, List<OwnKey> keys, List<Bytes> frames) implements Step {}

    private final LocalCep self;
    private final Peer holder;
    private final OwnKeys ownKeys;
    private final Supplier<EffectiveAlgorithms> terms;
    private final Keying.Output output;
    private final RedialingConnection.Session session;
    private final Transcript transcript;
    private final long holderBoot;
    private Step step = new Idle();
    private List<Integer> reported = List.of();

    Granting(
            LocalCep self,
            Peer holder,
            OwnKeys ownKeys,
            Supplier<EffectiveAlgorithms> terms,
            Keying.Output output,
            RedialingConnection.Session session,
            Hello hello,
            long nowNanos) {
        this.self = self;
        this.holder = holder;
        this.ownKeys = ownKeys;
        this.terms = terms;
        this.output = output;
        this.session = session;
        this.transcript = new Transcript(hello);
        this.holderBoot = hello.boot();
        request(nowNanos);
    }

    /** Starts a handshake if the holder lacks a key, and tells it at once of keys that are finished with. */
    void catchUp(long nowNanos) {
        if (!ownKeys.idsInUse(holder.cepId()).containsAll(reported)) {
            session.beat(nowNanos);
        }
        if (step instanceof Idle
                && !ownKeys.keysFor(holder.cepId()).stream()
                        .allMatch(key -> key.confirmedBy().contains(holder.cepId()))) {
            request(nowNanos);
        }
    }

    @Override
    public void received(Message message, long nowNanos) {
        if (step instanceof AwaitingOffer proposed
                && message instanceof Signed signed
                && signed.content() instanceof Offer offer) {
            transcript.verify(signed, terms.get().identityOf(holder.binding()), self.algorithms());
            grant(offer, proposed, nowNanos);
        } else if (step instanceof AwaitingConfirm awaited && message instanceof Confirm(Bytes value)) {
            confirmed(awaited, value, nowNanos);
        } else {
            throw message.unexpected();
        }
    }

    @Override
    public List<Integer> keysInUse() {
        reported = ownKeys.idsInUse(holder.cepId());
        return reported;
    }

    @Override
    public void ended() {
        finish(Drop.KEY_TIMEOUT);
    }

    private void finish(Verdict verdict) {
        if (step instanceof AwaitingConfirm awaited && !awaited.frames.isEmpty()) {
            output.leftWithGrant(awaited.frames, verdict);
        }
        step = new Idle();
    }

    private void request(long nowNanos) {
        Protection chosen = terms.get().inForce();
        step = new AwaitingOffer(chosen.kems(), chosen.psk());
        var request = new Request(
                self.membership().name(),
                self.cepId(),
                holder.cepId(),
                self.boot(),
                self.nonce(),
                Suite.names(chosen.kems()),
                Suite.names(chosen.algorithms()),
                chosen.psk().isPresent());
        session.ask(transcript.sign(request, self.signer()), nowNanos);
    }

    private void grant(Offer offer, AwaitingOffer proposed, long nowNanos) {
        Kem kem = proposed.kems.stream()
                .filter(candidate -> candidate.name().equals(offer.kem()))
                .findFirst()
                .orElseThrow(
                        () -> new Problem("it chose the KEM " + Text.quote(offer.kem()) + ", which was not proposed"));
        terms.get().requireAllowed(kem);
        Hpke.Sender context = Hpke.with(kem)
                .sender(offer.publicKey().array(), transcript.channelInfo(), proposed.psk.orElse(null), self.random());
        holder.grantedWith(kem);
        holder.runsAs(holderBoot);
        ownKeys.heardFrom(holder.cepId(), offer.accepted(), nowNanos);
        List<OwnKey> keys = ownKeys.keysFor(holder.cepId());
        List<Bytes> frames = ownKeys.piggybackFor(holder.cepId());
        // The floors are read after the holder's fresh offer, so they exceed whatever it delivered before a restart.
        byte[] parcel = new GrantPayload(
                        keys.stream().map(key -> key.grantTo(holder.cepId())).toList(), frames)
                .encode();
        Grant grant = new Grant(Bytes.of(context.enc()), Bytes.of(context.seal(new byte[0], parcel)));
        Arrays.fill(parcel, (byte) 0);
        session.send(transcript.sign(grant, self.signer()));
        reported = ownKeys.idsInUse(holder.cepId());
        step = new AwaitingConfirm(context, keys, frames);
    }

    private void confirmed(AwaitingConfirm awaited, Bytes value, long nowNanos) {
        Secret expected = awaited.context.export(transcript.confirmationContext(), Hashes.LENGTH);
        if (!Hashes.equal(expected.reveal(), value.array())) {
            throw new Problem("the confirmation is wrong");
        }
        awaited.keys.forEach(key -> key.confirmedBy().add(holder.cepId()));
        finish(Passed.SEALED);
        session.answered(awaited.context::export, nowNanos);
        ownKeys.advance(nowNanos);
        catchUp(nowNanos);
    }
}
