package org.cep.authority.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.cep.authority.history.DropCount;
import org.cep.authority.server.SessionState;
import org.cep.authority.station.Bus;
import org.cep.authority.station.CepHealth;
import org.cep.authority.station.Delivery;
import org.cep.authority.station.HealthLevel;
import org.cep.authority.station.StationSnapshot;
import org.cep.authority.store.Database;
import org.cep.core.control.Health;
import org.cep.core.control.Health.Flow;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Revocation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OverviewTest {
    private static final Filter ALL = Filter.of("", false);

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
        Overview overview = overview(bus, ALL);
        assertThat(overview.totals().deliveries()).containsEntry(HealthLevel.FAULT, 20L);
        assertThat(overview.ceps().total()).isEqualTo(2000);
        assertThat(overview.ceps().items().getFirst().name()).isEqualTo("cep-1990");
        assertThat(overview.matrix().pairs()).isEqualTo(4000);
        assertThat(overview.matrix().subscribers()).hasSize(Matrix.MAX_SIDE).startsWith("RELAY_1991", "RELAY_1992");
        assertThat(overview.matrix().rows().getFirst().publisher()).isEqualTo("RELAY_1990");
        assertThat(overview(bus, Filter.of("cep-1500", false)).matrix().pairs()).isEqualTo(4);
        assertThat(overview(bus, Filter.of("", true)).matrix().pairs()).isEqualTo(4);
    }

    private static Overview overview(Bus bus, Filter filter) {
        return Overview.of(bus, filter, Drops.of(List.of()), Instant.now());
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
    void routineFilteringIsNotCountedAsRefused() {
        Drops drops = Drops.of(List.of(
                new DropCount(Instant.EPOCH, "bus", "cep-0000", "not-subscribed", 9000, 50),
                new DropCount(Instant.EPOCH, "bus", "cep-0000", "bad-tag", 2, 0),
                new DropCount(Instant.EPOCH, "bus", "cep-0001", "unprotected", 0, 7)));
        Overview overview = Overview.of(healthy.buses().getFirst(), ALL, drops, Instant.now());
        assertThat(overview.totals().refusals()).isEqualTo(new Drops.Refusals(2, 7));
        assertThat(overview.ceps().items().getFirst().refusals()).isEqualTo(new Drops.Refusals(2, 0));
    }

    /** Each relay trips the next. Number 3 is permissive, and number 5 gets forged trips of number 4. */
    @ParameterizedTest
    @CsvSource({
        "Stream-Attacked,             1, 4>5,     5",
        "02:66:00:00:00:66,           1, 4>5,     5",
        "relay_0004/prot/trip0,       1, 4>5,     4 5",
        "01-0C-CD-01-00-04,           1, 4>5,     4 5",
        "01:0c:cd:01:00:01 0x0000,    0, 1>2,     1 2",
        "permissive,                  0, 2>3 3>4, 3",
        "02:00:00:00:00:05,           1, 4>5 5>0, 5",
        "192.0.2.11:2,                0, 0>1 1>2, 1",
        "permissive cep-0002,         0, 2>3,     ''",
    })
    void filterFindsWhatMatchesInEveryList(String text, int alarms, String pairs, String ceps) {
        Substation station = Substation.of("bus", 6, 1, 1);
        station.attack(5);
        try (Database database = Database.inMemory()) {
            Overview found = overview(
                    new ModelledStation(database, station).get().buses().getFirst(), Filter.of(text, false));
            assertThat(found.alarms().total()).isEqualTo(alarms);
            assertThat(found.matrix().rows().stream()
                            .flatMap(row -> row.cells().stream()
                                    .map(cell -> row.publisher() + ">"
                                            + found.matrix().subscribers().get(cell.column())))
                            .collect(Collectors.joining(" "))
                            .replace("RELAY_000", ""))
                    .isEqualTo(pairs);
            assertThat(found.ceps().items().stream()
                            .map(CepRow::name)
                            .sorted()
                            .collect(Collectors.joining(" "))
                            .replace("cep-000", ""))
                    .isEqualTo(ceps);
        }
    }
}
