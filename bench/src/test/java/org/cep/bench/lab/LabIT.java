package org.cep.bench.lab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class LabIT {
    @Test
    void twoLabsCarryTheirOwnFramesAndLeaveNothingBehind() {
        Path folder;
        Daemon sleeper;
        String link;
        try (Lab one = bridged();
                Lab two = bridged()) {
            Tap first = one.boxes().getLast().device();
            Tap second = two.boxes().getLast().device();
            one.boxes().getFirst().device().send(frame(1));
            two.boxes().getFirst().device().send(frame(2));
            assertThat(first.take(1)).containsExactly(frame(1));
            assertThat(second.take(1)).containsExactly(frame(2));

            Host host = one.boxes().getFirst().host();
            folder = host.folder();
            link = one.boxes().getFirst().busCable().outerEnd();
            sleeper = host.daemon("sleep", () -> host.command("sleep", "600"));
            sleeper.start();
        }
        assertThat(sleeper.alive()).isFalse();
        assertThat(folder).doesNotExist();
        assertThat(Invocation.of("ip", "link").output()).doesNotContain(link);
    }

    @Test
    void brokenCableLosesFramesUntilItIsRestored() {
        try (Lab lab = bridged()) {
            Box box = lab.boxes().getFirst();
            Cable cable = box.busCable();
            Tap far = lab.boxes().getLast().device();
            Tap wire = box.wire();
            cable.block();
            box.device().send(frame(1));
            assertThat(wire.take(1)).containsExactly(frame(1));
            cable.mend();
            box.device().send(frame(2));
            assertThat(far.take(1)).containsExactly(frame(2));

            cable.cut();
            assertThat(box.host().run("cat", "/sys/class/net/bus0/carrier")).isEqualTo("0");
            cable.mend();
            assertThat(box.host().run("cat", "/sys/class/net/bus0/carrier")).isEqualTo("1");
            cable.unplug();
            assertThat(box.host().run("ip", "link")).doesNotContain("bus0");
            cable.plug();
            assertThat(box.host().run("ip", "address", "show", "bus0"))
                    .contains(cable.hardwareAddress().toString(), box.endpoint().host(), "LOWER_UP");
        }
    }

    @Test
    void deviceHostsReachEachOtherByIp() {
        try (Lab lab = bridged()) {
            Host near = lab.boxes().getFirst().attachDeviceHost("203.0.113.1/24");
            lab.boxes().getLast().attachDeviceHost("203.0.113.2/24");
            assertThat(near.command("env", "LC_ALL=C", "bash", "-c", ": </dev/tcp/203.0.113.2/102")
                            .attempt()
                            .errors())
                    .contains("Connection refused");
        }
    }

    @Test
    void daemonThatExitsIsReportedWithItsLog() {
        try (Lab lab = Lab.open()) {
            Host host = lab.addBox("a", BoxSettings.DEFAULT).host();
            Daemon daemon = host.daemon("the sleeper", () -> host.command("sh", "-c", "echo asleep; exec sleep 600"));
            daemon.start();
            daemon.awaitLog("asleep");
            daemon.signal("TERM");
            assertThatThrownBy(() -> daemon.awaitLog("awake")).hasMessage("the sleeper exited with code 143\n  asleep");
        }
    }

    private static Lab bridged() {
        Lab lab = Lab.open();
        lab.addBox("a", BoxSettings.DEFAULT);
        lab.addBox("b", BoxSettings.DEFAULT);
        lab.bridge();
        return lab;
    }

    /** To the LACP address, which an ordinary bridge keeps to itself. */
    private static byte[] frame(int serial) {
        byte[] frame = Arrays.copyOf(HexFormat.of().parseHex("0180c2000002" + "020000000001" + "8809"), 60);
        frame[59] = (byte) serial;
        return frame;
    }
}
