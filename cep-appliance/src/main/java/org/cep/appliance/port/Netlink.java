package org.cep.appliance.port;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;
import org.cep.host.linux.Libc;

/**
 * One request to the kernel's routing netlink, built field by field.
 *
 * <pre>
 * | length (4) | type (2) | flags (2) | sequence (4) | port (4) | fields | attributes: length (2), type (2), value, padding |
 * </pre>
 */
final class Netlink {
    static final int HEADER = 16;

    /** A request that changes something is answered only with this. */
    static final int NLM_F_ACK = 0x4;

    static final int NLM_F_REPLACE = 0x100;
    static final int NLM_F_EXCL = 0x200;
    static final int NLM_F_CREATE = 0x400;

    private static final int NLM_F_REQUEST = 0x1;
    private static final int MAX_REQUEST = 256;

    private final ByteBuffer request = ByteBuffer.allocate(MAX_REQUEST).order(ByteOrder.nativeOrder());

    Netlink(int type, int flags) {
        request.putInt(0)
                .putShort((short) type)
                .putShort((short) (flags | NLM_F_REQUEST))
                .putLong(0);
    }

    Netlink u8(int value) {
        request.put((byte) value);
        return this;
    }

    Netlink u16(int value) {
        request.putShort((short) value);
        return this;
    }

    Netlink u32(long... values) {
        for (long value : values) {
            request.putInt((int) value);
        }
        return this;
    }

    Netlink attribute(int type, Consumer<Netlink> value) {
        int start = request.position();
        value.accept(u16(0).u16(type));
        request.putShort(start, (short) (request.position() - start));
        request.position((request.position() + 3) & ~3);
        return this;
    }

    Netlink attribute(int type, String text) {
        return attribute(
                type, _ -> request.put(text.getBytes(StandardCharsets.UTF_8)).put((byte) 0));
    }

    /** Sends it over a connection of its own, or throws a {@link Libc.Refusal}. */
    void send() {
        try (NetlinkSocket kernel = new NetlinkSocket()) {
            kernel.ask(this);
        }
    }

    void copyTo(ByteBuffer message) {
        message.put(request.putInt(0, request.position()).array(), 0, request.position());
    }
}
