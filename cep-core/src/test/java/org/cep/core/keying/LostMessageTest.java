package org.cep.core.keying;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.cep.core.alarm.Alarm;
import org.cep.core.control.Message;
import org.cep.core.control.Message.Announce;
import org.cep.core.control.Message.Beat;
import org.cep.core.control.Message.Update;
import org.cep.core.control.Message.Want;
import org.cep.core.directory.Revocation;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Rig;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Someone on the control network loses the messages that would bring a revocation, and passes all others. */
class LostMessageTest {
    private final Rig rig = new Rig();
    private final Cep informed = rig.enrol("informed");
    private final Cep victim = rig.enrol("victim");
    private final Cep revoked = rig.enrol("revoked");

    @BeforeEach
    void start() {
        rig.start();
        rig.wires().cut(revoked.control());
    }

    @ParameterizedTest
    @ValueSource(classes = {Announce.class, Want.class, Update.class})
    void cepThatIsKeptFromARevocationSaysSoForAsLongAsThatLasts(Class<? extends Message> lost) {
        rig.wires()
                .tamper(passage -> lost.isInstance(passage.content())
                                && List.of(passage.from(), passage.to()).contains(victim.control())
                        ? List.of()
                        : List.of(passage.message()));
        rig.tell(informed, revocation());
        rig.passMillis(5000);

        assertThat(rig.wires().complaints()).contains("a control message was forged, replayed or lost");
        for (int i = 0; i < 30; i++) {
            assertThat(victim.alarms()).contains(Alarm.Kind.DIRECTORY_BEHIND);

            rig.passMillis(500);
        }
        rig.wires().tamper(passage -> List.of(passage.message()));
        rig.passMillis(12_000);
        assertThat(victim.status().directorySerial()).isEqualTo(4);
        assertThat(victim.alarms()).doesNotContain(Alarm.Kind.DIRECTORY_BEHIND);
    }

    @Test
    void handshakesThatKeepSucceedingDoNotHideThatNoHeartbeatDoes() {
        rig.wires().tamper(passage -> passage.content() instanceof Beat ? List.of() : List.of(passage.message()));
        rig.passMillis(5000);
        for (int i = 0; i < 30; i++) {
            assertThat(victim.status().alarms())
                    .anyMatch(alarm -> alarm.kind() == Alarm.Kind.PEER_UNREACHABLE
                            && alarm.detail().startsWith("informed"));
            rig.passMillis(500);
        }
    }

    @Test
    void falseAnnouncementsDoNotSpendWhatATrueOneNeeds() {
        for (int serial = 10; serial < 20; serial++) {
            rig.tell(victim, SignedDirectory.sign(rig.directory().withSerial(serial), revoked.signer()));
        }
        rig.tell(victim, revocation());
        assertThat(victim.status().directorySerial()).isEqualTo(4);
    }

    private SignedDirectory revocation() {
        return rig.change(directory -> directory.with(Revocation.of(revoked.binding())));
    }
}
