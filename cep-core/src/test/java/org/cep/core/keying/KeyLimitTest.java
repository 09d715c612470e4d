package org.cep.core.keying;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.cep.core.control.Message;
import org.cep.core.control.Transcript;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.Hpke;
import org.cep.core.crypto.Secret;
import org.cep.core.envelope.KeySecrets;
import org.cep.core.envelope.TrafficKey;
import org.cep.core.keys.GrantPayload;
import org.cep.core.keys.KeyStatement;
import org.cep.core.plan.Scope;
import org.cep.core.rig.Cep;
import org.cep.core.rig.KeyHolder;
import org.cep.core.rig.Rig;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Conversation;
import org.cep.core.wire.Link;
import org.junit.jupiter.api.Test;

/** An enrolled CEP cannot fill a peer's memory with keys. */
class KeyLimitTest {
    private final Rig rig = new Rig();
    private final Cep rogue = rig.enrol("rogue");
    private final Cep victim = rig.enrol("victim");
    private final List<byte[]> answers = new ArrayList<>();
    private final Conversation conversation;
    private final Transcript transcript;
    private int nextId;

    KeyLimitTest() {
        victim.boot();
        conversation = victim.keying()
                .accept(
                        new Link() {
                            @Override
                            public void send(byte[] message) {
                                answers.add(message);
                            }

                            @Override
                            public void send(byte[] tag, byte[] message) {
                                send(message);
                            }

                            @Override
                            public void allow(int bytes) {}

                            @Override
                            public void trust() {}

                            @Override
                            public void close() {}
                        },
                        rig.now());
        transcript = new Transcript((Message.Hello) Message.decode(answers.getLast()));
    }

    @Test
    void grantOfMoreKeysThanItsStreamsAccountForIsRefused() {
        assertThatThrownBy(() -> grant(13)).hasMessage("rogue grants 13 keys, and its streams account for 12");
        assertThat(KeyHolder.held(victim, rogue.address())).isEmpty();
    }

    @Test
    void grantsInQuickSuccessionLeaveNoMoreThanTwiceThat() {
        for (int i = 0; i < 20; i++) {
            grant(12);
        }
        assertThat(KeyHolder.held(victim, rogue.address())).hasSize(24);
    }

    private void grant(int count) {
        Bytes nonce = Bytes.random(Message.NONCE_LENGTH, rig.random());
        say(new Message.Request(
                "rogue",
                rogue.binding().cepId(),
                victim.binding().cepId(),
                1,
                nonce,
                List.of("ML-KEM-512"),
                List.of(),
                false));
        var signed = (Message.Signed) Message.decode(answers.getLast());
        transcript.verify(signed, victim.signer().identity(), rig.algorithms());
        Hpke.Sender hpke = Hpke.with(rig.algorithms().kem("ML-KEM-512").orElseThrow())
                .sender(((Message.Offer) signed.content()).publicKey().array(), transcript.channelInfo(), rig.random());
        Secret secret = Secret.random(FrameAlgorithm.KEY_LENGTH, rig.random());
        List<Integer> ids = IntStream.generate(() -> nextId += TrafficKey.GENERATIONS)
                .limit(count)
                .boxed()
                .toList();
        List<GrantPayload.Key> keys = ids.stream()
                .map(id -> new GrantPayload.Key(
                        new KeyStatement(id, Scope.GROUP, "HMAC-SHA256", Bytes.EMPTY, Bytes.EMPTY),
                        new KeySecrets(secret, 0, secret, secret)))
                .toList();
        byte[] payload = new GrantPayload(keys, ids, 0, 0, 0).encode();
        say(new Message.Grant(Bytes.of(hpke.enc()), Bytes.of(hpke.seal(new byte[0], payload))));
    }

    private void say(Message message) {
        conversation.received(transcript.sign(message, rogue.signer()).encode(), rig.now());
    }
}
