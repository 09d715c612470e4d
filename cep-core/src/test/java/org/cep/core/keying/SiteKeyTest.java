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
    private final Cep owner = rig.enrol("owner");
    private final Cep holder = rig.enrol("holder");

    @Test
    void cepsWithDifferentSiteKeysGrantNothingAndSayWhy() {
        owner.choices().psk(1);
        holder.choices().psk(2);
        rig.start();

        assertThat(holder.fromBus(owner.seal(Frames.goose(owner)))).isEqualTo(Drop.NO_KEY);
        assertThat(rig.wires().complaints()).contains("protection.psk-file at holder and at owner hold different keys");
    }

    @Test
    void siteKeyIsBroughtInOneCepAtATimeWithNoFrameLost() {
        rig.start();
        int before = Frames.keyId(owner.seal(Frames.goose(owner)));

        owner.choices().psk(1);
        owner.reload();
        rig.passMillis(4000);
        assertThat(rig.wires().complaints()).contains("protection.psk-file is set at owner but not at holder");
        assertThat(holder.fromBus(owner.seal(Frames.goose(owner)))).isEqualTo(Passed.OPENED);
        holder.choices().psk(1);
        holder.reload();
        rig.passMillis(3000);

        byte[] envelope = owner.seal(Frames.goose(owner));
        assertThat(Frames.keyId(envelope)).isNotEqualTo(before);
        assertThat(holder.fromBus(envelope)).isEqualTo(Passed.OPENED);
    }
}
