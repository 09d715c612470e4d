package org.cep.authority.station;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.authority.history.AlarmChange;
import org.cep.authority.history.AlarmRecord;
import org.cep.authority.history.HistoryQuery;
import org.cep.authority.history.Incident;
import org.cep.authority.server.Authority;
import org.cep.authority.store.Database;
import org.cep.core.alarm.Alarm;
import org.cep.core.control.AlarmJournal;
import org.cep.core.control.Coverage;
import org.cep.core.control.Episode;
import org.cep.core.control.Health;
import org.cep.core.control.Journal;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Rig;

/** Three CEPs and their authority on a fake clock. The test gives the CEPs their streams and alarms, and reads the history. */
final class ReportingStation implements AutoCloseable {
    static final Instant START = Instant.parse("2026-03-02T03:00:00Z");
    static final String TRIP = "Trip";

    /** One CEP, with the parts of its report that a data path would give. */
    final class Member {
        final Cep cep;
        final List<Alarm> alarms = new ArrayList<>();
        final List<Journal.Sample> samples = new ArrayList<>();
        List<Health.Flow> flows = List.of();
        List<Health.Count> dropped = List.of();
        boolean reporting = true;
        private AlarmJournal journal;

        Member(String name) {
            cep = rig.enrol(name);
        }

        void start() {
            cep.boot();
            journal = new AlarmJournal(rig.random().nextLong(), rig.now());
            alarms.clear();
            flows = List.of();
            dropped = List.of();
            reporting = true;
            rig.wires().mend(cep.control());
        }

        void kill() {
            reporting = false;
            rig.wires().kill(cep.control());
            rig.wires().cut(cep.control());
        }

        /** The trip comes from the relay. */
        void sees(boolean flowing) {
            boolean sending = equals(relay);
            flows = List.of(
                    new Health.Flow(0, TRIP, sending, "HMAC-SHA256", flowing ? 1 : 0, 100, flowing ? "" : "silent"));
            alarms.clear();
            if (!flowing) {
                alarms.add(new Alarm(Alarm.Kind.STREAM_SILENT, "Trip: silent").about(TRIP, sending ? "" : "relay"));
            }
        }

        private void report() {
            List<Episode> standing = journal.observe(
                    Stream.concat(cep.status().alarms().stream(), alarms.stream())
                            .toList(),
                    rig.now());
            cep.keying()
                    .report(
                            new Health(
                                    "1",
                                    "",
                                    0,
                                    standing,
                                    dropped,
                                    flows,
                                    List.of(),
                                    Coverage.UNKNOWN,
                                    journal.read(List.copyOf(samples), rig.now())),
                            rig.now());
        }
    }

    final Rig rig = new Rig();
    final Member relay = new Member("relay");
    final Member breaker = new Member("breaker");
    final Member recorder = new Member("recorder");
    final List<Member> members = List.of(relay, breaker, recorder);
    final Database database = Database.inMemory();
    final List<AlarmChange> changes = new ArrayList<>();
    private final long startNanos = rig.now();
    private Authority authority;
    private StationModel model;
    private HistoryWriter writer;

    ReportingStation() {
        database.put(rig.directory());
        serve();
        members.forEach(Member::start);
        members.forEach(member -> member.sees(true));
        run(3);
    }

    void serve() {
        authority = new Authority(database, rig.authority(), rig.algorithms(), rig.random(), _ -> {});
        rig.wires().listen(Rig.AUTHORITY, authority);
        model = new StationModel(database.history(), now(), rig.now());
        writer = new HistoryWriter(
                model, database.history(), database.history().alarms().lastAcknowledgement(), _ -> {});
    }

    void stopAuthority(boolean cleanly) {
        if (cleanly) {
            writer.write(now(), true);
        }
        rig.wires().kill(Rig.AUTHORITY);
        authority = null;
    }

    void run(int seconds) {
        run(seconds, true);
    }

    /** Without {@code looking}, it is as if the authority's process were frozen. */
    void run(int seconds, boolean looking) {
        for (int i = 0; i < seconds; i++) {
            members.stream().filter(member -> member.reporting).forEach(Member::report);
            rig.passMillis(1000);
            if (authority != null && looking) {
                authority.poll();
                changes.addAll(model.look(taken(), authority.takeHandovers(), now()));
                writer.write(now(), false);
            }
        }
    }

    Instant now() {
        return START.plusNanos(rig.now() - startNanos);
    }

    Bus bus() {
        return model.complete(taken()).buses().getFirst();
    }

    Map<String, HealthLevel> grades() {
        return bus().ceps().stream().collect(Collectors.toMap(CepHealth::name, CepHealth::grade));
    }

    /** The oldest first. */
    List<AlarmRecord> history() {
        return database.history().alarms().latest(HistoryQuery.ALL, 10_000).reversed();
    }

    /** Such as {@code relay not-reporting: breaker peer-unreachable}. */
    static List<String> words(List<Incident> incidents) {
        return incidents.stream()
                .map(incident -> words(incident.cause())
                        + incident.consequences().stream()
                                .map(ReportingStation::words)
                                .sorted()
                                .collect(Collectors.joining(", ", ": ", "")))
                .toList();
    }

    private static String words(AlarmRecord alarm) {
        return (alarm.cep() + " " + alarm.kind()).strip();
    }

    private StationSnapshot taken() {
        return new StationSnapshot(authority.directories(), authority.presences(), rig.now());
    }

    @Override
    public void close() {
        database.close();
    }
}
