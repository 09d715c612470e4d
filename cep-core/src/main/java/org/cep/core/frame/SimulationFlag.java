package org.cep.core.frame;

import static org.cep.core.wire.BigEndian.u16;
import static org.cep.core.wire.BigEndian.u8;

/**
 * The two places where a test set says that a frame is simulated. Edition 1 has only the field in a GOOSE PDU; edition 2
 * repeats it in bit 15 of Reserved1, and a relay may read either.
 *
 * <pre>
 * | APPID | Length | Reserved1 | Reserved2 | 61 { 80 gocbRef, ... 86 sqNum, 87 simulation, ... }
 * </pre>
 */
public final class SimulationFlag {
    private static final int RESERVED1 = 4;
    private static final int HEADER = 8;
    private static final int GOOSE_PDU = 0x61;
    private static final int SIMULATION = 0x87;

    /** The PDU's own tag, and its first eight fields. */
    private static final int MAX_STEPS = 9;

    private SimulationFlag() {}

    /** Whether this is GOOSE whose PDU has the flag. A length of more than two bytes ends the search. */
    public static boolean isInPdu(Frame frame) {
        byte[] bytes = frame.bytes();
        int at = frame.payloadOffset() + HEADER;
        if (frame.etherType() != EtherType.GOOSE) {
            return false;
        }
        for (int step = 0; step < MAX_STEPS && at + 3 <= frame.length(); step++) {
            int tag = u8(bytes, at);
            int first = u8(bytes, at + 1);
            int digits = first < 0x80 ? 0 : first - 0x80;
            int value = at + 2 + digits;
            if (first == 0x80 || digits > 2 || value >= frame.length() || (step == 0 && tag != GOOSE_PDU)) {
                return false;
            }
            int length = digits == 0 ? first : digits == 1 ? u8(bytes, at + 2) : u16(bytes, at + 2);
            if (tag == SIMULATION) {
                return length == 1 && bytes[value] != 0;
            }
            at = step == 0 ? value : value + length;
        }
        return false;
    }

    /** Sets the bit in a frame that has a GOOSE or SV header. */
    public static void setInHeader(Frame frame) {
        frame.bytes()[frame.payloadOffset() + RESERVED1] |= (byte) 0x80;
    }
}
