package org.cep.authority.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.cep.authority.server.SessionState;
import org.cep.authority.station.Bus;
import org.cep.authority.station.CepHealth;
import org.cep.authority.station.Delivery;
import org.cep.authority.station.HealthLevel;
import org.cep.authority.station.StationSnapshot;
import org.cep.core.control.Episode;
import org.cep.core.control.Health;
import org.cep.core.control.Health.Flow;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Revocation;
import org.junit.jupiter.api.Test;

class OverviewTest {
    private static final Filter ALL = new Filter("", false);

    private final StationSnapshot healthy = Substation.survey(0, Substation.of("bus", 2, 1, 1));

    @Test
    void faultAtThePublisherIsNamedBeforeItsEffect() {
        StationSnapshot survey =
                withFlows(flow -> withTrouble(flow, flow.sending() ? "the device is silent" : "silent"));
        assertThat(deliveries(survey))
                .extracting(Delivery::note)
                .containsOnly("At the publisher's CEP: the device is silent.");
    }

    @Test
    void streamThatLeavesButDoesNotArrivePointsAtTheBus() {
        StationSnapshot survey = withFlows(flow -> withTrouble(flow, flow.sending() ? "" : "silent"));
        assertThat(deliveries(survey))
                .hasSize(2)
                .allMatch(one -> one.grade() == HealthLevel.FAULT && one.note().contains("look at the bus"));
    }

    @Test
    void oldReportShowsNeitherHealthNorRates() {
        assertThat(deliveries(healthy)).extracting(Delivery::grade).containsOnly(HealthLevel.OK);
        StationSnapshot later = new StationSnapshot(healthy.directories(), healthy.presences(), CepHealth.STALE_NANOS);
        assertThat(deliveries(later))
                .hasSize(2)
                .allMatch(one -> one.grade() == HealthLevel.UNKNOWN && one.received() == -1);
        assertThat(later.buses().getFirst().ceps()).extracting(CepHealth::grade).containsOnly(HealthLevel.FAULT);
    }

    @Test
    void revokedCepIsAFaultAndNotAMissingOne() {
        Directory before = healthy.directories().getFirst();
        Directory after =
                before.with(Revocation.of(before.byName(Substation.cep(0)).orElseThrow()));
        assertThat(deliveries(new StationSnapshot(List.of(after), healthy.presences(), 0)))
                .extracting(Delivery::note)
                .containsOnly("The CEP of RELAY_0000 is revoked.");
    }

    @Test
    void withNoPolicyStreamsAreJoinedByName() {
        StationSnapshot unlisted =
                withFlows(flow -> new Flow(0, flow.name(), flow.sending(), flow.algorithm(), 7, 0, ""));
        Directory bare = healthy.directories().getFirst().withStreams(List.of());
        assertThat(deliveries(new StationSnapshot(List.of(bare), unlisted.presences(), 0)))
                .extracting(one -> one.publisher() + " " + one.subscriber() + " " + one.received())
                .containsExactlyInAnyOrder("RELAY_0000 RELAY_0001 7", "RELAY_0001 RELAY_0000 7");
    }

    @Test
    void largestBusIsCutToSizeWithItsTroubleKept() {
        Substation station = Substation.of("bus", 2000, 10, 2);
        station.switchOff(1990);
        Bus bus = Substation.survey(0, station).buses().getFirst();
        Overview overview = Overview.of(bus, ALL);
        assertThat(overview.totals().deliveries()).containsEntry(HealthLevel.FAULT, 20L);
        assertThat(overview.ceps().total()).isEqualTo(2000);
        assertThat(overview.ceps().items().getFirst().name()).isEqualTo("cep-1990");
        assertThat(overview.matrix().pairs()).isEqualTo(4000);
        assertThat(overview.matrix().subscribers()).hasSize(Matrix.MAX_SIDE).startsWith("RELAY_1991", "RELAY_1992");
        assertThat(overview.matrix().rows().getFirst().publisher()).isEqualTo("RELAY_1990");
        assertThat(Overview.of(bus, new Filter("cep-1500", false)).matrix().pairs())
                .isEqualTo(4);
        assertThat(Overview.of(bus, new Filter("", true)).matrix().pairs()).isEqualTo(4);
    }

    private static List<Delivery> deliveries(StationSnapshot survey) {
        return survey.buses().getFirst().deliveries();
    }

    private static Flow withTrouble(Flow flow, String trouble) {
        return new Flow(flow.stream(), flow.name(), flow.sending(), flow.algorithm(), 0, 9000, trouble);
    }

    private StationSnapshot withFlows(UnaryOperator<Flow> change) {
        List<SessionState> presences = healthy.presences().stream()
                .map(seen -> new SessionState(
                        seen.cepId(),
                        true,
                        seen.directorySerial(),
                        new Health(
                                "",
                                "",
                                0,
                                List.of(),
                                List.of(),
                                seen.health().flows().stream().map(change).toList()),
                        0,
                        seen.rollCall()))
                .toList();
        return new StationSnapshot(healthy.directories(), presences, 0);
    }

    @Test
    void alarmsNameASilentStreamsCauseAndRoutineDropsAreNotCounted() {
        SessionState seen = healthy.presences().getFirst();
        Health health = new Health(
                "",
                "",
                0,
                List.of(new Episode(
                        "stream-silent", "Trip", "", "Trip: the device does not send it", 0, Optional.empty())),
                List.of(new Health.Count("not-subscribed", 9000), new Health.Count("bad-tag", 2)),
                List.of(new Flow(1, "Trip", true, "", 0, 9000, "the device does not send it")));
        SessionState troubled =
                new SessionState(seen.cepId(), true, seen.directorySerial(), health, 0, seen.rollCall());
        Overview overview = Overview.of(
                new StationSnapshot(
                                healthy.directories(),
                                List.of(troubled, healthy.presences().getLast()),
                                0)
                        .buses()
                        .getFirst(),
                ALL);
        assertThat(overview.alarms().items())
                .extracting(raised ->
                        raised.finding().kind() + " " + raised.finding().detail())
                .containsExactly("stream-silent Trip: the device does not send it");
        assertThat(overview.ceps().items().getFirst().dropped()).isEqualTo(2);
    }
}
