package org.cep.appliance.port;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cep.appliance.port.Cable.await;
import static org.cep.appliance.port.Cable.sh;
import static org.cep.appliance.port.Traffic.assertCrosses;
import static org.cep.appliance.port.Traffic.frame;
import static org.cep.appliance.port.Traffic.next;
import static org.cep.appliance.port.Traffic.send;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.wire.BigEndian;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Capture.class)
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PortPairIT {
    private final Capture capture;
    private final Cable device = Cable.unplugged();
    private final Cable bus = Cable.unplugged();
    private final List<String> log = new ArrayList<>();
    private PortPair pair;

    PortPairIT(Capture capture) {
        this.capture = capture;
    }

    @AfterEach
    void unplug() {
        pair.close();
        device.close();
        bus.close();
    }

    private void open(boolean followLink) {
        pair = PortPair.open(
                new PortSettings(device.near(), bus.near(), capture, followLink), new Hearing.Arrivals(), log::add);
    }

    private void start(boolean followLink) {
        device.plug("");
        bus.plug("address 02:00:00:00:00:0b");
        open(followLink);
        awaitBothLive();
    }

    private void checkUntil(BooleanSupplier condition) {
        await(() -> {
            pair.check();
            return condition.getAsBoolean();
        });
    }

    private void awaitBothLive() {
        checkUntil(
                () -> Stream.of(pair.deviceState(), pair.busState()).allMatch(port -> port.open() && port.carrier()));
        device.awaitCarrier();
        bus.awaitCarrier();
    }

    private void assertCarries(Port port, Cable cable, int length) {
        try (Port far = Ports.open(cable.far(), capture)) {
            assertCrosses(port, far, frame(length, 1, ""));
            assertCrosses(far, port, frame(length, 2, ""));
        }
    }

    @Test
    void lateInterfacesAreWaitedFor() {
        open(true);
        Port port = pair.device();
        pair.check();
        assertThat(pair.busState()).isEqualTo(new PortState(bus.near(), false, false, false, 1500, -1, 0));
        assertThat(log).hasSize(2).allMatch(line -> line.contains("does not exist"));
        assertThat(port.send(frame(0), 150)).isFalse();
        Traffic.assertWakes(port);
        Traffic.assertWaits(port);

        device.plug("");
        checkUntil(() -> pair.deviceState().heldDown());
        bus.plug("address 02:00:00:00:00:0b mtu 1600");
        awaitBothLive();
        assertThat(pair.busState()).isEqualTo(new PortState(bus.near(), true, true, false, 1600, 0x02000000000bL, 0));
        assertCarries(port, device, 1514);
    }

    @Test
    void fullSizePrpFramesCrossBothPorts() {
        start(false);
        sh("ip link set %s mtu 1506; ip link set %s mtu 1506", device.far(), bus.far());
        assertThat(List.of(pair.deviceState().mtu(), pair.busState().mtu())).containsOnly(1506);
        assertCarries(pair.device(), device, 1520);
        assertCarries(pair.bus(), bus, 1520);
    }

    @Test
    void portSurvivesReplacementBetweenTwoChecksAndKeepsItsDrops() {
        start(false);
        Port port = pair.device();
        try (Port far = Ports.open(device.far(), capture)) {
            IntStream.range(0, 30_000).forEach(_ -> send(far, frame(0)));
        }
        checkUntil(() -> pair.deviceState().kernelDrops() > 0);
        long drops = port.kernelDrops();

        for (String index : List.of("", "index 9000", "index 9000")) {
            device.close();
            device.plug(index);
            awaitBothLive();
            assertCarries(port, device, 1514);
        }
        assertThat(pair.deviceState().kernelDrops()).isEqualTo(drops);
    }

    @Test
    void receiverOutlivesUnpluggingAndALargerMtuIsFollowed() {
        start(false);
        AtomicBoolean running = new AtomicBoolean(true);
        pair.bus().wake();
        Thread receiver = Traffic.receiver(pair.bus(), running::get, new AtomicInteger());
        bus.close();
        checkUntil(() -> !pair.busState().open());
        assertThat(device.farEndSeesCarrier()).as("link following is off").isTrue();
        bus.plug("");
        awaitBothLive();
        assertThat(receiver.isAlive()).isTrue();
        running.set(false);
        pair.bus().wake();
        await(() -> !receiver.isAlive());

        sh("ip link set %s mtu 9000; ip link set %s mtu 9000", bus.near(), bus.far());
        checkUntil(() -> pair.busState().mtu() == 9000);
        assertCarries(pair.bus(), bus, 9014);
    }

    @Test
    void oneIntakeServesBothPortsAndFollowsAReplacedOne() {
        start(false);
        FrameSource frameSource = pair.frameSource();
        assertTakes(frameSource, 0, device);
        assertTakes(frameSource, 1, bus);

        bus.close();
        checkUntil(() -> !pair.busState().open());
        assertTakes(frameSource, 0, device);
        bus.plug("");
        awaitBothLive();
        assertTakes(frameSource, 1, bus);
    }

    private void assertTakes(FrameSource frameSource, int port, Cable cable) {
        byte[] buffer = new byte[Frame.MAX_LENGTH];
        try (Port far = Ports.open(cable.far(), capture)) {
            send(far, frame(port));
            await(() -> (frameSource.await() & 1 << port) != 0 && frameSource.take(port, buffer) > 0 && buffer[0] == 1);
        }
        assertThat(buffer).startsWith(frame(port));
    }

    @Test
    void deviceLinkFollowsTheBus() {
        start(true);
        for (String end : List.of(bus.far(), bus.near())) {
            sh("ip link set %s down", end);
            checkUntil(() -> pair.deviceState().heldDown());
            pair.check();
            assertThat(pair.busState().carrier()).isFalse();
            assertThat(device.farEndSeesCarrier()).isFalse();
            sh("ip link set %s up", end);
            awaitBothLive();
            assertThat(pair.deviceState().heldDown()).isFalse();
            assertCarries(pair.device(), device, 150);
        }
    }

    @Test
    void nextProcessReleasesAHeldDevicePort() {
        start(true);
        bus.close();
        checkUntil(() -> pair.deviceState().heldDown());
        pair.close();
        open(true);
        assertThat(device.farEndSeesCarrier()).isFalse();
        bus.plug("");
        awaitBothLive();
        assertCarries(pair.device(), device, 150);
    }

    @Test
    void receiveOffloadIsTurnedOff() {
        device.plug("");
        bus.plug("");
        sh("ethtool -K %s gro on; ethtool -K %s gro on", device.near(), bus.near());
        open(true);
        for (Cable cable : List.of(device, bus)) {
            assertThat(sh("ethtool -k %s", cable.near())).contains("generic-receive-offload: off");
        }
        assertThat(log).noneMatch(line -> line.contains("cannot") || line.contains("ethtool"));
    }

    @Test
    void hostAnswersOnTheBusButNotOnTheDevicePort() {
        device.plug("address 02:00:00:00:00:0b");
        bus.plug("address 02:00:00:00:00:0b");
        sh("ip address add 192.0.2.1/24 dev %1$s; sysctl -eqw net.ipv6.conf.%1$s.disable_ipv6=1", bus.near());
        try (Port deviceEnd = Ports.open(device.far(), capture);
                Port busEnd = Ports.open(bus.far(), capture)) {
            open(false);
            awaitBothLive();
            // From 192.0.2.9 to 192.0.2.1: an ARP request, and a ping whose last two bytes keep its checksum right.
            String addresses = "02000000000b020000000009";
            byte[] arp =
                    HexFormat.of().parseHex(addresses + "08060001080006040001020000000009c0000209000000000000c0000201");
            String ping = addresses + "08004500001c000000004001f6d6c0000209c00002010800%04x0000%04x";
            send(busEnd, arp);
            assertThat(BigEndian.u16(next(busEnd), Frame.ADDRESSES)).isEqualTo(EtherType.ARP);

            send(deviceEnd, arp);
            send(deviceEnd, HexFormat.of().parseHex(ping.formatted(0xf7ff - 1, 1)));
            send(busEnd, HexFormat.of().parseHex(ping.formatted(0xf7ff - 2, 2)));
            assertThat(next(busEnd)).as("the first ping to be answered").endsWith(0, 2);
            assertCrosses(pair.device(), deviceEnd, frame(1));
            assertThat(sh("ip address show %s", device.near())).doesNotContain("inet6");
        }
    }
}
