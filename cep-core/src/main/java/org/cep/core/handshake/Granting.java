package org.cep.core.handshake;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.cep.core.control.Message;
import org.cep.core.control.Message.Beat;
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
import org.cep.core.directory.Suite;
import org.cep.core.envelope.ClockOffset;
import org.cep.core.keys.GrantPayload;
import org.cep.core.keys.LocalCep;
import org.cep.core.plan.Protection;
import org.cep.core.session.Session;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** The publisher's side of the handshakes on one connection to one subscriber: steps 1 and 3. */
final class Granting implements Session.Topic {
    private sealed interface Step {}

    private record Idle() implements Step {}

    private record AwaitingOffer(List<Kem> kems, Optional<Psk> psk) implements Step {}

    /** With our counter and clock as of the offer. */
    private record Offered(Kem kem, Hpke.Sender hpke, long counter, long stamp) implements Step {}

    private record AwaitingConfirm(Bytes expected, List<Integer> keyIds) implements Step {}

    private final HandshakeContext context;
    private final Peer peer;
    private final Session session;
    private final Transcript transcript;
    private Step step = new Idle();
    private List<Integer> listed = List.of();
    private long listedSerial;
    private ClockOffset.Echo echo = ClockOffset.Echo.NONE;

    Granting(HandshakeContext context, Peer peer, Session session, Hello hello, long nowNanos) {
        this.context = context;
        this.peer = peer;
        this.session = session;
        transcript = new Transcript(hello);
        request(nowNanos);
    }

    /** Answers an offer, and tells the subscriber at once of what has changed. */
    void catchUp(long nowNanos) {
        if (step instanceof Offered offered) {
            grant(offered, nowNanos);
        }
        if (session.isEstablished()
                && !(listed.equals(context.subscribers().idsInUse(peer.cepId()))
                        && listedSerial == context.plan().directory().serial())) {
            session.beat(nowNanos);
        }
    }

    boolean wantsHandshake() {
        return step instanceof Idle && context.subscribers().lacksAKey(peer.cepId());
    }

    boolean owesGrant() {
        return step instanceof Offered;
    }

    @Override
    public void received(Message message, long nowNanos) {
        if (step instanceof AwaitingOffer proposed
                && message instanceof Signed signed
                && signed.content() instanceof Offer offer) {
            transcript.verify(
                    signed,
                    context.algorithms().identityOf(peer.binding()),
                    context.self().algorithms());
            offered(offer, proposed, nowNanos);
        } else if (step instanceof AwaitingConfirm awaited && message instanceof Confirm(Bytes value)) {
            if (!Hashes.equal(awaited.expected.array(), value.array())) {
                throw new Problem("the confirmation is wrong");
            }
            step = new Idle();
            context.subscribers().noteHeld(peer.cepId(), awaited.keyIds);
            context.tableOutdated();
            session.completed(nowNanos);
        } else {
            throw message.unexpected();
        }
    }

    @Override
    public Beat beat(long directorySerial, long nowNanos) {
        listed = context.subscribers().idsInUse(peer.cepId());
        listedSerial = directorySerial;
        return new Beat(directorySerial, listed, context.sequence().stamp(nowNanos), echo);
    }

    @Override
    public void answered(Beat answer, long sentNanos, long nowNanos) {
        boolean first = echo.equals(ClockOffset.Echo.NONE);
        echo = new ClockOffset.Echo(answer.stamp(), context.sequence().stamp(nowNanos));
        peer.answered(answer, first, nowNanos);
        if (first) {
            // The handshake was a slow exchange, which leaves the subscriber in doubt about our clock.
            session.beat(nowNanos);
        }
        context.replica().heardOf(peer.binding().name(), answer.directorySerial(), nowNanos);
        if (context.subscribers().noteHeld(peer.cepId(), answer.keyIds())) {
            context.tableOutdated();
        }
    }

    void request(long nowNanos) {
        LocalCep self = context.self();
        Protection chosen = context.algorithms().inForce();
        step = new AwaitingOffer(chosen.kems(), chosen.psk());
        var request = new Request(
                self.membership().name(),
                self.cepId(),
                peer.cepId(),
                self.boot(),
                self.nonce(),
                Suite.names(chosen.kems()),
                Suite.names(chosen.algorithms()),
                chosen.psk().isPresent());
        session.ask(transcript.sign(request, self.signer()), nowNanos);
    }

    /** The grant follows once the table has taken in what the offer says. */
    private void offered(Offer offer, AwaitingOffer proposed, long nowNanos) {
        Kem kem = proposed.kems.stream()
                .filter(candidate -> candidate.name().equals(offer.kem()))
                .findFirst()
                .orElseThrow(
                        () -> new Problem("it chose the KEM " + Text.quote(offer.kem()) + ", which was not proposed"));
        context.algorithms().requireAllowed(kem);
        LocalCep self = context.self();
        Hpke.Sender hpke = Hpke.with(kem)
                .sender(offer.publicKey().array(), transcript.channelInfo(), proposed.psk.orElse(null), self.random());
        step = new Offered(
                kem, hpke, context.sequence().next(), context.sequence().stamp(nowNanos));
        context.subscribers().noteHeld(peer.cepId(), offer.keyIds());
        if (context.subscribers()
                .noteAccepted(peer.cepId(), offer.accepted(), self.algorithms().frames())) {
            context.planOutdated();
        }
        context.tableOutdated();
    }

    private void grant(Offered offered, long nowNanos) {
        GrantPayload payload = context.subscribers()
                .grant(peer.cepId(), offered.counter, offered.stamp, nowNanos)
                .orElse(null);
        if (payload == null) {
            return;
        }
        byte[] plaintext = payload.encode();
        Grant grant = new Grant(Bytes.of(offered.hpke.enc()), Bytes.of(offered.hpke.seal(new byte[0], plaintext)));
        Arrays.fill(plaintext, (byte) 0);
        payload.erase();
        session.channel().send(transcript.sign(grant, context.self().signer()));
        session.channel().protect(offered.hpke::export);
        peer.grantedWith(offered.kem);
        listed = payload.inUse();
        step = new AwaitingConfirm(transcript.confirmation(offered.hpke::export), listed);
        offered.hpke.erase();
    }

    @Override
    public void closed() {
        if (step instanceof Offered offered) {
            offered.hpke.erase();
            step = new Idle();
        }
    }
}
