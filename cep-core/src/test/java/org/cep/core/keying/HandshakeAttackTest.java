package org.cep.core.keying;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.cep.core.control.Message;
import org.cep.core.control.Message.Beat;
import org.cep.core.control.Message.Confirm;
import org.cep.core.control.Message.Grant;
import org.cep.core.control.Message.Hello;
import org.cep.core.control.Message.Offer;
import org.cep.core.control.Message.Request;
import org.cep.core.control.Message.Signed;
import org.cep.core.control.Transcript;
import org.cep.core.envelope.Passed;
import org.cep.core.rig.Caller;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.Rig;
import org.cep.core.rig.Wires.Passage;
import org.cep.core.wire.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Someone between two CEPs can stop a handshake, and do nothing more. */
class HandshakeAttackTest {
    private final Rig rig = new Rig();
    private final Cep publisher = rig.enrol("publisher");
    private final Cep subscriber = rig.enrol("subscriber");

    @ParameterizedTest
    @ValueSource(classes = {Hello.class, Request.class, Offer.class, Grant.class, Confirm.class})
    void stepSplicedFromAnEarlierHandshakeFails(Class<? extends Message> step) {
        rig.start();
        Message recorded = first(step, step == Request.class || step == Grant.class ? publisher : subscriber);
        rig.wires().tamper(passage -> List.of(step.isInstance(passage.content()) ? recorded : passage.message()));
        publisher.boot();
        rig.passMillis(200);

        assertThat(publisher.status().peers().getFirst().connected()).isFalse();
        assertThat(rig.wires().complaints())
                .anyMatch(complaint ->
                        complaint.endsWith(step == Confirm.class ? "forged, replayed or lost" : "is wrong"));
    }

    @Test
    void replayedRequestGetsNoOfferAndLeavesTheRealConnectionUp() {
        rig.start();
        Caller caller = rig.call(subscriber.control());
        caller.say(first(Request.class, publisher));

        assertThat(caller.refusal()).endsWith("Request message is wrong");
        assertThat(publisher.status().peers().getFirst().connected()).isTrue();
    }

    @Test
    void publisherThatIsConnectedToItselfGrantsNothing() {
        publisher.boot();
        rig.wires().listen(subscriber.control(), publisher.keying());
        rig.passMillis(200);

        assertThat(rig.wires().complaints()).contains("this is publisher, and the request is for another CEP");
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
        Stream.of(publisher, subscriber).forEach(cep -> cep.choices().kems("ML-KEM-1024", "ML-KEM-512"));
        rewrite(
                Request.class,
                was -> new Request(
                        was.name(),
                        was.publisher(),
                        was.subscriber(),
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
                        swapKey ? was.accepted() : List.of("HMAC-SHA256"),
                        was.keyIds()));
        rig.start();

        assertThat(rig.wires().complaints()).anyMatch(complaint -> complaint.endsWith("Offer message is wrong"));
        assertThat(rig.wires().sent(Grant.class)).isEmpty();
    }

    @Test
    void enrolledCepCannotCallInAnothersName() {
        Cep rogue = rig.enrol("rogue");
        rig.start();
        Caller caller = rig.call(subscriber.control());
        caller.say(new Transcript(caller.hello()).sign(first(Request.class, publisher, subscriber), rogue.signer()));

        assertThat(caller.refusal()).endsWith("Request message is wrong");
    }

    @Test
    void unenrolledCepIsRefusedByName() {
        rig.start();
        Cep stranger = rig.enrol("stranger");
        Caller caller = rig.call(subscriber.control());
        var request = new Request(
                "stranger",
                stranger.binding().cepId(),
                subscriber.binding().cepId(),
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
        Message fromPublisher = first(Beat.class, publisher);
        Message fromSubscriber = rig.wires().sent(Beat.class).stream()
                .filter(passage -> passage.from().equals(subscriber.control()))
                .findFirst()
                .orElseThrow()
                .message();
        rig.wires()
                .tamper(passage -> List.of(
                        !(passage.message() instanceof Beat beat)
                                ? passage.message()
                                : switch (attack) {
                                    case "emptied" ->
                                        new Beat(beat.directorySerial(), List.of(), beat.stamp(), beat.echo());
                                    case "replayed" -> fromPublisher;
                                    default -> fromSubscriber;
                                }));
        rig.passMillis(2500);

        assertThat(rig.wires().complaints()).contains("a control message was forged, replayed or lost");
        assertThat(subscriber.fromBus(publisher.seal(Frames.goose(publisher)))).isEqualTo(Passed.OPENED);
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
