package org.cep.appliance.port;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cep.appliance.port.Cable.sh;
import static org.cep.appliance.port.Traffic.bulk;
import static org.cep.appliance.port.Traffic.frame;
import static org.cep.appliance.port.Traffic.next;
import static org.cep.appliance.port.Traffic.send;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.wire.BigEndian;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class QueuesIT {
    private final Cable device = Cable.quiet(1500);
    private final Cable bus = Cable.quiet(1500);
    private final List<String> log = new ArrayList<>();

    @AfterEach
    void unplug() {
        device.close();
        bus.close();
        assertThat(log).noneMatch(line -> line.contains("cannot"));
    }

    private PortPair open() {
        return PortPair.open(
                new PortSettings(
                        device.near(),
                        bus.near(),
                        Capture.AF_PACKET,
                        false,
                        true,
                        OptionalInt.empty(),
                        OptionalInt.of(100)),
                new Hearing.Arrivals(),
                log::add);
    }

    @Test
    void bothPortsGetTheQueuesInPlaceOfOthersAndKeepThem() {
        sh("tc qdisc add dev %1$s root pfifo_fast; tc qdisc add dev %1$s clsact", bus.near());
        sh("ip link set %s gso_max_segs 44", bus.near());
        try (PortPair pair = open()) {
            assertThat(classes(device)).as("a bare veth with no stated speed").isEmpty();
            sh("tc qdisc add dev %s root pfifo_fast", device.near());
            pair.check();
            assertThat(classes(device)).contains("ce:1 root rate 9900Mbit");
            assertThat(classes(bus)).contains("ce:1 root rate 99Mbit");
            assertThat(sh("tc qdisc show dev %s", bus.near())).contains("clsact", "parent ce:2 limit 166p");
            assertThat(sh("ip -d link show %s", bus.near())).contains("gso_max_segs 1 ");
            assertThat(Driver.of(bus.near())).contains(new Driver("veth", OptionalInt.of(10_000), Queues.KIND));

            sh("tc qdisc delete dev %s root", bus.near());
            pair.check();
            assertThat(classes(bus)).contains("ce:1 root rate 99Mbit");
        }
    }

    @Test
    void tripsPassAFullQueueWhoseFramesOutlastARestart() {
        try (Port far = Ports.open(bus.far(), Capture.AF_PACKET)) {
            int queued;
            try (PortPair pair = open()) {
                // One frame leaves, and then bulk traffic stands still for a minute.
                sh(
                        "tc class change dev %s parent ce:1 classid ce:2 htb rate 8bit ceil 8bit burst 1 cburst 1",
                        bus.near());
                queued = (int) IntStream.range(0, 500)
                        .takeWhile(serial -> pair.bus().send(bulk(1514, serial), 1514))
                        .count();
                assertThat(queued).isEqualTo(1 + 166);
                assertThat(next(far)).isEqualTo(bulk(1514, 0));

                for (byte[] ahead : List.of(frame(150, 1, ""), frame(150, 2, "81000005"), wrapped(), ptp())) {
                    send(pair.bus(), ahead);
                    assertThat(next(far)).isEqualTo(ahead);
                }
                sh("ip address add 192.0.2.1/24 dev %s; bash -c 'echo >/dev/udp/192.0.2.9/9'", bus.near());
                assertThat(BigEndian.u16(next(far), Frame.ADDRESSES)).isEqualTo(EtherType.ARP);
                sh("ip address flush dev %s", bus.near());
            }
            try (PortPair _ = open()) {
                String counts = sh("tc -s qdisc show dev %s parent ce:2", bus.near());
                assertThat(Pattern.compile("(?:bytes|backlog \\S+) (\\d+) ?p")
                                .matcher(counts)
                                .results()
                                .mapToInt(frames -> Integer.parseInt(frames.group(1)))
                                .sum())
                        .as("frames sent or waiting in " + counts)
                        .isEqualTo(queued);
            }
        }
    }

    private static String classes(Cable cable) {
        return sh("tc class show dev %s", cable.near());
    }

    private static byte[] wrapped() {
        byte[] frame = frame(3);
        BigEndian.put32(frame, Frame.ADDRESSES, EtherType.ENVELOPE << 16 | 0x0202);
        return frame;
    }

    private static byte[] ptp() {
        byte[] frame = frame(4);
        BigEndian.put16(frame, Frame.ADDRESSES, EtherType.PTP);
        return frame;
    }
}
