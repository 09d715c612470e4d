package org.cep.appliance.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.cep.appliance.port.Capture;
import org.cep.appliance.port.Inspection;
import org.cep.appliance.port.PortSettings;
import org.cep.appliance.tuning.RealTime;
import org.cep.appliance.tuning.Scheduling;
import org.cep.core.wire.Endpoint;
import org.cep.host.linux.PrivateMemory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoctorTest {
    private static final PortSettings PORTS = new PortSettings("eth1", "eth0", Capture.AF_PACKET, true);

    @TempDir
    Path root = Path.of("");

    @Test
    void usbAdapterThatBatchesSleepsOrIsSlowIsNamedWithItsFix() throws IOException {
        plug("cdc_ncm");
        write("devices/usb/2-1/speed", "480");
        write("devices/usb/2-1/power/control", "auto");
        write("class/net/eth1/cdc_ncm/tx_timer_usecs", "400");
        assertThat(hardware().adapter("eth1"))
                .extracting(Finding::fix)
                .satisfiesExactly(
                        fix -> assertThat(fix).endsWith("class/net/eth1/cdc_ncm/tx_timer_usecs"),
                        fix -> assertThat(fix).contains("USB 3"),
                        fix -> assertThat(fix).endsWith("2-1/power/control"));

        write("devices/usb/2-1/speed", "5000");
        write("devices/usb/2-1/power/control", "on");
        write("class/net/eth1/cdc_ncm/tx_timer_usecs", "0");
        assertThat(hardware().adapter("eth1")).containsExactly(Finding.ok("driver", "eth1 uses cdc_ncm"));
    }

    @Test
    void anyCoreThatScalesAndAnySwapAreWarnedOf() throws IOException {
        write("swaps", "Filename Type Size Used Priority");
        assertThat(List.of(hardware().governor(), hardware().swap()))
                .allMatch(finding -> finding.level() == Finding.Level.OK);
        write("devices/system/cpu/cpufreq/policy0/scaling_governor", "performance");
        assertThat(hardware().governor().detail()).contains("full speed");
        write("devices/system/cpu/cpufreq/policy4/scaling_governor", "ondemand");
        write("swaps", "Filename Type Size Used Priority\n/var/swap file 1024 0 -2");
        assertThat(hardware().governor().fix()).startsWith("echo performance");
        assertThat(hardware().swap().fix()).startsWith("swapoff");
    }

    @Test
    void callersLackOfCapabilitiesIsNoFaultButTheServicesIs() throws IOException {
        write("self/status", "Name:\tjava\nCapPrm:\t000001ffffffffff\nCapEff:\t0000000000806000");
        long effective = CapabilityChecks.effective(root);
        assertThat(CapabilityChecks.check(effective, false))
                .extracting(Finding::level)
                .containsExactly(Finding.Level.WARNING);
        assertThat(CapabilityChecks.check(effective, true)).singleElement().satisfies(finding -> {
            assertThat(finding.level()).isEqualTo(Finding.Level.FAULT);
            assertThat(finding.fix()).contains("AmbientCapabilities=CAP_NET_ADMIN");
        });
    }

    @Test
    void runningCepIsJudgedByWhatItGotAndNotByItsCapabilities() {
        long portsOnly = 0x3000;
        assertThat(ProcessRights.parse(new ProcessRights(portsOnly, RealTime.ON, true).encode())
                        .check())
                .allMatch(finding -> finding.level() == Finding.Level.OK);
        assertThat(ProcessRights.parse(new ProcessRights(-1, RealTime.REFUSED, false).encode())
                        .check())
                .extracting(Finding::fix)
                .containsExactly("", Scheduling.FIX, PrivateMemory.FIX);
    }

    @Test
    void offloadsMatterOnlyOnceTheCepHasFailedToTurnThemOff() {
        Inspection merging = new Inspection(true, true, 1506, true, List.of("rx-gro"), Optional.empty());
        assertThat(fixes(new PortChecks(PORTS, false, _ -> Optional.of(merging))))
                .isEmpty();
        assertThat(fixes(new PortChecks(PORTS, true, _ -> Optional.of(merging))))
                .hasSize(2)
                .allMatch(fix -> fix.startsWith("ethtool -K eth"));
    }

    @Test
    void portIsAllWellOnlyIfItCarriesFullSizePrpFramesOrWillOnceStarted() {
        Inspection standard = new Inspection(true, true, 1500, true, List.of(), Optional.empty());
        Inspection limited = new Inspection(true, true, 1500, false, List.of(), Optional.empty());
        Inspection jumbo = new Inspection(true, true, 9000, true, List.of(), Optional.empty());
        assertThat(fixes(new PortChecks(PORTS, false, _ -> Optional.of(standard))))
                .isEmpty();
        assertThat(fixes(new PortChecks(PORTS, true, _ -> Optional.of(standard))))
                .containsExactly("ip link set eth1 mtu 1506", "ip link set eth0 mtu 1506");
        assertThat(fixes(new PortChecks(PORTS, false, name -> Optional.of(name.equals("eth0") ? limited : standard))))
                .singleElement()
                .asString()
                .contains("its driver takes no more");
        assertThat(fixes(new PortChecks(PORTS, false, name -> Optional.of(name.equals("eth0") ? standard : jumbo))))
                .containsExactly("ip link set eth0 mtu 9000, or lower the device's");
    }

    @Test
    void narrowBusDeadCableAndMissingAdapterEachHaveTheirFix() {
        Map<String, Inspection> ports = new HashMap<>(Map.of(
                "eth1", new Inspection(false, false, 1506, true, List.of(), Optional.empty()),
                "eth0", new Inspection(true, false, 1400, true, List.of(), Optional.empty())));
        PortChecks wiring = new PortChecks(PORTS, true, name -> Optional.ofNullable(ports.get(name)));
        assertThat(fixes(wiring))
                .containsExactly(
                        "restore the link of eth0", "check the cable and the far end", "ip link set eth0 mtu 1506");
        ports.remove("eth1");
        assertThat(fixes(wiring).getFirst()).startsWith("plug the adapter in");
    }

    @Test
    void oneAddressOfTheAuthorityIsEnoughButEveryPeerMustAnswer() throws IOException {
        InetAddress loopback = InetAddress.ofLiteral("127.0.0.1");
        try (ServerSocket listening = new ServerSocket(0, 5, loopback);
                Socket deaf = new Socket()) {
            deaf.bind(new InetSocketAddress(loopback, 0));
            Endpoint alive = new Endpoint("127.0.0.1", listening.getLocalPort());
            Endpoint dead = new Endpoint("127.0.0.1", deaf.getLocalPort());

            assertThat(ReachabilityChecks.check(List.of(dead, alive), new TreeMap<>(Map.of("q1", alive, "q2", dead))))
                    .map(finding -> finding.level() + " " + finding.detail())
                    .containsExactly("ok " + alive + " answers", "fault q2 at " + dead + ": Connection refused");
            assertThat(ReachabilityChecks.check(List.of(dead), new TreeMap<>())
                            .getFirst()
                            .level())
                    .isEqualTo(Finding.Level.FAULT);
        }
    }

    private static List<String> fixes(PortChecks wiring) {
        return wiring.check().stream()
                .map(Finding::fix)
                .filter(fix -> !fix.isEmpty())
                .toList();
    }

    private HardwareChecks hardware() {
        return new HardwareChecks(root, root);
    }

    private void plug(String driver) throws IOException {
        write("devices/usb/2-1/idVendor", "0bda");
        Path function = Files.createDirectories(root.resolve("devices/usb/2-1/2-1:2.0"));
        Files.createSymbolicLink(
                function.resolve("driver"), Files.createDirectories(root.resolve("bus/usb/drivers/" + driver)));
        Files.createSymbolicLink(
                Files.createDirectories(root.resolve("class/net/eth1")).resolve("device"), function);
    }

    private void write(String path, String text) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        Files.writeString(root.resolve(path), text + "\n");
    }
}
