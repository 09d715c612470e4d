package org.cep.core.bypass;

import java.net.InetAddress;
import java.util.HexFormat;
import java.util.List;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;

/** What a rule asks of a frame. A test of something that the frame lacks is false, and so its negation is true. */
public sealed interface Match {
    Match EVERYTHING = new All(List.of());

    static Match all(Match... parts) {
        return new All(List.of(parts));
    }

    static Match any(Match... parts) {
        return new Any(List.of(parts));
    }

    static Match is(Field field, int value) {
        return new Range(field, value, value);
    }

    /** Which of a frame's two addresses is meant. */
    enum End {
        SOURCE,
        DESTINATION
    }

    record All(List<Match> parts) implements Match {
        public All {
            parts = List.copyOf(parts);
        }
    }

    record Any(List<Match> parts) implements Match {
        public Any {
            parts = List.copyOf(parts);
        }
    }

    record Not(Match part) implements Match {}

    /** Both bounds are included. */
    record Range(Field field, int low, int high) implements Match {
        public Range {
            require(0 <= low && low <= high, "a range runs upwards from zero or more");
        }
    }

    /** The address equals this one in the bits that the mask has set. */
    record Mac(End end, MacAddress address, MacAddress mask) implements Match {
        public static final MacAddress EXACT = new MacAddress(0xFFFF_FFFF_FFFFL);
    }

    /** The first {@code length} bits of the packet's address are those of {@code network}. */
    record Prefix(End end, InetAddress network, int length) implements Match {
        public Prefix {
            require(0 <= length && length <= network.getAddress().length * 8, "a prefix fits its address");
        }
    }

    /** The gocbRef (with GOOSE's EtherType) or first svID (with SV's) is this ASCII text, or starts with it. */
    record StreamName(int etherType, String text, boolean prefix) implements Match {
        public StreamName {
            require(text.chars().allMatch(c -> c < 0x80), "a stream's name is ASCII");
        }
    }

    /** The bytes are there, and equal {@code value} in the bits that {@code mask} has set. Both are in hexadecimal. */
    record Bytes(OffsetBase anchor, int offset, String value, String mask) implements Match {
        public Bytes {
            int size = HexFormat.of().parseHex(value).length;
            require(size > 0 && HexFormat.of().parseHex(mask).length == size, "a mask is as long as its value");
            require(0 <= offset && offset < Frame.MAX_LENGTH, "an offset lies within the longest frame");
        }

        public Bytes(OffsetBase anchor, int offset, String value) {
            this(anchor, offset, value, "f".repeat(value.length()));
        }
    }

    private static void require(boolean holds, String invariant) {
        if (!holds) {
            throw new IllegalArgumentException(invariant);
        }
    }
}
