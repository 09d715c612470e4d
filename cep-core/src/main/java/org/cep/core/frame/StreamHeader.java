package org.cep.core.frame;

import static org.cep.core.frame.Frame.ABSENT;
import static org.cep.core.wire.BigEndian.u16;
import static org.cep.core.wire.BigEndian.u8;

/**
 * A reusable view of what identifies a GOOSE or SV stream.
 *
 * <pre>
 * | APPID (2) | Length (2) | Reserved1 (2) | Reserved2 (2) | APDU, up to Length
 * GOOSE  61 { 80 gocbRef ...
 * SV     60 { 80 noASDU, [81 security], A2 { 30 { 80 svID ...
 * </pre>
 */
public final class StreamHeader {
    private static final int SIZE = 8;

    private byte[] bytes = new byte[0];
    private int start = ABSENT;
    private int nameOffset = ABSENT;

    // The element that the last step entered.
    private int at;
    private int end;

    /** Where the Length field says that the APDU ends, or {@code ABSENT} if the frame cannot hold that. */
    public static int apduEnd(Frame frame) {
        int header = frame.payloadOffset();
        if (!frame.isStream() || header + SIZE > frame.length()) {
            return ABSENT;
        }
        int length = u16(frame.bytes(), header + 2);
        return length >= SIZE && header + length <= frame.length() ? header + length : ABSENT;
    }

    public StreamHeader wrap(Frame frame) {
        bytes = frame.bytes();
        boolean present = frame.isStream() && frame.payloadOffset() + SIZE <= frame.length();
        start = present ? frame.payloadOffset() : ABSENT;
        at = start + SIZE;
        end = frame.length();
        boolean named = present
                && (frame.etherType() == EtherType.GOOSE
                        ? enter(0x61) && enter(0x80)
                        : enter(0x60) && enter(0xA2) && enter(0x30) && enter(0x80));
        nameOffset = named ? at : ABSENT;
        return this;
    }

    /** The APPID, or {@code ABSENT} if the frame has no GOOSE or SV header. */
    public int appId() {
        return start == ABSENT ? ABSENT : u16(bytes, start);
    }

    public boolean simulated() {
        return start != ABSENT && (bytes[start + 4] & 0x80) != 0;
    }

    /** Where the gocbRef or the first svID starts, or {@code ABSENT}. */
    public int nameOffset() {
        return nameOffset;
    }

    public int nameLength() {
        return nameOffset == ABSENT ? 0 : end - nameOffset;
    }

    /** Steps into the first of the next three BER elements that has this tag. */
    private boolean enter(int tag) {
        for (int skipped = 0; skipped < 3 && at + 2 <= end; skipped++) {
            int found = u8(bytes, at);
            int length = u8(bytes, at + 1);
            at += 2;
            if (length >= 0x80) {
                int digits = length & 0x7F;
                if (digits == 0 || digits > 4 || at + digits > end) {
                    return false;
                }
                for (length = 0; digits > 0; digits--) {
                    length = length << 8 | u8(bytes, at++);
                }
            }
            if (length < 0 || length > end - at) {
                return false;
            }
            if (found == tag) {
                end = at + length;
                return true;
            }
            at += length;
        }
        return false;
    }
}
