package org.cep.bench.speed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.cep.bench.devices.Goose;
import org.cep.bench.devices.SampledValues;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Problem;
import org.junit.jupiter.api.Test;

class CountingTest {
    private static final MacAddress SOURCE = new MacAddress(0x0200_0000_0001L);

    @Test
    void lossRunsAreCountedWithinEachStreamAndAtItsEnd() {
        Arrivals arrivals = new Arrivals(2);
        LongStream.of(2, 3, 7, 8, 9).forEach(tick -> arrivals.add(0, tick));
        LongStream.range(0, 10).forEach(tick -> arrivals.add(1, tick));
        assertThat(arrivals.inOrder()).isEqualTo(15);
        assertThat(arrivals.longestLossRun(10)).isEqualTo(3);
        assertThat(arrivals.longestLossRun(15)).isEqualTo(5);
    }

    @Test
    void repeatedOrOvertakenFrameMakesUpForNoLoss() {
        Arrivals arrivals = new Arrivals(1);
        LongStream.of(0, 0, 2, 1).forEach(tick -> arrivals.add(0, tick));
        assertThat(arrivals.inOrder()).isEqualTo(2);
        assertThat(arrivals.outOfOrder()).isEqualTo(2);
    }

    @Test
    void searchFindsEveryCapacityUpToItsEnd() {
        for (int most : List.of(1, 5, 128)) {
            IntStream.rangeClosed(0, 130)
                    .forEach(capacity -> assertThat(Streams.highest(most, count -> count <= capacity))
                            .isEqualTo(Math.min(most, capacity)));
        }
    }

    @Test
    void stampsLeaveFramesWellFormedAndSurviveAStrippedTag() {
        long stamp = 0x0102_0304_0506_0708L;
        ProbeFrame goose = ProbeFrame.goose(SOURCE, 0x1FE);
        ProbeFrame samples = ProbeFrame.samples(SOURCE, 3, 8);
        assertThat(Goose.decode(goose.with(stamp), goose.with(stamp).length)
                        .orElseThrow()
                        .changed()
                        .getEpochSecond())
                .isEqualTo(stamp >> 32);
        assertThat(SampledValues.decode(samples.with(stamp), samples.with(stamp).length))
                .isPresent();
        for (ProbeFrame stream : List.of(goose, samples)) {
            byte[] tagged = stream.with(stamp);
            byte[] bare = ByteBuffer.allocate(tagged.length - 4)
                    .put(tagged, 0, 12)
                    .put(tagged, 16, tagged.length - 16)
                    .array();
            assertThat(stream.stampOf(new Frame().wrap(bare, bare.length))).isEqualTo(stamp);
            assertThat(ProbeFrame.samples(SOURCE, 4, 8).stampOf(new Frame().wrap(bare, bare.length)))
                    .isNegative();
        }
    }

    @Test
    void mirrorAnswersRequestsAndNeverAnswers() {
        for (Supplier<Echo> kind : List.<Supplier<Echo>>of(() -> new Echo.OfGoose(SOURCE), Echo.OfUdp::new)) {
            Echo near = kind.get();
            byte[] request = near.request(7);
            byte[] answer = kind.get().reflect(request, request.length);
            assertThat(near.answers(7, answer, answer.length)).isTrue();
            assertThat(near.answers(8, answer, answer.length)).isFalse();
            assertThat(near.answers(7, request, request.length)).isFalse();
            assertThat(kind.get().reflect(answer, answer.length)).isNull();
        }
    }

    @Test
    void safepointLogGivesReachingApartFromWork() {
        String line =
                "[3.1s][info][safepoint] Safepoint \"ZMarkStartYoung\", Time since last: 9 ns, Reaching safepoint: 4100 ns,"
                        + " At safepoint: 52000 ns, Leaving safepoint: 900 ns, Total: 57000 ns, Threads: 1 runnable, 14 total\n";
        assertThat(Safepoint.parse(line + line.substring(0, 60)))
                .containsExactly(new Safepoint("ZMarkStartYoung", 4100, 52000, 57000));
        assertThatThrownBy(() -> Safepoint.parse(line.replace(" ns", " us"))).isInstanceOf(Problem.class);
    }

    @Test
    void thereAreAHundredRules() {
        assertThat(RuleBenchmark.hundredRules().list()).hasSize(100);
    }
}
