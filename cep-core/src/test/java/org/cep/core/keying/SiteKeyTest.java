package org.cep.core.keying;

import static org.assertj.core.api.Assertions.assertThat;

import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Passed;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.Rig;
import org.junit.jupiter.api.Test;

class SiteKeyTest {
    private final Rig rig = new Rig();
    private final Cep publisher = rig.enrol("publisher");
    private final Cep subscriber = rig.enrol("subscriber");

    @Test
    void cepsWithDifferentSiteKeysGrantNothingAndSayWhy() {
        publisher.choices().psk(1);
        subscriber.choices().psk(2);
        rig.start();

        assertThat(subscriber.fromBus(publisher.seal(Frames.goose(publisher)))).isEqualTo(Drop.NO_KEY);
        assertThat(rig.wires().complaints())
                .contains("protection.psk-file at subscriber and at publisher hold different keys");
    }

    @Test
    void siteKeyIsBroughtInOneCepAtATimeWithNoFrameLost() {
        rig.start();
        int before = Frames.keyId(publisher.seal(Frames.goose(publisher)));

        publisher.choices().psk(1);
        publisher.reload();
        rig.passMillis(4000);
        assertThat(rig.wires().complaints()).contains("protection.psk-file is set at publisher but not at subscriber");
        assertThat(subscriber.fromBus(publisher.seal(Frames.goose(publisher)))).isEqualTo(Passed.OPENED);
        subscriber.choices().psk(1);
        subscriber.reload();
        rig.passMillis(3000);

        byte[] envelope = publisher.seal(Frames.goose(publisher));
        assertThat(Frames.keyId(envelope)).isNotEqualTo(before);
        assertThat(subscriber.fromBus(envelope)).isEqualTo(Passed.OPENED);
    }
}
