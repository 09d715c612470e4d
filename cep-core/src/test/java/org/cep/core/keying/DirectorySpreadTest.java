package org.cep.core.keying;

import static org.assertj.core.api.Assertions.assertThat;

import org.cep.core.alarm.Alarm;
import org.cep.core.control.Message;
import org.cep.core.directory.Delta;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Revocation;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Passed;
import org.cep.core.rig.Caller;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.Rig;
import org.cep.core.wire.Bytes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** How a directory gets from one CEP to the rest while the authority is down, and which ones do not. */
class DirectorySpreadTest {
    private final Rig rig = new Rig();
    private final Cep first = rig.enrol("first");
    private final Cep second = rig.enrol("second");
    private final Cep third = rig.enrol("third");

    @BeforeEach
    void start() {
        rig.start();
    }

    @Test
    void newcomerBringsItsOwnDirectoryAndIsKeyed() {
        Cep newcomer = rig.enrol("newcomer");
        rig.start();

        assertThat(first.stored().serial()).isEqualTo(4);
        assertThat(newcomer.status().keyed()).isTrue();
        assertThat(first.fromBus(newcomer.seal(Frames.goose(newcomer)))).isEqualTo(Passed.OPENED);
    }

    @Test
    void revocationSpreadsFromOneInformedPeerAsADelta() {
        rig.tell(first, revokeThird());
        rig.passMillis(2500);

        assertThat(second.fromBus(third.seal(Frames.goose(third)))).isEqualTo(Drop.UNKNOWN_SOURCE);
        assertThat(third.fromBus(second.seal(Frames.goose(second)))).isEqualTo(Drop.NO_KEY);
        assertThat(first.fromBus(second.seal(Frames.goose(second)))).isEqualTo(Passed.OPENED);
        assertThat(rig.wires().sent(Message.Update.class))
                .filteredOn(passage -> passage.to().equals(second.control()))
                .singleElement()
                .matches(passage ->
                        ((Message.Update) passage.message()).delta().changes().size() == 2);
    }

    @Test
    void cepThatLearnsOfItsOwnRevocationStops() {
        rig.tell(third, revokeThird());

        assertThat(third.alarms()).contains(Alarm.Kind.REVOKED);
        assertThat(third.fromDevice(Frames.goose(third))).isEqualTo(Drop.UNBOUND_SOURCE);
        assertThat(third.fromBus(first.seal(Frames.goose(first)))).isEqualTo(Drop.UNKNOWN_SOURCE);
    }

    @Test
    void olderDirectoryIsRefusedEvenBehindANewerAnnouncement() {
        SignedDirectory older = rig.signed();
        rig.tell(first, revokeThird());
        rig.tell(first, older);
        rig.passMillis(500);
        Caller caller = rig.call(first.control());
        assertThat(caller.say(new Message.Announce(
                        rig.change(directory -> directory.withSerial(9)).announcement())))
                .isInstanceOf(Message.Want.class);
        caller.say(new Message.Update(Delta.whole(older)));

        assertThat(first.status().directorySerial()).isEqualTo(4);
    }

    @Test
    void directoryThatRevivesARevokedCepIsRefusedWithAnAlarm() {
        Directory backup = rig.directory();
        rig.tell(first, revokeThird());
        rig.tell(first, rig.change(_ -> backup.withSerial(9)));

        assertThat(first.stored().serial()).isEqualTo(4);
        assertThat(first.alarms()).contains(Alarm.Kind.DIRECTORY_REFUSED);
    }

    @Test
    void directoryOfAnotherSignerOrAnotherBusIsIgnored() {
        rig.tell(first, SignedDirectory.sign(rig.directory().withSerial(9), second.signer()));
        rig.tell(
                first,
                SignedDirectory.sign(new Directory("lan-b", 9, rig.directory().entries()), rig.authority()));

        assertThat(rig.wires().complaints())
                .containsExactly("directory 9 of bus default is not signed by our authority");
        assertThat(first.status().directorySerial()).isEqualTo(3);
    }

    @Test
    void entriesThatTheAuthorityDidNotSignAreRefused() {
        Delta honest = Delta.whole(revokeThird());
        Caller caller = rig.call(first.control());
        caller.say(new Message.Announce(honest.announcement()));
        caller.say(new Message.Update(
                new Delta(honest.announcement(), honest.base(), honest.changes().subList(0, 2))));

        assertThat(caller.refusal()).isEqualTo("directory 4 is not what the authority signed");
        assertThat(first.status().directorySerial()).isEqualTo(3);
    }

    @Test
    void strangerCannotReadTheDirectoryFromAListener() {
        Caller caller = rig.call(first.control());
        caller.say(new Message.Want(Bytes.EMPTY));

        assertThat(caller.refusal()).isEqualTo("unexpected Want message");
    }

    private SignedDirectory revokeThird() {
        return rig.change(directory -> directory.with(Revocation.of(third.binding())));
    }
}
