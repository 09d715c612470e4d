package org.cep.core.frame;

import static org.cep.core.frame.Frame.ABSENT;
import static org.cep.core.wire.BigEndian.u16;

/**
 * A reusable view of what identifies a GOOSE or SV stream.
 *
 * <pre>
 * | APPID (2) | Length (2) | Reserved1 (2) | Reserved2 (2) | APDU, up to Length
 * </pre>
 */
public final class StreamHeader {
    private static final int SIZE = 8;

    private final NameCursor names = new NameCursor();
    private byte[] bytes = new byte[0];
    private int start = ABSENT;
    private int nameOffset = ABSENT;
    private int nameLength;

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
        boolean named = names.start(frame).nextDeclared();
        nameOffset = named ? names.offset() : ABSENT;
        nameLength = named ? names.length() : 0;
        return this;
    }

    /** The APPID, or {@code ABSENT} if the frame has no GOOSE or SV header. */
    public int appId() {
        return start == ABSENT ? ABSENT : u16(bytes, start);
    }

    public boolean simulated() {
        return start != ABSENT && (bytes[start + 4] & 0x80) != 0;
    }

    /** Where the first gocbRef or svID starts, or {@code ABSENT}. A {@link NameCursor} finds the others. */
    public int nameOffset() {
        return nameOffset;
    }

    public int nameLength() {
        return nameLength;
    }
}
