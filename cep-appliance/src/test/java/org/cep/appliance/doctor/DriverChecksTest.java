package org.cep.appliance.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.cep.appliance.port.Capture;
import org.cep.appliance.port.Driver;
import org.cep.appliance.port.PortSettings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DriverChecksTest {
    private static final PortSettings PORTS =
            new PortSettings("eth1", "eth0", Capture.AF_PACKET, true, true, OptionalInt.empty(), OptionalInt.of(100));

    @ParameterizedTest
    @CsvSource({
        "r8152, OK, the CEP powers down the PHY",
        "macb, OK, unless Wake-on-LAN",
        "cdc_ncm, WARNING, may keep its link",
        "virtio_net, WARNING, not known"
    })
    void followingTheLinkIsJudgedByTheDriver(String driver, Finding.Level level, String words) {
        Finding finding =
                check(new Driver(driver, OptionalInt.of(1000), "htb"), true).getLast();

        assertThat(finding.level()).isEqualTo(level);
        assertThat(finding.detail()).contains(words, driver);
    }

    @Test
    void queuesNeedToBeThereAndToKnowTheSpeed() {
        assertThat(check(new Driver("veth", OptionalInt.of(1000), "htb"), true).subList(0, 2))
                .map(Finding::detail)
                .containsExactly(
                        "eth1 sends GOOSE and SV first, at 1000 Mbit/s",
                        "eth0 sends GOOSE and SV first, at 100 Mbit/s");
        assertThat(check(new Driver("veth", OptionalInt.empty(), "htb"), true))
                .map(Finding::fix)
                .containsExactly("if it has a link, set ports.device-speed", "", "");
        Driver bare = new Driver("veth", OptionalInt.of(1000), "fq_codel");
        assertThat(check(bare, true).getFirst().fix()).startsWith("modprobe sch_htb");
        assertThat(check(bare, false)).allMatch(finding -> finding.level() == Finding.Level.OK);
    }

    @ParameterizedTest
    @CsvSource({"veth, OK", "bonding, WARNING"})
    void onlyAVirtualLinkWithNoStatedSpeedDoesWithoutQueues(String driver, Finding.Level unstated) {
        assertThat(check(new Driver(driver, OptionalInt.of(1000), "noqueue"), true)
                        .subList(0, 2))
                .map(Finding::level)
                .containsExactly(unstated, Finding.Level.WARNING);
    }

    private static List<Finding> check(Driver driver, boolean running) {
        return new DriverChecks(PORTS, running, _ -> Optional.of(driver)).check();
    }
}
