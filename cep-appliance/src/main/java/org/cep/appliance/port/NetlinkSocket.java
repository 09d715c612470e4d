package org.cep.appliance.port;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.cep.core.wire.Problem;
import org.cep.host.linux.Libc;

/** A connection to the kernel's routing netlink, for one thread at a time. Asking allocates nothing. */
final class NetlinkSocket implements AutoCloseable {
    private static final short NLMSG_ERROR = 2;
    private static final int MAX_MESSAGE = 16_384;

    private final int descriptor = Libc.socket(Libc.AF_NETLINK, Libc.SOCK_RAW);
    private final MemorySegment memory = Arena.ofAuto().allocate(MAX_MESSAGE, Long.BYTES);
    // Read as a buffer: compiling a method with many of a segment's accessors takes 17 MB.
    private final ByteBuffer message = memory.asByteBuffer().order(ByteOrder.nativeOrder());

    /** Returns the answer with its header, which lasts until the next call, or throws a {@link Libc.Refusal}. */
    ByteBuffer ask(Netlink request) {
        request.copyTo(message.clear());
        // The kernel has queued its answer by the time that send returns.
        int length = Libc.send(descriptor, memory, message.position()) ? Libc.receive(descriptor, memory) : -1;
        if (length < Netlink.HEADER) {
            throw new Problem("the kernel did not answer over netlink");
        }
        message.limit(length);
        if (message.getShort(4) == NLMSG_ERROR && message.getInt(Netlink.HEADER) != 0) {
            throw new Libc.Refusal("netlink", -message.getInt(Netlink.HEADER));
        }
        return message;
    }

    @Override
    public void close() {
        Libc.close(descriptor);
    }
}
