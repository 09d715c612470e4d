package org.cep.authority.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.cep.authority.history.AlarmKey;
import org.cep.authority.history.AlarmRecord;
import org.cep.authority.history.AttackRecord;
import org.cep.authority.history.AttackSample;
import org.cep.authority.history.CepRecord;
import org.cep.authority.history.DropCount;
import org.cep.authority.history.HistoryBatch;
import org.cep.authority.history.HistoryQuery;
import org.cep.authority.store.Database;
import org.cep.authority.store.History;
import org.cep.core.control.RulesReport;
import org.cep.core.directory.Stage;
import org.cep.core.rig.Frames;
import org.cep.core.wire.Bytes;
import org.cep.host.capture.CaptureReader;
import org.cep.host.capture.CapturedFrame;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryCommandsTest {
    private static final String HOSTILE = "=cmd|\"<script>\",'";
    private static final Instant NIGHT = Instant.parse("2026-03-02T03:12:45Z");
    private static final byte[] FRAME = Frames.of(Frames.MULTICAST, 0x66, "88b8", 61);

    @TempDir
    Path folder;

    private Operator operator;

    @BeforeEach
    void haveANight() {
        operator = new Operator(folder.resolve("state"));
        operator.does("init", "--listen", "127.0.0.1:61850", "--identity", "ml-dsa-44");
        operator.enrols(Stage.ENFORCE, "relay");
        operator.enrols(Stage.PERMISSIVE, "breaker");
        AttackRecord attack = new AttackRecord(
                List.of("00:00:00:00:00:66"), List.of("unprotected"), 100, 0, NIGHT, NIGHT.plusSeconds(2));
        store(new HistoryBatch(
                List.of(
                        alarm(1, "breaker", "stream-attacked", NIGHT)
                                .with(HOSTILE, Optional.of(attack))
                                .clearedAt(NIGHT.plusSeconds(62)),
                        alarm(2, "breaker", "peer-unreachable", NIGHT.plus(Duration.ofDays(1)))
                                .causedBy(3),
                        alarm(3, "relay", "not-reporting", NIGHT.plus(Duration.ofDays(1)))),
                List.of(new AttackSample(1, NIGHT, "unprotected", FRAME.length, Bytes.of(FRAME))),
                List.of(drops("unprotected", 60), drops("unprotected", 40), drops("not-subscribed", 9000)),
                List.of(new CepRecord(
                        "default",
                        "relay",
                        NIGHT,
                        "0.2.0",
                        90_000,
                        List.of("ptp, both ways: ptp"),
                        Map.of(HOSTILE, "AES-256-GCM"),
                        RulesReport.PLAIN,
                        new CepRecord.Progress(1, 0, 0, Map.of(), Map.of())))));
    }

    @Test
    void standingAlarmsAreFoldedAndNotTakenOnTrustFromAStoppedAuthority() {
        Operator.Outcome outcome = operator.attempts("alarms");

        assertThat(outcome.output())
                .containsPattern(
                        "(?s)3 +2026-03-03T03:12:45Z .* relay +not-reporting.*check its power.*\\+ peer-unreachable")
                .doesNotContain("attacked");
        assertThat(outcome.errors()).contains("not serving");
        assertThat(outcome.exitCode()).isOne();
    }

    @Test
    void historyIsChosenByTimeInAnyZoneAndByName() throws IOException {
        assertThat(ids("--until", "2026-03-02")).containsExactly(1L);
        assertThat(ids("--since", "2026-03-02T04:13+01:00")).containsExactly(1L, 2L, 3L);
        assertThat(ids("--since", "2026-03-02 04:14+01:00")).containsExactly(2L, 3L);
        assertThat(ids("--cep", "RELAY")).containsExactly(3L);
        assertThat(ids("--find", "<SCRIPT>")).containsExactly(1L);
        assertThat(ids("--find", "%")).isEmpty();
        assertThat(operator.does("history", "--kind", "stream-attacked").output())
                .contains("1 min 2 s", "100 frames, 0 delivered", "00:00:00:00:00:66");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "history --since 2026-03-02T06:00 | with its zone",
                "history --since 2026-02-30 | takes a day",
                "history --since yesterday | with a unit",
                "history --since 1h --until 2h | later than",
                "history --cep relai | there are breaker, relay",
                "history --kind attack | stream-attacked",
                "history --json --csv | not both",
                "acknowledge | ids or --all",
                "acknowledge 3 99 | no alarm 99",
                "samples 3 none.pcapng | no attack"
            })
    void mistakeIsNamedAndChangesNothing(String command, String error) {
        Operator.Outcome outcome = operator.attempts((Object[]) command.split(" "));

        assertThat(outcome.exitCode()).isNotZero();
        assertThat(outcome.errors()).contains(error).doesNotContain("Exception");
        assertThat(operator.does("history").output()).doesNotContain("acknowledged");
    }

    @Test
    void csvKeepsTextAsText() {
        assertThat(operator.does("history", "--csv").output().split("\r\n"))
                .hasSize(4)
                .anySatisfy(line -> assertThat(line)
                        .startsWith("1,default,breaker,")
                        .contains(",62,", "\"'=cmd|\"\"<script>\"\",'\""));
        assertThat(operator.does("history", "--drops", "--csv").output())
                .contains("2026-03-02T03:00:00Z,default,breaker,unprotected,false,100,0\r\n");
        assertThat(operator.does("history", "--drops").output())
                .containsPattern("(?s)unprotected +100.*ROUTINE.*not-subscribed +9000");
    }

    @Test
    void acknowledgingACauseTakesItsConsequencesAndIsAudited() {
        assertThat(operator.does("acknowledge", 3, "--note", "order 17").output())
                .contains("2: peer-unreachable", "3: not-reporting");
        assertThat(operator.does("acknowledge", "--all").output()).contains("Nothing was left");
        assertThat(operator.attempts("alarms").output()).contains(": order 17");
        assertThat(operator.does("audit").output()).containsOnlyOnce("acknowledged alarm");
        operator.does("audit", "--verify");
    }

    @Test
    void samplesReadBackAsACaptureAndOverwriteNothing() throws IOException {
        Path file = folder.resolve("attack.pcapng");
        operator.does("samples", 1, file);

        try (CaptureReader reader = CaptureReader.open(file)) {
            CapturedFrame frame = reader.next();
            assertThat(frame.bytes()).isEqualTo(FRAME);
            assertThat(Instant.EPOCH.plusNanos(frame.epochNanos())).isEqualTo(NIGHT);
            assertThat(reader.next()).isNull();
        }
        assertThat(operator.attempts("samples", 1, file).errors()).contains("in the way");
    }

    @Test
    void reportHasWhatIsUnprotectedAndNothingToRunOrFetch() throws IOException {
        Path file = folder.resolve("report.html");
        operator.does("report", file, "--since", "2026-03-02");

        assertThat(Files.readString(file))
                .contains(
                        "bypassed by ptp",
                        "stage is permissive",
                        "it has never reported",
                        "AES-256-GCM",
                        "1 min 30 s",
                        "&lt;script&gt;",
                        "stream-attacked",
                        "invited relay",
                        "the hash chain is whole",
                        "NOT serving")
                .containsPattern("ML-DSA-65 \\w{64}</td><td>\\d")
                .doesNotContain("<script", "src=", "http:", "https:", "age unknown");
    }

    @Test
    void historyIsBoundedByAgeAndByCepButKeepsWhatStands() {
        List<AlarmRecord> flapping = LongStream.range(10, 10_015)
                .mapToObj(id -> alarm(id, "relay", "port-down", NIGHT).clearedAt(NIGHT.plusSeconds(1)))
                .toList();
        store(new HistoryBatch(flapping, List.of(), List.of(), List.of()));
        try (Database database = operator.open()) {
            History history = database.history();
            history.prune(NIGHT);
            assertThat(history.alarms().latest(HistoryQuery.ALL, 20_000)).hasSize(10_003);
            assertThat(history.alarms().samples(1)).hasSize(1);

            history.prune(NIGHT.plus(History.MAX_AGE).plus(Duration.ofDays(2)));
            assertThat(history.alarms().latest(HistoryQuery.ALL, 20_000))
                    .extracting(AlarmRecord::id)
                    .containsExactly(3L, 2L);
            assertThat(history.alarms().samples(1)).isEmpty();
            assertThat(history.counts(HistoryQuery.ALL)).isEmpty();
            assertThat(history.alarms().lastId()).isEqualTo(10_014);
        }
    }

    private List<Long> ids(String... options) throws IOException {
        String json = operator.does(Stream.concat(Stream.of("history", "--json"), Stream.of(options))
                        .toArray())
                .output();
        return new ObjectMapper()
                .readTree(json)
                .path("alarms")
                .valueStream()
                .map(alarm -> alarm.path("id").asLong())
                .toList();
    }

    private void store(HistoryBatch batch) {
        try (Database database = operator.open()) {
            database.history().store(batch, new History.Mark(NIGHT, true));
        }
    }

    private static AlarmRecord alarm(long id, String cep, String kind, Instant raised) {
        return new AlarmRecord(id, new AlarmKey("default", cep, kind, ""), "detail", raised);
    }

    private static DropCount drops(String reason, long frames) {
        return new DropCount(NIGHT.truncatedTo(ChronoUnit.HOURS), "default", "breaker", reason, frames, 0);
    }
}
