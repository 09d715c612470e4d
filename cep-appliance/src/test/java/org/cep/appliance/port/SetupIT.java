package org.cep.appliance.port;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.cep.appliance.port.Cable.sh;

import java.util.List;
import java.util.function.Consumer;
import org.cep.core.wire.Problem;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SetupIT {
    private final Cable device = Cable.quiet(1500);
    private final Cable bus = Cable.quiet(1400);

    /** Runs in a process with fewer privileges. */
    public static void main(String[] names) {
        Consumer<String> log = System.out::println;
        for (Capture capture : Capture.values()) {
            try (PortPair pair = PortPair.open(
                            new PortSettings(names[0], names[1], capture, true), new Hearing.Arrivals(), log);
                    Port loop = Ports.loopback(capture)) {
                System.out.println(capture + " works: " + (pair.deviceState().open() && loop.send(new byte[60], 60)));
            } catch (Problem problem) {
                System.out.println(problem.getMessage());
            }
        }
    }

    @AfterEach
    void unplug() {
        device.close();
        bus.close();
    }

    private String runWith(String capabilities, String javaOption) {
        return sh(
                "setpriv --bounding-set=-all%s --inh-caps=-all '%s/bin/java' -XX:TieredStopAtLevel=1"
                        + " --enable-native-access=ALL-UNNAMED %s -cp '%s' %s %s %s",
                capabilities,
                System.getProperty("java.home"),
                javaOption,
                System.getProperty("java.class.path"),
                SetupIT.class.getName(),
                device.near(),
                bus.near());
    }

    @Test
    void twoCapabilitiesAreEnough() {
        assertThat(runWith(",+net_raw,+net_admin", ""))
                .contains("pcap4j works: true", "af-packet works: true")
                .doesNotContain("cannot");
    }

    @Test
    void missingCapabilitiesAndLibraryAreNamed() {
        assertThat(runWith("", "-Dorg.pcap4j.core.pcapLibName=libabsent.so"))
                .contains("CAP_NET_RAW is needed", "CAP_NET_ADMIN is needed", "apt-get install libpcap0.8")
                .doesNotContain("works");
    }

    @Test
    void findingsNameEachMistakeAndChangeNothing() {
        sh("ip link set %s down", device.near());
        assertThat(problems(device.near(), bus.near())).isEmpty();
        assertThat(sh("ip link show %s", device.near())).contains("<BROADCAST,MULTICAST>");
        assertThat(problems(device.near(), "absent0"))
                .singleElement()
                .asString()
                .contains("'absent0' does not exist");
        assertThat(problems(bus.near(), bus.near())).singleElement().asString().contains("are both");
        assertThat(problems(device.near(), "lo")).singleElement().asString().contains("not Ethernet");
        for (String name : List.of("", "..", "../all", "eth0:1", "eth 0", "sixteen-letters-")) {
            assertThat(problems(name, bus.near())).singleElement().asString().contains("cannot be the name");
        }
        sh("ip address add 192.0.2.7/24 dev %s", device.near());
        assertThat(problems(device.near(), bus.near()))
                .singleElement()
                .asString()
                .contains("address flush");

        for (Capture capture : Capture.values()) {
            assertThatThrownBy(() -> Ports.open("absent0", capture))
                    .isInstanceOf(Problem.class)
                    .hasMessageContaining("does not exist");
            assertThatThrownBy(() -> Ports.open(device.near(), capture))
                    .isInstanceOf(Problem.class)
                    .hasMessageContaining("is down");
        }
    }

    private static List<String> problems(String device, String bus) {
        return PortPair.problems(new PortSettings(device, bus, Capture.PCAP4J, true));
    }
}
