package org.cep.fuzz;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.cep.core.wire.BigEndian;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.WireWriter;

/** A part of a fuzzer's input: a byte that says what to do, a 16-bit length, and the bytes to do it with. */
record Step(int kind, Bytes bytes) {
    private static final int MAX_STEPS = 40;

    static Step of(int kind, byte[] bytes) {
        return new Step(kind, Bytes.of(bytes));
    }

    /** Any bytes are a list of steps. */
    static List<Step> split(byte[] input) {
        List<Step> steps = new ArrayList<>();
        for (int at = 0; at + 3 <= input.length && steps.size() < MAX_STEPS; ) {
            int end = Math.min(input.length, at + 3 + BigEndian.u16(input, at + 1));
            steps.add(of(BigEndian.u8(input, at), Arrays.copyOfRange(input, at + 3, end)));
            at = end;
        }
        return steps;
    }

    static byte[] join(List<Step> steps) {
        WireWriter out = new WireWriter();
        steps.forEach(step -> out.u8(step.kind)
                .u8(step.bytes.length() >> 8)
                .u8(step.bytes.length())
                .fixed(step.bytes.array()));
        return out.toArray();
    }

    /** An input whose first byte chooses among a target's parsers. */
    static byte[] chosen(int choice, byte[] rest) {
        return new WireWriter().u8(choice).fixed(rest).toArray();
    }

    /** The input after its first byte. */
    static byte[] rest(byte[] input) {
        return Arrays.copyOfRange(input, 1, input.length);
    }
}
