package org.cep.appliance.port;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.cep.core.bypass.Side;
import org.cep.core.wire.Problem;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A real interface with no carrier, whose MII ioctls answer as the source of some drivers does. */
class PhyIT {
    private static final int NEGOTIATING = 0x1140;
    private static final int POWERED_DOWN = NEGOTIATING | 0x0800;
    private static final int ADDRESS = 32;

    private final Cable cable = Cable.unplugged();
    private final List<String> log = new ArrayList<>();
    private final List<PortReopener> opened = new ArrayList<>();
    private int control = NEGOTIATING;
    private int writes;
    private int refusals;

    @BeforeEach
    void plug() {
        cable.plug("");
        Cable.sh("ip link set %s down", cable.far());
    }

    @AfterEach
    void unplug() {
        opened.forEach(PortReopener::close);
        cable.close();
    }

    /** Answers whether the interface is up or down, and never changes the power by itself. */
    private Phy.Access r8152(String name, int code, Phy.Access access) {
        assertThat(name).isEqualTo(cable.near());
        if (code == 0x8947) {
            return new Phy.Access(ADDRESS, 0, 0, 0);
        }
        assertThat(List.of(access.address(), access.register())).containsExactly(ADDRESS, 0);
        if (code == 0x8949) {
            if (refusals-- > 0) {
                throw new Problem("Input/output error");
            }
            writes++;
            control = access.written();
        }
        return new Phy.Access(ADDRESS, 0, 0, control);
    }

    /** Has let go of its PHY while the interface is down. */
    private Phy.Access macb(String name, int code, Phy.Access access) {
        if (!Link.find(name).orElseThrow().isUp()) {
            throw new Problem("Invalid argument");
        }
        return r8152(name, code, access);
    }

    private PortReopener open(Phy.Ioctls driver) {
        opened.add(new PortReopener(
                Side.DEVICE, new PortSettings(cable.near(), "unused", Capture.AF_PACKET, true), driver, log::add));
        return opened.getLast();
    }

    @Test
    void phyThatItsDriverLeavesOnIsOffWhileThePortIsHeldAndTheNextProcessTurnsItOn() {
        PortReopener port = open(this::r8152);
        // As at boot, before the interface has ever been up.
        port.check(true, true);
        assertThat(control).isEqualTo(POWERED_DOWN);
        port.check(false, true);
        assertThat(control).isEqualTo(NEGOTIATING);
        port.check(true, true);
        port.check(true, true);
        assertThat(control).isEqualTo(POWERED_DOWN);
        assertThat(writes).isEqualTo(3);

        Cable.sh("ip link set %s up", cable.near());
        open(this::r8152).check(false, true);
        assertThat(control).isEqualTo(NEGOTIATING);
        assertThat(log).noneMatch(line -> line.contains("cannot"));
    }

    @Test
    void driverThatSeesToItsPhyIsLeftAlone() {
        PortReopener port = open(this::macb);
        List.of(false, true, false).forEach(holdDown -> port.check(holdDown, true));

        assertThat(writes).isZero();
        assertThat(port.state().open()).isTrue();
        assertThat(log).noneMatch(line -> line.contains("cannot"));
    }

    @Test
    void refusalIsToldOnceAndPoweringUpIsTriedUntilItWorks() {
        PortReopener port = open(this::r8152);
        port.check(true, true);
        refusals = 2;
        for (int check = 0; check < 3; check++) {
            assertThat(control).isEqualTo(POWERED_DOWN);
            port.check(false, true);
        }

        assertThat(control).isEqualTo(NEGOTIATING);
        assertThat(log)
                .filteredOn(line -> line.contains("cannot power its PHY up"))
                .hasSize(1);
    }
}
