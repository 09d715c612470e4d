package org.cep.authority.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.cep.authority.store.Database;
import org.cep.core.control.Message;
import org.cep.core.control.Transcript;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.directory.Signer;
import org.cep.core.directory.Succession;
import org.cep.core.keys.Attestation;
import org.cep.core.rig.Caller;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Rig;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RotationTest {
    @AutoClose
    private final Station station = new Station();

    private final Rig rig = station.rig;
    private final Cep relay = station.relay;

    @Test
    void cepChangesItsKeyAndAlgorithmAndKeepsItsUnit() {
        relay.choices().algorithms("ML-DSA-44");
        station.start();
        Signer old = relay.signer();

        relay.rotateTo(rig.signer("ML-DSA-87"));
        station.run(1000);

        Binding bound = station.directory().byName("relay").orElseThrow();
        assertThat(bound.cepId()).isEqualTo(old.identity().cepId());
        assertThat(bound.identity().algorithm()).isEqualTo("ML-DSA-87");
        station.assertCalm();
        assertThat(relay.attestations()).allMatch(this::isSound);
        assertThat(station.cepId.attestations()).isNotEmpty().allMatch(this::isSound);

        Caller thief = rig.call(station.cepId.control());
        var request = new Message.Request(
                "relay",
                bound.cepId(),
                station.cepId.binding().cepId(),
                1,
                thief.hello().nonce(),
                List.of("ML-KEM-512"),
                List.of(),
                false);
        thief.say(new Transcript(thief.hello()).sign(request, old));
        assertThat(thief.refusal()).contains("signature");
    }

    @Test
    void cepThatNeverHeardThatItsKeyWasBoundFindsOut() {
        station.start();
        rig.wires()
                .tamper(passage -> passage.to().equals(relay.control()) && passage.message() instanceof Message.Announce
                        ? List.of()
                        : List.of(passage.message()));
        Signer next = rig.signer("ML-DSA-44");
        relay.rotateTo(next);
        station.run(200);
        assertThat(station.directory().byName("relay").map(Binding::identity)).contains(next.identity());
        station.ceps.forEach(cep -> rig.wires().cut(cep.control()));
        rig.wires().tamper(passage -> List.of(passage.message()));
        rig.wires().mend(relay.control());

        relay.boot();
        rig.passMillis(2000);

        assertThat(relay.status().identity()).isEqualTo(next.identity());
        assertThat(relay.status().authorityConnected()).isTrue();
    }

    @Test
    void restoredAuthorityDoesNotBringAnOldKeyBack() {
        station.start();
        Directory backup = station.directory();
        Signer next = rig.signer("ML-DSA-44");
        relay.rotateTo(next);
        station.run(500);
        assertThat(backup.withSerial(99).follows(station.directory())).isFalse();

        try (Database restored = Database.inMemory()) {
            restored.put(backup.withSerial(99));
            station.serve(restored);
            station.run(3000);

            assertThat(restored.directory(backup.bus()).byName("relay").map(Binding::identity))
                    .contains(next.identity());
            assertThat(relay.status().authorityConnected()).isTrue();
        }
    }

    @Test
    void cepThatMissedTwoOfTheAuthoritysKeysLearnsThemFromTheAuthority() {
        station.start();
        station.ceps.forEach(cep -> rig.wires().cut(cep.control()));
        station.rotateAuthority("SLH-DSA-SHA2-128f");
        station.rotateAuthority("ML-DSA-65");
        station.run(6000);

        station.ceps.forEach(cep -> rig.wires().mend(cep.control()));
        station.run(6000);

        station.assertCalm();
        assertThat(SignedDirectory.decode(
                                relay.stored().encode(), rig.authority().identity(), rig.algorithms())
                        .announcement()
                        .generation())
                .isEqualTo(2);
    }

    @Test
    void peerPassesOnTheAuthoritysNewKey() {
        station.start();
        rig.wires().cut(relay.control());
        station.rotateAuthority("ML-DSA-65");
        station.run(200);
        rig.wires().kill(Rig.AUTHORITY);

        rig.wires().mend(relay.control());
        station.run(7000);

        assertThat(relay.stored().announcement().generation()).isOne();
    }

    @Test
    void retiredKeyOfTheAuthoritySignsNothingMore() {
        station.start();
        Directory before = station.directory();
        Signer retired = station.rotateAuthority("ML-DSA-44");
        station.run(200);
        Signer thief = rig.signer("ML-DSA-44");

        rig.tell(relay, SignedDirectory.sign(before.withSerial(99), retired));
        rig.tell(relay, SignedDirectory.sign(station.directory().withSerial(99), retired));
        Directory fork = before.with(Succession.sign(1, retired, thief.identity()));
        rig.tell(relay, SignedDirectory.sign(fork.withSerial(99), thief));
        Succession second = Succession.sign(2, thief, rig.signer("ML-DSA-44").identity());
        Caller caller = rig.call(relay.control());
        rig.passMillis(1000);
        caller.say(new Message.Announce(
                SignedDirectory.sign(fork.with(second).withSerial(99), thief).announcement()));
        caller.say(new Message.Successor(second));

        assertThat(caller.refusal()).isEqualTo("key 2 was not named by our authority");
        assertThat(relay.status().directorySerial())
                .isEqualTo(station.directory().serial());
    }

    private boolean isSound(Attestation attestation) {
        Binding owner = attestation
                .directory()
                .directory()
                .byCepId(attestation.publisher())
                .orElseThrow();
        return attestation.statement().isSignedBy(owner, rig.algorithms());
    }
}
