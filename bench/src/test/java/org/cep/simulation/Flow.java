package org.cep.simulation;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.cep.core.directory.Directory;
import org.cep.core.directory.StreamAddress;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.BigEndian;
import org.jspecify.annotations.Nullable;

/**
 * One kind of frame that a device keeps sending. Each frame bears a mark and a serial, by which the oracle knows it.
 *
 * @param target the one bay that unicast is for
 * @param trailer how many bytes follow a stream's APDU
 */
record Flow(int number, Bay source, @Nullable Bay target, int etherType, boolean tagged, int trailer) {
    /** The rules of every CEP drop this EtherType, and let PTP bypass. */
    static final int BANNED = 0x9000;

    static final int UNMARKED = -1;
    private static final long MARK = 0x53_49_4D_21_6D_61_72_6BL;
    private static final int MARK_WITHIN = 200;

    static int serialIn(byte[] bytes, int length) {
        for (int at = Frame.HEADER; at < MARK_WITHIN && at + 12 <= length; at++) {
            if (BigEndian.i64(bytes, at) == MARK) {
                return BigEndian.i32(bytes, at + 8);
            }
        }
        return UNMARKED;
    }

    boolean isStream() {
        return etherType == EtherType.GOOSE || etherType == EtherType.SV;
    }

    boolean isBypassed() {
        return etherType == EtherType.PTP;
    }

    StreamAddress address() {
        return new StreamAddress(etherType, destination(), number);
    }

    String reference() {
        return "flow" + number;
    }

    boolean isFor(Bay bay) {
        return etherType != BANNED && !bay.equals(source) && (target == null || target.equals(bay));
    }

    Optional<StreamPolicy> policyIn(Directory directory) {
        return directory.streams().stream()
                .filter(stream -> stream.address().appId() == number)
                .findFirst();
    }

    boolean reaches(Bay bay, Directory directory) {
        return directory.streams().isEmpty()
                || policyIn(directory)
                        .map(stream -> stream.subscribers().contains(bay.name))
                        .orElse(true);
    }

    byte[] frame(MacAddress from, int serial, int length) {
        ByteBuffer out = ByteBuffer.allocate(length);
        BigEndian.put48(out.array(), 0, destination().bits());
        BigEndian.put48(out.array(), 6, from.bits());
        out.position(Frame.ADDRESSES);
        if (tagged) {
            out.putShort((short) EtherType.VLAN).putShort((short) (0x8000 | number));
        }
        out.putShort((short) etherType);
        if (isStream()) {
            putStreamHeader(out);
        } else {
            out.putShort((short) 2); // a PTP Sync, if the EtherType says so
        }
        out.putLong(MARK).putInt(serial);
        while (out.remaining() >= Integer.BYTES) {
            out.putInt(serial * 31 + out.position());
        }
        return out.array();
    }

    private void putStreamHeader(ByteBuffer out) {
        int length = out.remaining() - trailer;
        out.putShort((short) number).putShort((short) length).putInt(0);
        for (int tag : etherType == EtherType.GOOSE ? new int[] {0x61} : new int[] {0x60, 0xA2, 0x30}) {
            out.put((byte) tag).put((byte) 0x82);
            out.putShort((short) (out.remaining() - trailer - 2));
        }
        byte[] name = reference().getBytes(StandardCharsets.US_ASCII);
        out.put((byte) 0x80).put((byte) name.length).put(name);
    }

    private MacAddress destination() {
        return target != null ? target.device : new MacAddress(0x010C_CD01_0000L + number);
    }

    @Override
    public String toString() {
        return reference() + " (" + Integer.toHexString(etherType) + (target == null ? "" : " to " + target) + ")";
    }
}
