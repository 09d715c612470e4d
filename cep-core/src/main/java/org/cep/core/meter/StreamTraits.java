package org.cep.core.meter;

import java.nio.charset.StandardCharsets;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.cep.core.frame.QuickHash;
import org.cep.core.frame.StreamHeader;
import org.cep.core.table.Lookup;
import org.cep.core.table.StreamRow;
import org.cep.core.wire.BigEndian;
import org.cep.core.wire.Text;
import org.jspecify.annotations.Nullable;

/** What the meters read from a frame. Nothing here allocates but {@link #name}. */
final class StreamTraits {
    static final String SIMULATED = " (simulated)";

    private static final int TIME_ALLOWED_TO_LIVE = 0x81;
    private static final int MAX_NAME = 129;

    private StreamTraits() {}

    /** The frame's stream in the policy. A test set's copy is kept apart, or it would hide the loss of the real one. */
    static @Nullable StreamRow row(Lookup frame) {
        StreamRow row = frame.stream();
        return row != null && row.id() != 0 && !frame.header().simulated() ? row : null;
    }

    /** The id of a stream's meter. */
    static long of(Lookup frame) {
        StreamRow row = row(frame);
        return row != null ? row.id() : frame.flow() ^ (frame.header().simulated() ? -1 : 0);
    }

    /** The id of the meter for wrapped envelopes with this frame's addresses, which is all that they show. */
    static long ofEnvelopes(Frame frame) {
        return ofEnvelopes(frame.destination(), frame.source());
    }

    static long ofEnvelopes(long destination, long source) {
        return QuickHash.mix(QuickHash.mix(1, destination), source);
    }

    /** A GOOSE frame's timeAllowedToLive, which follows its gocbRef; or 0. */
    static int lifetimeMillis(Frame frame, StreamHeader header) {
        byte[] bytes = frame.bytes();
        int at = header.nameOffset() + header.nameLength();
        if (frame.etherType() != EtherType.GOOSE
                || header.nameOffset() == Frame.ABSENT
                || at + 2 > frame.length()
                || BigEndian.u8(bytes, at) != TIME_ALLOWED_TO_LIVE) {
            return 0;
        }
        int digits = BigEndian.u8(bytes, at + 1);
        if (digits > 5 || at + 2 + digits > frame.length()) {
            return 0;
        }
        long millis = 0;
        for (int i = 0; i < digits; i++) {
            millis = millis << 8 | BigEndian.u8(bytes, at + 2 + i);
        }
        return (int) Math.min(millis, Integer.MAX_VALUE);
    }

    /** The gocbRef or svID, or else the destination. */
    static String name(Frame frame, StreamHeader header) {
        String name = header.nameLength() == 0
                ? new MacAddress(frame.destination()).toString()
                : Text.printable(new String(
                        frame.bytes(),
                        header.nameOffset(),
                        Math.min(MAX_NAME, header.nameLength()),
                        StandardCharsets.UTF_8));
        return header.simulated() ? name + SIMULATED : name;
    }
}
