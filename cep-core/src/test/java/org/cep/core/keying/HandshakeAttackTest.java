package org.cep.core.keying;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.cep.core.control.Heartbeat;
import org.cep.core.control.Message;
import org.cep.core.control.Message.Beat;
import org.cep.core.control.Message.Confirm;
import org.cep.core.control.Message.Grant;
import org.cep.core.control.Message.Hello;
import org.cep.core.control.Message.Offer;
import org.cep.core.control.Message.Request;
import org.cep.core.control.Message.Signed;
import org.cep.core.control.Transcript;
import org.cep.core.crypto.Secret;
import org.cep.core.envelope.Passed;
import org.cep.core.rig.Caller;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.Rig;
import org.cep.core.rig.Wires.Passage;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Problem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Someone between two CEPs can stop a handshake, and do nothing more. */
class HandshakeAttackTest {
    private final Rig rig = new Rig();
    private final Cep owner = rig.enrol("owner");
    private final Cep holder = rig.enrol("holder");

    @ParameterizedTest
    @ValueSource(classes = {Hello.class, Request.class, Offer.class, Grant.class, Confirm.class})
    void stepSplicedFromAnEarlierHandshakeFails(Class<? extends Message> step) {
        rig.start();
        Message recorded = first(step, step == Request.class || step == Grant.class ? owner : holder);
        rig.wires().tamper(passage -> List.of(step.isInstance(passage.content()) ? recorded : passage.message()));
        owner.boot();
        rig.passMillis(200);

        assertThat(owner.status().peers().getFirst().sending()).isFalse();
        assertThat(rig.wires().complaints()).anyMatch(complaint -> complaint.endsWith("is wrong"));
    }

    @Test
    void replayedRequestGetsNoOfferAndLeavesTheRealConnectionUp() {
        rig.start();
        Caller caller = rig.call(holder.control());
        caller.say(first(Request.class, owner));

        assertThat(caller.refusal()).endsWith("Request message is wrong");
        assertThat(owner.status().peers().getFirst().connected()).isTrue();
    }

    @Test
    void ownerThatIsConnectedToItselfGrantsNothing() {
        owner.boot();
        rig.wires().listen(holder.control(), owner.keying());
        rig.passMillis(200);

        assertThat(rig.wires().complaints()).contains("this is owner, and the request is for another CEP");
        assertThat(rig.wires().sent(Offer.class)).isEmpty();
    }

    @Test
    void requestReflectedAsTheAnswerFails() {
        rig.wires()
                .tamper(passage -> List.of(
                        passage.content() instanceof Offer
                                ? rig.wires().sent(Request.class).getLast().message()
                                : passage.message()));
        rig.start();

        assertThat(rig.wires().complaints()).contains("unexpected Request message");
        assertThat(rig.wires().sent(Grant.class)).isEmpty();
    }

    @Test
    void downgradedListOfKemsFails() {
        Stream.of(owner, holder).forEach(cep -> cep.choices().kems("ML-KEM-1024", "ML-KEM-512"));
        rewrite(
                Request.class,
                was -> new Request(
                        was.name(),
                        was.owner(),
                        was.holder(),
                        was.boot(),
                        was.nonce(),
                        List.of("ML-KEM-512"),
                        was.algorithms(),
                        false));
        rig.start();

        assertThat(rig.wires().complaints()).anyMatch(complaint -> complaint.endsWith("Request message is wrong"));
        assertThat(rig.wires().sent(Offer.class)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void offerWithAnotherKemKeyOrAShorterListFails(boolean swapKey) {
        Bytes ours = Bytes.of(rig.algorithms()
                .kem("ML-KEM-512")
                .orElseThrow()
                .generate(rig.random())
                .publicKey());
        rewrite(
                Offer.class,
                was -> new Offer(
                        was.nonce(),
                        was.kem(),
                        swapKey ? ours : was.publicKey(),
                        swapKey ? was.accepted() : List.of("HMAC-SHA256")));
        rig.start();

        assertThat(rig.wires().complaints()).anyMatch(complaint -> complaint.endsWith("Offer message is wrong"));
        assertThat(rig.wires().sent(Grant.class)).isEmpty();
    }

    @Test
    void enrolledCepCannotCallInAnothersName() {
        Cep rogue = rig.enrol("rogue");
        rig.start();
        Caller caller = rig.call(holder.control());
        caller.say(new Transcript(caller.hello()).sign(first(Request.class, owner, holder), rogue.signer()));

        assertThat(caller.refusal()).endsWith("Request message is wrong");
    }

    @Test
    void unenrolledCepIsRefusedByName() {
        rig.start();
        Cep stranger = rig.enrol("stranger");
        Caller caller = rig.call(holder.control());
        var request = new Request(
                "stranger",
                stranger.binding().cepId(),
                holder.binding().cepId(),
                1,
                caller.hello().nonce(),
                List.of("ML-KEM-512"),
                List.of(),
                false);
        caller.say(new Transcript(caller.hello()).sign(request, stranger.signer()));

        assertThat(caller.refusal()).isEqualTo("stranger is not in directory 2 of bus default");
    }

    @ParameterizedTest
    @ValueSource(strings = {"emptied", "replayed", "reflected"})
    void falseHeartbeatEndsTheConnectionAndErasesNoKey(String attack) {
        rig.start();
        Message fromOwner = first(Beat.class, owner);
        Message fromHolder = rig.wires().sent(Beat.class).stream()
                .filter(passage -> passage.from().equals(holder.control())
                        && ((Beat) passage.message()).keyIds().isEmpty())
                .findFirst()
                .orElseThrow()
                .message();
        rig.wires()
                .tamper(passage -> List.of(
                        !(passage.message() instanceof Beat beat)
                                ? passage.message()
                                : switch (attack) {
                                    case "emptied" -> new Beat(beat.directorySerial(), List.of(), beat.tag());
                                    case "replayed" -> fromOwner;
                                    default -> fromHolder;
                                }));
        rig.passMillis(2500);

        assertThat(rig.wires().complaints()).contains("a heartbeat was forged, replayed or lost");
        assertThat(holder.fromBus(owner.seal(Frames.goose(owner)))).isEqualTo(Passed.OPENED);
    }

    @Test
    void heartbeatIsGoodInOneDirectionOnly() {
        BiFunction<byte[], Integer, Secret> exporter = (_, length) -> Secret.copyOf(new byte[length]);
        Heartbeat dialer = new Heartbeat(exporter, true);
        Beat beat = dialer.next(1, List.of());

        new Heartbeat(exporter, false).verify(beat);
        assertThatThrownBy(() -> dialer.verify(beat)).isInstanceOf(Problem.class);
    }

    private Message first(Class<? extends Message> kind, Cep from) {
        return rig.wires().sent(kind).stream()
                .filter(passage -> passage.from().equals(from.control()))
                .findFirst()
                .orElseThrow()
                .message();
    }

    private Message first(Class<? extends Message> kind, Cep from, Cep to) {
        return rig.wires().sent(kind).stream()
                .filter(passage ->
                        passage.from().equals(from.control()) && passage.to().equals(to.control()))
                .map(Passage::content)
                .findFirst()
                .orElseThrow();
    }

    private <M extends Message> void rewrite(Class<M> kind, UnaryOperator<M> change) {
        rig.wires()
                .tamper(passage -> List.of(
                        passage.message() instanceof Signed signed && kind.isInstance(signed.content())
                                ? new Signed(change.apply(kind.cast(signed.content())), signed.signature())
                                : passage.message()));
    }
}
