package org.cep.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.FrameCipher;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SimulationTest {
    private static final int SEEDS = 60;
    private static final int MAX_SEEDS = 500;
    private static final List<String> RARER_SITUATIONS = List.of(
            "control messages singled out",
            "encrypted frames kept to their subscribers",
            "forgeries that only the subscriber's tag stopped",
            "imitations of a listed stream",
            "stale frames dropped",
            Losses.BY_THE_BUS);

    @Test
    void everyPromiseHoldsUnderManySeeds() {
        Map<String, Long> totals = new TreeMap<>();
        for (int seed = 0;
                seed < SEEDS || (seed < MAX_SEEDS && !totals.keySet().containsAll(RARER_SITUATIONS));
                seed++) {
            run(seed, StandIns.TABLE).forEach((what, times) -> totals.merge(what, times, Long::sum));
        }
        assertThat(totals.keySet()).as("the rarer situations came up").containsAll(RARER_SITUATIONS);
        assertThat(Simulate.excusedShare(totals))
                .as("excuses are the exception")
                .isLessThan(0.06);
    }

    @Test
    void thePromisesHoldWithTheRealAlgorithms() {
        // Every frame algorithm. The slowest KEMs and identities would take most of a minute, and add no path.
        Algorithms all = Algorithms.standard();
        Algorithms real = new Algorithms(
                all.frames(), all.kems().subList(0, 1), all.signatures().subList(0, 1));

        assertThat(run(2, real)).containsKey(Losses.DELIVERED);
    }

    @Test
    void aSeedGivesTheSameTraceAgainAndInAnotherJvm(@TempDir Path folder) throws Exception {
        String traces = Traces.ofEachKind();
        assertThat(traces)
                .contains("FAULT", "POLICY", "STAGE", "delivers frame")
                .isEqualTo(Traces.ofEachKind());

        Path output = folder.resolve("traces");
        Process other = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--enable-native-access=ALL-UNNAMED",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Traces.class.getName(),
                        output.toString())
                .redirectErrorStream(true)
                .start();
        String complaints = new String(other.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(other.waitFor()).as(complaints).isZero();
        assertThat(Files.readString(output)).isEqualTo(traces);
    }

    @Test
    void tracingDoesNotChangeTheRun() {
        assertThat(Scenario.run(2, StandIns.TABLE, _ -> {})).isEqualTo(run(2, StandIns.TABLE));
    }

    @Test
    void aCipherThatAcceptsAnyTagIsCaughtAndTheSeedIsNamed() {
        FrameAlgorithm honest = StandIns.TABLE.frames().getFirst();
        Algorithms broken = new Algorithms(
                List.of(new FrameAlgorithm(
                        "accepts-any-tag",
                        false,
                        honest.frameLimit(),
                        key -> new AcceptsAnyTag(honest.ciphers().apply(key)),
                        null)),
                StandIns.TABLE.kems(),
                StandIns.TABLE.signatures());
        ByteArrayOutputStream out = new ByteArrayOutputStream();

        assertThat(Simulate.run(List.of("0", "4"), broken, new PrintStream(out, true, StandardCharsets.UTF_8)))
                .isEqualTo(1);
        assertThat(out.toString(StandardCharsets.UTF_8))
                .containsPattern("seed (\\d) FAILED .* (false or altered frame|insider).*\n.*simulate \\1 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"5", "1 0", "-1 5", "one 2", "1 2 3"})
    void wrongArgumentsGetTheUsage(String arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();

        assertThat(Simulate.run(
                        List.of(arguments.split(" ", -1)),
                        StandIns.TABLE,
                        new PrintStream(out, true, StandardCharsets.UTF_8)))
                .isEqualTo(2);
        assertThat(out.toString(StandardCharsets.UTF_8)).startsWith("usage:");
    }

    private static Map<String, Long> run(int seed, Algorithms algorithms) {
        try {
            return Scenario.run(seed, algorithms, null);
        } catch (AssertionError | RuntimeException broken) {
            throw new AssertionError(
                    "seed " + seed + " failed; ./run simulate " + seed + " 1 replays it with stand-ins", broken);
        }
    }

    private record AcceptsAnyTag(FrameCipher honest) implements FrameCipher {
        @Override
        public void erase() {
            honest.erase();
        }

        @Override
        public void seal(byte[] nonce, byte[] in, int headerLength, int bodyLength, byte[] out, int outOffset) {
            honest.seal(nonce, in, headerLength, bodyLength, out, outOffset);
        }

        @Override
        public boolean open(byte[] nonce, byte[] in, int headerLength, int bodyLength, byte[] out, int outOffset) {
            System.arraycopy(in, headerLength, out, outOffset, bodyLength);
            return true;
        }
    }

    /** Also a program, which writes its traces to the file that it is given. */
    static final class Traces {
        private Traces() {}

        public static void main(String[] arguments) throws IOException {
            Files.writeString(Path.of(arguments[0]), ofEachKind());
        }

        static String ofEachKind() {
            StringJoiner trace = new StringJoiner("\n");
            for (int seed = 1; seed < 3 || !Stream.of("POLICY", "STAGE").allMatch(trace.toString()::contains); seed++) {
                Scenario.run(seed, StandIns.TABLE, trace::add);
            }
            return trace.toString();
        }
    }
}
