package org.cep.core.keying;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.cep.core.directory.Revocation;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamAddress;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.envelope.KeySecrets;
import org.cep.core.envelope.Passed;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.MacAddress;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.KeyHolder;
import org.cep.core.rig.Rig;
import org.junit.jupiter.api.Test;

class KeyErasureTest {
    private static final StreamPolicy SIGNED = new StreamPolicy(
            "trip",
            new StreamAddress(EtherType.GOOSE, new MacAddress(Frames.MULTICAST), 1),
            "",
            "publisher",
            List.of("subscriber"),
            Stage.ENFORCE,
            false,
            "ML-DSA-44");

    private final Rig rig = new Rig();
    private final Cep publisher = rig.enrol("publisher");
    private final Cep subscriber = rig.enrol("subscriber");

    @Test
    void replacedKeysAreErasedAtBothEnds() {
        publisher.choices().algorithms("AES-256-GCM").rekeyAfterSeconds(2);
        rig.start();
        int live = rig.ciphers().live();
        KeySecrets first = KeyHolder.secretsOf(
                KeyHolder.held(subscriber, publisher.address()).getFirst());
        rig.passMillis(5500);

        assertThat(publisher.status().rekeys()).isEqualTo(4);
        assertThat(rig.ciphers().live()).isEqualTo(live);
        assertThat(List.of(first.cipher(), first.ownTag(), first.sharedTag()))
                .allSatisfy(secret -> assertThat(secret.reveal()).containsOnly(0));
    }

    @Test
    void keyOfAScopeThatIsDroppedIsErasedButNotBeforeItsLastFrameHasLeft() {
        rig.start();
        int live = rig.ciphers().live();
        rig.tell(publisher, rig.change(directory -> directory.withStreams(List.of(SIGNED))));
        rig.passMillis(1000);
        assertThat(rig.ciphers().live()).isEqualTo(live + 2);

        assertThat(publisher.fromDevice(Frames.goose(publisher))).isEqualTo(Passed.HELD);
        rig.tell(publisher, rig.change(directory -> directory.withStreams(List.of())));
        assertThat(subscriber.receive(publisher.takeSent())).containsExactly(Frames.goose(publisher));
        rig.passMillis(1500);
        assertThat(rig.ciphers().live()).isEqualTo(live);
    }

    @Test
    void revocationErasesEveryKeyThatTheTwoHadInCommon() {
        rig.start();
        SignedDirectory revoked = rig.change(directory -> directory.with(Revocation.of(subscriber.binding())));
        rig.tell(publisher, revoked);
        rig.tell(subscriber, revoked);
        rig.passMillis(100);

        assertThat(rig.ciphers().live()).as("the publisher's new group key").isOne();
    }
}
