package org.cep.bench.soak;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.cep.bench.devices.Goose;
import org.cep.bench.devices.SampledValues;
import org.cep.bench.devices.StreamAddress;
import org.cep.core.frame.Frame;
import org.cep.core.frame.FrameSink;
import org.cep.core.frame.MacAddress;

/**
 * A GOOSE or SV stream whose frames carry their number, their time of sending and a check on both. So a subscriber can
 * verify every byte of a frame without anything being kept for it.
 */
final class NumberedStream {
    static final long ALTERED = -1;

    /** A word is spelt in letters, which are valid both in a goID and as sample values. */
    private static final int WORD = 16;

    private static final int STAMP = 3 * WORD;

    private final byte[] template;
    private final byte[] outgoing;
    private final int stampAt;
    private volatile long sent;

    private NumberedStream(byte[] template, int stampAt) {
        this.template = template;
        this.stampAt = stampAt;
        outgoing = template.clone();
    }

    static NumberedStream goose(int index, MacAddress source) {
        String blank = "?".repeat(STAMP);
        var block = new Goose.ControlBlock(
                address(0x010C_CD01_0000L, index, source),
                "IED%x_%d/LLN0$GO$gcb".formatted(source.bits(), index),
                "LLN0$Trip",
                blank,
                1);
        byte[] frame = new Goose(block, 2000, Instant.EPOCH, 1, 0, List.of(false)).encode();
        return new NumberedStream(frame, new String(frame, StandardCharsets.ISO_8859_1).indexOf(blank));
    }

    static NumberedStream samples(int index, MacAddress source) {
        var channels = Collections.nCopies(8, new SampledValues.Channel(0, SampledValues.Channel.GOOD));
        var sample = new SampledValues.Sample("MU%x_%d".formatted(source.bits(), index), 0, 1, 1, channels);
        byte[] frame = new SampledValues(address(0x010C_CD04_0000L, index, source), List.of(sample)).encode();
        return new NumberedStream(frame, frame.length - STAMP);
    }

    private static StreamAddress address(long range, int index, MacAddress source) {
        return new StreamAddress(new MacAddress(range + index), source, StreamAddress.PRIORITY_TAG, index + 1);
    }

    /** One thread calls this. A frame that the port refuses counts as sent, and so as lost. */
    void sendNext(FrameSink port) {
        long number = sent + 1;
        long nanos = System.nanoTime();
        spell(0, number);
        spell(1, nanos);
        spell(2, check(number, nanos));
        sent = number;
        port.send(outgoing, outgoing.length);
    }

    /** The number of the latest frame, counted from 1. */
    long sent() {
        return sent;
    }

    boolean addresses(byte[] frame) {
        return Arrays.equals(frame, 0, Frame.ADDRESSES, template, 0, Frame.ADDRESSES);
    }

    /** Returns the frame's number, or {@link #ALTERED}. */
    long numberOf(byte[] frame, int length) {
        int end = stampAt + STAMP;
        boolean intact = length == template.length
                && Arrays.equals(frame, 0, stampAt, template, 0, stampAt)
                && Arrays.equals(frame, end, length, template, end, length)
                && word(frame, 2) == check(word(frame, 0), word(frame, 1));
        return intact ? word(frame, 0) : ALTERED;
    }

    long sentNanos(byte[] frame) {
        return word(frame, 1);
    }

    private static long check(long number, long nanos) {
        return number * 0x9E37_79B9_7F4A_7C15L + nanos;
    }

    private void spell(int index, long value) {
        for (int i = 0; i < WORD; i++) {
            outgoing[stampAt + index * WORD + i] = (byte) ('a' + ((value >>> (4 * i)) & 0xF));
        }
    }

    private long word(byte[] frame, int index) {
        long value = 0;
        for (int i = 0; i < WORD; i++) {
            value += (long) (frame[stampAt + index * WORD + i] - 'a') << (4 * i);
        }
        return value;
    }
}
