package org.cep.appliance.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.cep.appliance.config.ConfigFile;
import org.cep.appliance.port.Capture;
import org.cep.appliance.port.Port;
import org.cep.appliance.port.Ports;
import org.cep.core.bypass.Rules;
import org.cep.core.bypass.Side;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.cep.core.frame.Packets;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sends frames through a real table, and requires that it forwards exactly those that the pipeline leaves to it. */
class KernelAgreementIT {
    private static final String DEVICE = "k.dev+=_";
    private static final String BUS = "7";
    private static final String MARKER = "{kernel: true, match: {ethertype: 0x9999}}";
    private static final byte[] END = Packets.frame("9999" + Packets.zeros(46)).bytes();

    @TempDir
    Path folder = Path.of("");

    @BeforeAll
    static void plug() throws IOException, InterruptedException {
        sh("""
                for end in %1$s:k-devfar %2$s:k-busfar; do
                  ip link add name ${end%%:*} mtu 2000 type veth peer name ${end#*:} mtu 2000
                  for port in ${end%%:*} ${end#*:}; do
                    f=/proc/sys/net/ipv6/conf/$port/disable_ipv6; [ ! -e $f ] || echo 1 >$f
                    ip link set dev $port up
                  done
                done
                ip link set dev %2$s address %3$s
                for port in %1$s %2$s k-devfar k-busfar; do
                  until ip link show dev $port | grep -q 'state UP'; do sleep 0.05; done
                done""".formatted(DEVICE, BUS, new MacAddress(Bench.HOST)));
    }

    @AfterAll
    static void unplug() throws IOException, InterruptedException {
        sh("ip link del k-devfar; ip link del k-busfar");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{match: everything, kernel: true}",
                "{preset: ptp, kernel: true}, {preset: ntp, kernel: true}, {preset: arp, kernel: true}, {preset: lldp, kernel: true},"
                        + " {preset: stp, kernel: true}, {preset: mrp, kernel: true}, {preset: prp-supervision, kernel: true},"
                        + " {preset: hsr-supervision, kernel: true}, {preset: icmp, kernel: true}, {preset: ssh, kernel: true}, {preset: mms, kernel: true}",
                "{action: drop, match: {simulated: true}}, {action: protect, from: bus, preset: mms}, {match: {vlan-priority: 4-5, not: {vlan: 0}}},"
                        + " {action: drop, from: device, match: {dst-ip: 'fe80::/10', ip-protocol: udp}}, {match: everything, kernel: true}",
                "{action: drop, match: {not: {bytes: {in: payload, offset: 30, value: '00', mask: '01'}}}},"
                        + " {kernel: true, match: [{appid: [1, 0x4000-0x4001]}, {src-ip: 192.0.2.0/25}, {dst-mac: '01:00:00:00:00:00/01:00:00:00:00:00'}]}",
                "{kernel: true, match: [bytes: {offset: 10, value: '0001 8100 8000 88'}, bytes: {offset: 13, value: '0045'},"
                        + " bytes: {in: data, offset: 1, value: '02'}, {ip-protocol: 2-50, not: {bytes: {in: ip-payload, offset: 15, value: '00'}}}]}"
            })
    void kernelTakesExactlyWhatThePipelineLeaves(String rules) throws IOException {
        String yaml = "state: .\nports: {device: '%s', bus: '%s'}\ncontrol: {listen: '192.0.2.1:1'}\nbypass: [%s, %s]"
                .formatted(DEVICE, BUS, MARKER, rules);
        ActiveRules book = new ActiveRules(_ -> {});
        Bench pipeline = new Bench(book);
        KernelRules kernel = KernelRules.start(
                ConfigFile.read(yaml.getBytes(StandardCharsets.UTF_8), folder.resolve("cep.yaml")), book, _ -> {});
        assertThat(kernel.alarm()).isEmpty();
        try (Port device = Ports.open("k-devfar", Capture.AF_PACKET);
                Port bus = Ports.open("k-busfar", Capture.AF_PACKET)) {
            List<Frame> frames = Disguises.all();
            int taken = 0;
            for (Frame frame : frames) {
                for (Side side : Side.values()) {
                    String hex = HexFormat.of().formatHex(frame.bytes());
                    List<String> expected = pipeline.leavesToTheKernel(side, frame) ? List.of(hex) : List.of();
                    List<String> crossed = side == Side.BUS
                            ? cross(bus, device, frame, expected.size())
                            : cross(device, bus, frame, expected.size());
                    assertThat(crossed).as("%s from the %s", hex, side).isEqualTo(expected);
                    taken += crossed.size();
                }
            }
            assertThat(taken).isBetween(frames.size() / 20, 2 * frames.size() - frames.size() / 20);
        } finally {
            kernel.reload(Rules.NONE, () -> {});
        }
        assertThat(Nft.hasTable("cep-k_2edev_2b_3d_5f-7")).isFalse();
    }

    /** Whatever arrives with a marker that follows the frame. On another core, the marker can overtake it. */
    private static List<String> cross(Port from, Port to, Frame frame, int expected) {
        assertThat(from.send(frame.bytes(), frame.length()) && from.send(END, END.length))
                .isTrue();
        List<String> arrived = new ArrayList<>();
        byte[] buffer = new byte[Frame.MAX_LENGTH];
        boolean marked = false;
        for (int lulls = 0; lulls < 100 && (!marked || arrived.size() < expected); ) {
            int length = to.receive(buffer);
            if (length == 0) {
                lulls++;
            } else if (Arrays.equals(buffer, 0, length, END, 0, END.length)) {
                marked = true;
            } else {
                arrived.add(HexFormat.of().formatHex(buffer, 0, length));
            }
        }
        assertThat(marked).as("the marker crossed").isTrue();
        return arrived;
    }

    private static void sh(String script) throws IOException, InterruptedException {
        Process shell = new ProcessBuilder("timeout", "60", "sh", "-ec", script)
                .redirectErrorStream(true)
                .start();
        String output = new String(shell.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(shell.waitFor()).as(output).isZero();
    }
}
