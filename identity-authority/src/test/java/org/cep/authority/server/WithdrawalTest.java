package org.cep.authority.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.cep.authority.registry.WithdrawalImpact;
import org.cep.core.alarm.Alarm;
import org.cep.core.control.Message;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class WithdrawalTest {
    @AutoClose
    private final Station station = new Station();

    @Test
    void everyCepMovesToItsNextChoiceAndReplacesItsKeys() {
        station.ceps.forEach(cep -> cep.choices()
                .algorithms("HMAC-SHA256", "AES-256-GCM")
                .kems("ML-KEM-512", "X-Wing")
                .identities("ML-DSA-44", "ML-DSA-65"));
        station.start();
        assertThat(stranded("HMAC-SHA256", "ML-KEM-512", "ML-DSA-44")).isEmpty();
        int firstKey = Frames.keyId(station.relay.seal(Frames.goose(station.relay)));

        station.withdraw("ML-KEM-512");
        station.run(500);
        assertThat(Frames.keyId(station.relay.seal(Frames.goose(station.relay))))
                .isNotEqualTo(firstKey);
        station.withdraw("HMAC-SHA256", "ML-DSA-44");
        station.run(4000);

        station.assertCalm();
        for (Cep cep : station.ceps) {
            assertThat(cep.status().keys()).allMatch(key -> key.algorithm().equals("AES-256-GCM"));
            assertThat(cep.status().peers())
                    .allMatch(peer ->
                            peer.kem().equals("X-Wing") && peer.identity().equals("ML-DSA-65"));
        }
    }

    @Test
    void subscriberThatCannotHearKeepsItsFramesAndDelaysTheMove() {
        station.ceps.forEach(cep -> cep.choices().algorithms("HMAC-SHA256", "AES-256-GCM"));
        station.start();
        station.rig.wires().cut(station.breaker.control());

        station.withdraw("HMAC-SHA256");
        station.run(7000);
        assertThat(station.relay.alarms()).contains(Alarm.Kind.REKEY_OVERDUE);
        station.rig.wires().mend(station.breaker.control());
        station.run(7000);

        station.assertCalm();
        assertThat(station.relay.status().keys())
                .allMatch(key -> key.algorithm().equals("AES-256-GCM"));
    }

    @Test
    void thoseWithNoWayOutAreNamed() {
        station.relay.choices().algorithms("HMAC-SHA256", "AES-256-GCM");
        station.breaker.choices().algorithms("HMAC-SHA256", "AES-256-GMAC").refuse("AES-256-GCM");
        station.start();

        assertThat(stranded("HMAC-SHA256"))
                .containsExactly(
                        "relay would move to AES-256-GCM, which protection.accept excludes at breaker",
                        "unit has no other choice in protection.algorithm than HMAC-SHA256");

        station.cepId.choices().algorithms("HMAC-SHA256", "ChaCha20-Poly1305");
        station.cepId.reload();
        station.run(200);
        assertThat(stranded("HMAC-SHA256")).hasSize(1);
    }

    @Test
    void strandedCepKeepsItsFrameAlgorithmAndSaysSo() {
        station.start();

        station.withdraw("HMAC-SHA256");
        station.run(1000);

        assertThat(station.relay.alarms()).containsExactly(Alarm.Kind.ALGORITHM_WITHDRAWN);
    }

    @Test
    void noKeyIsGrantedUnderAWithdrawnKem() {
        station.start();
        int grants = station.rig.wires().sent(Message.Grant.class).size();

        station.withdraw("ML-KEM-512");
        station.run(100);
        station.ceps.forEach(cep -> cep.choices().rekeyAfterSeconds(1));
        station.ceps.forEach(Cep::reload);
        station.run(4000);

        assertThat(station.rig.wires().sent(Message.Grant.class)).hasSize(grants);
        assertThat(station.relay.status().alarms())
                .anyMatch(alarm -> alarm.kind() == Alarm.Kind.ALGORITHM_WITHDRAWN
                        && alarm.detail().contains("protection.kem"));
    }

    private List<String> stranded(String... withdrawn) {
        return WithdrawalImpact.by(station.directory(), station.without(withdrawn), station.rig.algorithms());
    }
}
