package org.cep.core.frame;

import static org.cep.core.wire.BigEndian.u16;
import static org.cep.core.wire.BigEndian.u8;

/**
 * Steps through every gocbRef or svID that a lenient subscriber could find in a frame. It allocates nothing.
 *
 * <pre>
 * GOOSE  61 { 80 gocbRef, 81 ... }                    in any order, and any of them more than once
 * SV     60 { 80 noASDU, A2 { 30 { 80 svID, ... } ... } }
 * </pre>
 *
 * Subscribers agree on where the elements of a regular APDU are, so those are walked. On anything else they differ: on
 * lengths that are indefinite, overflow or contradict each other, on tags of several bytes, and on what follows the APDU.
 * There every byte that could be a name's tag is taken for one.
 */
public final class NameCursor {
    /** The standard allows 129 characters. */
    public static final int MAX_NAME = 255;

    private static final int HEADER = 8;
    private static final int NAME = 0x80;
    private static final int LAST_FIELD = 0x8C;
    private static final int ALL_DATA = 0xAB;
    private static final int TAG_NUMBER = 0x1F;
    private static final int[] GOOSE_PATH = {0x61};
    private static final int[] SV_PATH = {0x60, 0xA2, 0x30};

    /** Where the frame ends, and then each element that the walk is in. */
    private final int[] ends = new int[1 + SV_PATH.length];

    private byte[] bytes = new byte[0];
    private int[] path = GOOSE_PATH;
    private int apdu;
    private int statedEnd;
    private int at;
    private int depth;
    private boolean walking;
    private boolean regular;
    private int searchAt;
    private boolean cutAtStatedEnd;
    private int offset;
    private int end;

    public NameCursor start(Frame frame) {
        bytes = frame.bytes();
        path = frame.etherType() == EtherType.GOOSE ? GOOSE_PATH : SV_PATH;
        apdu = frame.payloadOffset() + HEADER;
        at = apdu;
        depth = 0;
        ends[0] = frame.length();
        walking = frame.isStream() && apdu < frame.length();
        statedEnd = walking ? frame.payloadOffset() + u16(bytes, frame.payloadOffset() + 2) : 0;
        regular = true;
        searchAt = frame.length();
        cutAtStatedEnd = false;
        return this;
    }

    /** Moves to the next name that is where the standard puts one. */
    public boolean nextDeclared() {
        while (walking) {
            if (depth > 0 && at == ends[depth]) {
                if (--depth == 0) {
                    endWalk(at <= statedEnd);
                }
            } else if (step()) {
                return true;
            }
        }
        return false;
    }

    /** Moves to the next of the other byte strings that could be taken for a name, once the declared ones are through. */
    public boolean nextPossible() {
        if (cutAtStatedEnd) {
            cutAtStatedEnd = false;
            end = statedEnd;
            return true;
        }
        while (searchAt + 2 < ends[0]) {
            int tag = searchAt++;
            if ((bytes[tag] & TAG_NUMBER) == 0 && bytes[tag + 1] != 0) {
                int length = readLength(tag + 1, ends[0]);
                end = length < 0 || length > ends[0] - offset ? ends[0] : offset + length;
                cutAtStatedEnd = offset < statedEnd && statedEnd < end;
                return true;
            }
        }
        return false;
    }

    public int offset() {
        return offset;
    }

    /** The length of the element. */
    public int length() {
        return end - offset;
    }

    /** The name's length as a C string, since some subscribers stop at a zero byte. It is over {@link #MAX_NAME} if too long. */
    public int textLength() {
        int limit = Math.min(end, offset + MAX_NAME + 1);
        int stop = offset;
        while (stop < limit && bytes[stop] != 0) {
            stop++;
        }
        return stop - offset;
    }

    /** Enters or passes one element. Returns whether it is a name. */
    private boolean step() {
        int tag = u8(bytes, at);
        int length = at + 2 > ends[depth] ? -1 : readLength(at + 1, ends[depth]);
        if (length < 0 || length > ends[depth] - offset || (depth == 0 && tag != path[0])) {
            endWalk(false);
            return false;
        }
        regular &= offset - at <= 2 + Short.BYTES;
        end = offset + length;
        if (depth < path.length && tag == path[depth]) {
            ends[++depth] = end;
            at = offset;
            return false;
        }
        at = end;
        regular &= (tag >= NAME && tag <= LAST_FIELD) || (tag == ALL_DATA && path.length == 1);
        return tag == NAME && depth == path.length;
    }

    private void endWalk(boolean whole) {
        walking = false;
        searchAt = whole && regular ? at : apdu;
    }

    /** Puts {@code offset} behind the length. One that is indefinite or cut short is negative, and one too long wraps. */
    private int readLength(int from, int limit) {
        int first = u8(bytes, from);
        offset = from + 1;
        if (first <= 0x80) {
            return first == 0x80 ? -1 : first;
        }
        int behind = offset + (first & 0x7F);
        int length = 0;
        for (int digit = Math.max(offset, behind - Integer.BYTES); digit < Math.min(behind, limit); digit++) {
            length = length << 8 | u8(bytes, digit);
        }
        offset = Math.min(behind, limit);
        return behind > limit ? -1 : length;
    }
}
