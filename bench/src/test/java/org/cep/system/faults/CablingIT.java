package org.cep.system.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cep.system.faults.Observed.FRAMES_PER_SECOND;
import static org.cep.system.faults.Observed.QUICK;
import static org.cep.system.faults.Observed.await;
import static org.cep.system.faults.Observed.awaitAlarm;
import static org.cep.system.faults.Observed.awaitCalm;
import static org.cep.system.faults.Observed.losslessly;
import static org.cep.system.faults.Observed.status;

import java.io.IOException;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.Cable;
import org.cep.bench.lab.DataPath;
import org.cep.bench.lab.Invocation;
import org.cep.bench.lab.Lab;
import org.cep.bench.lab.Tap;
import org.cep.bench.soak.BulkTransfer;
import org.cep.bench.soak.Traffic;
import org.cep.core.frame.EtherType;
import org.cep.core.wire.BigEndian;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** The ports of two running CEPs, one on the kernel path and one on the Java path. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class CablingIT {
    private static final long BULK_BYTES = 20 << 20;

    private final Lab lab = Lab.withManagementNetwork();
    private final Box following = lab.addBox("following", QUICK);
    private final Box steady =
            lab.addBox("steady", QUICK.withPath(DataPath.AF_PACKET).with("ports", "follow-link: false"));
    private final List<Box> both = List.of(following, steady);

    @BeforeAll
    void protectATalkativeHost() {
        // Left to itself, the host announces itself by IPv6 and answers ARP for its management address.
        following
                .host()
                .run(
                        "sh",
                        "-ec",
                        "cd /proc/sys/net; echo 0 | tee ipv4/conf/*/rp_filter; [ ! -d ipv6 ] || echo 0 >ipv6/conf/device0/disable_ipv6");
        following.device().recordOnly(frame -> frame.etherType() == EtherType.ARP);
        following.device().send(whoHasTheHost());
        following.device().take(1);
        lab.protect();
    }

    @AfterAll
    void close() {
        lab.close();
    }

    @Test
    @Order(1)
    void hostIsSilentOnTheDevicePort() {
        Tap device = following.device();
        device.recordOnly(_ -> true);
        steady.device().recordOnly(_ -> true);
        device.take();
        following.busCable().cut();
        awaitDeviceCarrier(following, false);
        following.busCable().mend();
        awaitDeviceCarrier(following, true);
        awaitCalm(following);

        device.send(whoHasTheHost());
        assertThat(steady.device().take(1)).containsExactly(whoHasTheHost());
        byte[] last = whoHasTheHost();
        BigEndian.put48(last, 6, steady.devices().getFirst().bits());
        steady.device().send(last);

        assertThat(device.take(1)).containsExactly(last);
    }

    @Test
    void lostBusLinkIsPassedOnOnlyWhereThatIsAskedFor() throws IOException {
        both.forEach(box -> box.busCable().cut());
        both.forEach(box -> awaitAlarm(box, "port-down"));
        awaitDeviceCarrier(following, false);
        assertThat(hasDeviceCarrier(steady)).isTrue();

        both.forEach(box -> box.busCable().mend());
        requireRecovery();
    }

    @Test
    void flappingPortsRecover() throws IOException {
        List<Cable> cables = both.stream()
                .flatMap(box -> Stream.of(box.deviceCable(), box.busCable()))
                .toList();
        for (int i = 0; i < 5; i++) {
            cables.forEach(Cable::cut);
            cables.forEach(cable ->
                    Invocation.of("ip", "link", "set", cable.outerEnd(), "up").output());
        }
        both.forEach(box -> box.busCable().mend());
        requireRecovery();
    }

    @Test
    void portsThatVanishAreReopenedWhenTheyReturn() throws IOException {
        for (Function<Box, Cable> port : List.<Function<Box, Cable>>of(Box::busCable, Box::deviceCable)) {
            both.forEach(box -> port.apply(box).unplug());
            both.forEach(box -> await(box, "miss its port", status -> !status.ready()));
            both.forEach(box -> port.apply(box).plug());
            requireRecovery();
        }
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void bulkTcpCrossesIntactAndCostsNoGoose() {
        both.forEach(box -> box.daemon().kill());
        BulkTransfer.Ends ends = BulkTransfer.Ends.attach(following, steady);
        for (Box box : both) {
            box.host().run("ethtool", "-K", "device0", "gro", "on");
            box.host().run("ethtool", "-K", "bus0", "gro", "on");
            box.daemon().start();
        }
        both.forEach(Observed::awaitReady);
        // Keeps what is in flight well below a receive ring, however long a CEP waits for the processor.
        ends.sender().run("sh", "-c", "echo 4096 65536 1048576 >/proc/sys/net/ipv4/tcp_wmem");

        try (Traffic traffic = new Traffic(ends.taps());
                BulkTransfer transfer = new BulkTransfer(ends)) {
            traffic.publishGoose(5 * FRAMES_PER_SECOND);
            Await.until("the transfer", () -> transfer.receivedBytes() > BULK_BYTES);
            traffic.advance(FRAMES_PER_SECOND);

            assertThat(transfer.finish()).as("the bytes are intact").isTrue();
            assertThat(traffic.finish()).isEmpty();
        }
        assertThat(status(following).frames("sealed")).isGreaterThan(BULK_BYTES / 1500);
        both.forEach(box -> assertThat(status(box).dropped()).doesNotContainKey("oversized"));
    }

    private void requireRecovery() throws IOException {
        both.forEach(Observed::awaitCalm);
        both.forEach(box -> awaitDeviceCarrier(box, true));
        losslessly(both, _ -> {});
    }

    private static void awaitDeviceCarrier(Box box, boolean carrier) {
        box.daemon().await("set the device's carrier to " + carrier, () -> hasDeviceCarrier(box) == carrier);
    }

    private static boolean hasDeviceCarrier(Box box) {
        return Invocation.of("ip", "link", "show", box.deviceCable().outerEnd())
                .output()
                .contains("state UP");
    }

    private byte[] whoHasTheHost() {
        String device = "020000000001";
        String request = "ffffffffffff" + device + "0806" + "0001080006040001" + device + "c6336464" + "000000000000";
        byte[] host = InetAddress.ofLiteral(following.endpoint().host()).getAddress();
        return Arrays.copyOf(HexFormat.of().parseHex(request + HexFormat.of().formatHex(host)), 60);
    }
}
