package org.cep.core.control;

import java.util.List;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Problem;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/**
 * What has happened in one run of a CEP's process, for the authority's history. Times are by the CEP's clock, which
 * means nothing elsewhere but as a distance from {@code nowNanos}.
 *
 * @param run drawn afresh at each start
 * @param ended the latest alarms that have cleared, in that order
 * @param samples the latest frames kept from attacks
 */
public record Journal(long run, long startedNanos, long nowNanos, List<Ended> ended, List<Sample> samples) {
    public static final int MAX_ENDED = 256;
    public static final int MAX_SAMPLES = 64;
    public static final int MAX_SAMPLE_BYTES = 1600;

    public static final Journal NONE = new Journal(0, 0, 0, List.of(), List.of());

    /** An alarm that is over. A run numbers these from 1. */
    public record Ended(long number, Episode episode, long clearedNanos) {}

    /**
     * A frame that claimed to be of a stream, and was refused. A run numbers these from 1.
     *
     * @param frame its first bytes, of {@code length} in all
     */
    public record Sample(long number, String stream, String reason, long seenNanos, int length, Bytes frame) {}

    /** Whether it has nothing to hand over. */
    public boolean isEmpty() {
        return ended.isEmpty() && samples.isEmpty();
    }

    /** Without what an earlier journal of the same run had. */
    public Journal since(Journal earlier) {
        long lastEnded = earlier.ended.isEmpty() ? 0 : earlier.ended.getLast().number;
        long lastSample = earlier.samples.isEmpty() ? 0 : earlier.samples.getLast().number;
        return new Journal(
                run,
                startedNanos,
                nowNanos,
                ended.stream().filter(one -> one.number > lastEnded).toList(),
                samples.stream().filter(one -> one.number > lastSample).toList());
    }

    static Journal read(WireReader in) {
        return new Journal(
                in.i64(),
                in.i64(),
                in.i64(),
                in.list(MAX_ENDED, item -> new Ended(item.i64(), Episode.read(item), item.i64())),
                in.list(MAX_SAMPLES, Journal::readSample));
    }

    WireWriter write(WireWriter out) {
        return out.i64(run)
                .i64(startedNanos)
                .i64(nowNanos)
                .list(
                        ended,
                        (item, one) -> one.episode.write(item.i64(one.number)).i64(one.clearedNanos))
                .list(
                        samples,
                        (item, one) -> item.i64(one.number)
                                .remark(one.stream)
                                .remark(one.reason)
                                .i64(one.seenNanos)
                                .i32(one.length)
                                .blob(one.frame));
    }

    private static Sample readSample(WireReader in) {
        Sample sample = new Sample(in.i64(), in.text(), in.text(), in.i64(), in.i32(), in.blob());
        if (sample.frame.length() > Math.min(MAX_SAMPLE_BYTES, sample.length)) {
            throw new Problem("a sample is longer than its frame, or than " + MAX_SAMPLE_BYTES + " bytes");
        }
        return sample;
    }
}
