package org.cep.host.net;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.io.File;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Objects;
import org.cep.host.linux.Libc;

/**
 * Keeps control connections to packets of 1,500 bytes. A CEP raises its bus port's MTU for PRP, and two such hosts would
 * agree on segments that a switch or a RedBox between them drops in silence.
 */
final class SegmentSize {
    /** Leaves room for the headers of TCP and IPv6. */
    static final int BYTES = 1440;

    private static final int AF_UNIX = 1;
    private static final int SOL_SOCKET = 1;
    private static final int SO_ACCEPTCONN = 30;
    private static final int IPPROTO_TCP = 6;
    private static final int TCP_MAXSEG = 2;
    private static final int ADDRESS_BYTES = 128;
    private static final int PORT_OFFSET = 2;

    private SegmentSize() {}

    /**
     * Limits both directions of whatever this process accepts on a port. Java offers neither the option nor a socket's
     * descriptor, so the listener is found among the open files.
     */
    static void limit(int port) {
        try (Arena arena = Arena.ofConfined()) {
            for (String name : Objects.requireNonNull(new File("/proc/self/fd").list(), "/proc is not mounted")) {
                int descriptor = Integer.parseInt(name);
                if (listensOn(descriptor, port, arena)) {
                    Libc.call(
                            "setsockopt",
                            descriptor,
                            IPPROTO_TCP,
                            TCP_MAXSEG,
                            arena.allocateFrom(JAVA_INT, BYTES),
                            Integer.BYTES);
                }
            }
        }
    }

    private static boolean listensOn(int descriptor, int port, Arena arena) {
        MemorySegment listening = arena.allocate(JAVA_INT);
        MemorySegment address = arena.allocate(ADDRESS_BYTES, Long.BYTES);
        try {
            Libc.call(
                    "getsockopt",
                    descriptor,
                    SOL_SOCKET,
                    SO_ACCEPTCONN,
                    listening,
                    arena.allocateFrom(JAVA_INT, Integer.BYTES));
            Libc.call("getsockname", descriptor, address, arena.allocateFrom(JAVA_INT, ADDRESS_BYTES));
        } catch (Libc.Refusal noSocket) {
            return false;
        }
        return listening.get(JAVA_INT, 0) != 0
                && address.get(JAVA_SHORT, 0) != AF_UNIX
                && Short.toUnsignedInt(address.get(JAVA_SHORT.withOrder(ByteOrder.BIG_ENDIAN), PORT_OFFSET)) == port;
    }
}
