package org.cep.authority.station;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cep.authority.history.AlarmChange.Type.ACKNOWLEDGED;
import static org.cep.authority.history.AlarmChange.Type.CLEARED;
import static org.cep.authority.history.AlarmChange.Type.RAISED;
import static org.cep.authority.station.HealthLevel.FAULT;
import static org.cep.authority.station.HealthLevel.OK;
import static org.cep.authority.station.HealthLevel.UNKNOWN;
import static org.cep.authority.station.ReportingStation.TRIP;
import static org.cep.authority.station.ReportingStation.words;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.cep.authority.history.AlarmChange;
import org.cep.authority.history.AlarmKinds;
import org.cep.authority.history.AlarmRecord;
import org.cep.authority.history.HistoryQuery;
import org.cep.authority.history.Incident;
import org.cep.core.alarm.Alarm;
import org.cep.core.alarm.Attack;
import org.cep.core.control.Health;
import org.cep.core.control.Journal;
import org.cep.core.directory.Revocation;
import org.cep.core.rig.Rig;
import org.cep.core.wire.Bytes;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class StationModelTest {
    @AutoClose
    private final ReportingStation station = new ReportingStation();

    private final ReportingStation.Member relay = station.relay;
    private final ReportingStation.Member breaker = station.breaker;

    @Test
    void healthyStationHasNoHistory() {
        station.run(20);

        assertThat(station.grades().values()).containsOnly(OK);
        assertThat(station.history()).isEmpty();
    }

    @Test
    void deadCepIsOneFaultWithItsConsequencesUnderIt() {
        relay.kill();
        breaker.sees(false);
        station.recorder.flows = List.of();
        station.run(20);

        String incident =
                "relay not-reporting: breaker peer-unreachable, breaker stream-silent, recorder peer-unreachable";
        assertThat(words(station.bus().incidents())).containsExactly(incident);
        assertThat(station.grades()).isEqualTo(Map.of("relay", FAULT, "breaker", OK, "recorder", OK));

        relay.start();
        station.members.forEach(member -> member.sees(true));
        station.run(10);

        assertThat(station.bus().alarms()).isEmpty();
        assertThat(words(Incident.fold(station.history()))).containsExactly(incident + ", relay restarted");
        assertThat(only("not-reporting").detail()).endsWith("its streams are lost");
    }

    @Test
    void cepThatStillForwardsIsSaidTo() {
        relay.kill();
        station.run(15);

        assertThat(only("not-reporting").detail()).contains("but its streams still flow");

        breaker.sees(false);
        station.run(2);

        assertThat(only("not-reporting").detail()).contains("only some of its streams still flow");
    }

    @Test
    void slowStreamThatIsNotYetMissedIsNoSignOfLife() {
        relay.kill();
        for (int second = 1; second <= 20; second++) {
            List<Health.Flow> waiting = List.of(new Health.Flow(0, TRIP, false, "HMAC-SHA256", 1, second * 1000L, ""));
            breaker.flows = waiting;
            station.recorder.flows = waiting;
            station.run(1);
        }

        assertThat(only("not-reporting").detail()).endsWith("its peers cannot reach it either");
    }

    @Test
    void mutedRelayIsOnRecordWithItsLength() {
        Instant muted = station.now();
        mute();
        station.run(60);
        station.members.forEach(member -> member.sees(true));
        station.run(2);

        assertThat(words(Incident.fold(station.history())))
                .containsExactly("relay stream-silent: breaker stream-silent, recorder stream-silent");
        assertThat(station.history()).allSatisfy(alarm -> {
            assertThat(Duration.between(muted, alarm.raised())).isBetween(Duration.ZERO, Duration.ofMillis(100));
            assertThat(alarm.duration(station.now())).isBetween(Duration.ofMillis(59_900), Duration.ofMillis(60_100));
        });
        assertThat(station.changes)
                .extracting(AlarmChange::type)
                .containsExactly(RAISED, RAISED, RAISED, CLEARED, CLEARED, CLEARED);
    }

    @Test
    void silentRelayStaysSilentThroughRestartsUntilAFrameIsSeen() {
        mute();
        station.run(2);
        AlarmRecord silent = station.bus().incidents().getFirst().cause();

        relay.start();
        station.run(5);
        station.stopAuthority(false);
        station.serve();
        station.run(20);

        assertThat(station.grades()).containsEntry("relay", FAULT).containsEntry("breaker", OK);
        assertThat(station.bus().incidents()).singleElement().satisfies(incident -> {
            assertThat(incident.cause().id()).isEqualTo(silent.id());
            assertThat(incident.cause().raised()).isEqualTo(silent.raised());
        });

        station.members.forEach(member -> member.sees(true));
        station.run(7);
        assertThat(station.bus().alarms()).isEmpty();
    }

    @Test
    void acknowledgementIsToldAndEndsASilenceThatOnlyTheAuthorityRemembers() {
        relay.sees(false);
        station.run(2);
        relay.start();
        station.run(5);

        station.database.history().alarms().acknowledge(only("stream-silent").id(), "alice", "retired");
        station.run(3);

        assertThat(station.changes)
                .filteredOn(change -> change.alarm().kind().equals("stream-silent"))
                .extracting(AlarmChange::type)
                .containsExactly(RAISED, ACKNOWLEDGED, CLEARED);
        assertThat(only("stream-silent").acknowledged().orElseThrow().note()).isEqualTo("retired");
    }

    @Test
    void streamThatHasNotBeenSeenIsUnknown() {
        relay.flows = List.of(new Health.Flow(7, TRIP, true, "", 0, -1, ""));
        station.run(6);

        assertThat(station.grades()).containsEntry("relay", UNKNOWN);
        assertThat(station.bus().alarms()).isEmpty();
    }

    @Test
    void afterTheAuthorityStartsCepsAreUnknownUntilTheyReportOrTheirTimeIsUp() {
        station.stopAuthority(true);
        relay.kill();
        station.serve();
        assertThat(station.grades().values()).containsOnly(UNKNOWN);

        station.run(12);
        assertThat(station.grades()).containsEntry("relay", UNKNOWN);
        station.run(4);
        assertThat(station.grades()).isEqualTo(Map.of("relay", FAULT, "breaker", OK, "recorder", OK));

        station.stopAuthority(true);
        station.serve();
        assertThat(station.grades()).as("it was missing before").containsEntry("relay", FAULT);
        station.run(2);
        assertThat(only("not-reporting").isStanding()).isTrue();
    }

    @Test
    void frozenAuthorityBlamesNoCep() {
        station.rig.wires().cut(Rig.AUTHORITY);
        station.run(30, false);
        station.rig.wires().mend(Rig.AUTHORITY);

        for (int i = 0; i < 20; i++) {
            station.run(1);
            assertThat(station.grades().values()).isSubsetOf(UNKNOWN, OK);
        }
        assertThat(station.history()).extracting(AlarmRecord::kind).doesNotContain("not-reporting");
    }

    @Test
    void whatHappenedWhileTheAuthorityWasDownIsHandedOverOnce() {
        station.stopAuthority(true);
        station.run(10);
        Instant muted = station.now();
        mute();
        station.run(30);
        station.members.forEach(member -> member.sees(true));
        station.run(10);
        station.serve();
        station.run(10);

        assertThat(words(Incident.fold(station.history())))
                .containsExactly(
                        "authority-down: breaker authority-unreachable, recorder authority-unreachable, relay authority-unreachable",
                        "relay stream-silent: breaker stream-silent, recorder stream-silent");
        assertThat(Duration.between(muted, station.history().getLast().raised()))
                .isBetween(Duration.ZERO, Duration.ofMillis(100));

        station.stopAuthority(false);
        station.serve();
        station.run(10);
        assertThat(station.history())
                .filteredOn(alarm -> alarm.kind().equals("stream-silent"))
                .hasSize(3);
    }

    @Test
    void journalThatOverflowedSaysSo() {
        station.stopAuthority(true);
        for (int i = 0; i < Journal.MAX_ENDED + 4; i++) {
            relay.alarms.add(new Alarm(Alarm.Kind.STREAM_SILENT, "silent").about("stream " + i));
        }
        station.run(1);
        relay.alarms.clear();
        station.run(1);
        station.serve();
        station.run(10);

        assertThat(only("history-lost").detail()).matches("[45] earlier alarms.*");
    }

    @Test
    void dropsAreCountedOnceWhicheverEndRestarts() {
        breaker.dropped = List.of(new Health.Count("bad-tag", 5), new Health.Count("not-subscribed", 100));
        station.run(6);
        station.stopAuthority(false);
        breaker.dropped = List.of(new Health.Count("bad-tag", 7), new Health.Count("not-subscribed", 200));
        station.serve();
        station.run(10);
        breaker.start();
        breaker.dropped = List.of(new Health.Count("bad-tag", 9), new Health.Count("not-subscribed", 1));
        station.run(10);
        breaker.dropped = List.of(new Health.Count("bad-tag", 9), new Health.Count("not-subscribed", 2));
        station.run(6);
        station.stopAuthority(true);

        assertThat(station.database.history().totals(HistoryQuery.ALL))
                .extracting(count -> count.reason() + " " + count.dropped())
                .containsExactly("bad-tag 16", "not-subscribed 202");
    }

    @Test
    void attackKeepsItsCountAndSampleAndOutranksItsSigns() {
        long first = station.rig.now();
        Attack attack = new Attack(List.of("02:00:00:00:00:66"), List.of("bad-tag"), 100, 0, first, first);
        breaker.alarms.add(new Alarm(Alarm.Kind.TAGS_FAILING, "frames failed"));
        breaker.alarms.add(new Alarm(Alarm.Kind.STREAM_ATTACKED, "forged", TRIP, "", Optional.of(attack)));
        breaker.samples.add(new Journal.Sample(1, TRIP, "bad-tag", first, 60, Bytes.of(new byte[60])));
        station.run(12);

        assertThat(words(station.bus().incidents())).containsExactly("breaker stream-attacked: breaker tags-failing");
        AlarmRecord stored = only("stream-attacked");
        assertThat(stored.attack().orElseThrow().frames()).isEqualTo(100);
        assertThat(station.database.history().alarms().samples(stored.id())).hasSize(1);
    }

    @Test
    void revokedCepStaysVisibleAndIsTheCauseOfItsLostStream() {
        station.database.put(station.rig.directory().with(Revocation.of(relay.cep.binding())));
        breaker.sees(false);
        station.run(5);

        assertThat(station.bus().revoked()).extracting(Revocation::name).containsExactly("relay");
        assertThat(words(station.bus().incidents())).containsExactly("relay revoked: breaker stream-silent");
    }

    @Test
    void alarmsStandWhileTheDatabaseFailsAndThatIsOneOfThem() {
        station.database.close();
        relay.sees(false);
        station.run(3);

        assertThat(station.bus().alarms())
                .extracting(AlarmRecord::kind)
                .containsExactly("stream-silent", "history-unwritable");
    }

    @Test
    void manualHasEveryKindOfAlarm() throws IOException {
        assertThat(Files.readString(Path.of(System.getProperty("cep.root"), "docs/operations.md")))
                .contains(AlarmKinds.all().stream()
                        .map(kind -> "\n| `" + kind + "` |")
                        .toList());
    }

    private void mute() {
        station.members.forEach(member -> member.sees(false));
    }

    private AlarmRecord only(String kind) {
        List<AlarmRecord> found = station.history().stream()
                .filter(alarm -> alarm.kind().equals(kind))
                .toList();
        assertThat(found).hasSize(1);
        return found.getFirst();
    }
}
