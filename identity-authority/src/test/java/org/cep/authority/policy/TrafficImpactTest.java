package org.cep.authority.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.cep.authority.registry.Proposal;
import org.cep.core.bypass.Side;
import org.cep.core.control.Traffic;
import org.cep.core.control.TrafficReport;
import org.cep.core.directory.Lan;
import org.cep.core.directory.Role;
import org.cep.core.directory.Stage;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.MacAddress;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.Rig;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A doubly attached publisher, a doubly attached subscriber and one behind a RedBox, on their way to enforce. */
class TrafficImpactTest {
    private static final MacAddress PUBLISHER = new MacAddress(0x0200_0000_0101L);
    private static final MacAddress DOUBLY = new MacAddress(0x0200_0000_0102L);
    private static final MacAddress SINGLY = new MacAddress(0x0200_0000_0103L);

    private final Rig rig = new Rig();
    private final Map<Long, TrafficReport> reports = new HashMap<>();

    @BeforeEach
    void placeAllButThePublishersSecondCep() {
        place("pub-a", PUBLISHER, Lan.A, Side.DEVICE);
        place("sub-a", DOUBLY, Lan.A, Side.BUS);
        place("sub-b", DOUBLY, Lan.B, Side.BUS);
        place("redboxed", SINGLY, Lan.BOTH, Side.BUS);
    }

    @Test
    void stationThatIsRightLosesNothing() {
        place("pub-b", PUBLISHER, Lan.B, Side.DEVICE);
        assertThat(lossesOfEnforcingAllBut("")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "b"})
    void slipOnOneLanIsNamedForThoseOnThatLan(String lan) {
        place("pub-b", PUBLISHER, Lan.B, Side.DEVICE);
        hears("pub-" + lan, Side.BUS);
        assertThat(lossesOfEnforcingAllBut(""))
                .allMatch(loss -> loss.contains("trip: pub-" + lan + " hears its own device"))
                .map(loss -> loss.substring(0, loss.indexOf(' ')))
                .containsExactlyInAnyOrder("sub-" + lan, "redboxed");
    }

    @Test
    void partnerThatIsLeftInMonitorIsNamed() {
        place("pub-b", PUBLISHER, Lan.B, Side.DEVICE);
        assertThat(lossesOfEnforcingAllBut("pub-b"))
                .containsExactlyInAnyOrder(
                        "sub-b would stop delivering trip: pub-b is in monitor and does not seal",
                        "redboxed would stop delivering trip: pub-b is in monitor and does not seal");
    }

    @Test
    void lanOnWhichThePublisherHasNoCepLosesItsStream() {
        assertThat(lossesOfEnforcingAllBut(""))
                .singleElement()
                .asString()
                .startsWith("sub-b would stop delivering trip: " + PUBLISHER + " has no CEP");
    }

    private List<String> lossesOfEnforcingAllBut(String name) {
        Proposal proposal = Proposal.of(rig.directory())
                .withBindings(rig.directory().bindings().stream()
                        .filter(cep -> !cep.name().equals(name))
                        .map(cep -> cep.withRole(cep.role().withStage(Stage.ENFORCE)))
                        .toList());
        return new TrafficImpact(proposal, reports).losses();
    }

    private void place(String name, MacAddress device, Lan lan, Side tripsArriveAt) {
        Cep cep = rig.enrol(name);
        Role role = new Role(List.of(device), List.of(name.substring(0, 3)), Stage.MONITOR, lan);
        rig.change(directory -> directory.with(cep.binding().withRole(role)));
        hears(name, tripsArriveAt);
    }

    private void hears(String name, Side port) {
        MacAddress group = new MacAddress(Frames.MULTICAST);
        Traffic trip = new Traffic(port, PUBLISHER, group, EtherType.GOOSE, 1, "trip", "", true, Traffic.Fate.PLAIN, 0);
        reports.put(
                rig.directory().byName(name).orElseThrow().cepId(), new TrafficReport(List.of(trip), true, 300_000));
    }
}
