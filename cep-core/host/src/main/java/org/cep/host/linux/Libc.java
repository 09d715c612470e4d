package org.cep.host.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.ref.Reference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.cep.core.wire.Problem;

/**
 * The C library. On x86-64 and arm64 Linux passes integers and pointers in the same registers and ignores spare ones,
 * so two call shapes serve every function: one that keeps errno, and one for the data threads that allocates nothing.
 */
public final class Libc {
    public static final int EPERM = 1;
    public static final int ENODEV = 19;

    public static final int AF_INET = 2;
    public static final int AF_NETLINK = 16;
    public static final int AF_PACKET = 17;
    public static final int SOCK_STREAM = 1;
    public static final int SOCK_DGRAM = 2;
    public static final int SOCK_RAW = 3;
    public static final int CLOEXEC = 0x80000;
    public static final int MSG_DONTWAIT = 0x40;

    private static final int MAX_ARGUMENTS = 6;
    private static final Linker LINKER = Linker.nativeLinker();
    private static final FunctionDescriptor SHAPE =
            FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
    private static final MethodHandle CHECKED = LINKER.downcallHandle(SHAPE, Linker.Option.captureCallState("errno"));
    private static final MethodHandle UNCHECKED = LINKER.downcallHandle(SHAPE);

    private static final Map<String, MemorySegment> FOUND = new ConcurrentHashMap<>();
    private static final MemorySegment POLL = find("poll");
    private static final MemorySegment SEND = find("send");

    private static final MemorySegment RECV = find("recv");
    private static final MemorySegment READ = find("read");
    private static final MemorySegment WRITE = find("write");
    private static final MemorySegment SET_AFFINITY = find("sched_setaffinity");
    private static final MemorySegment GETSOCKOPT = find("getsockopt");
    private static final MemorySegment GETSOCKNAME = find("getsockname");
    private static final MemorySegment SETSOCKOPT = find("setsockopt");

    /** The kernel refused a call. */
    public static final class Refusal extends Problem {
        public final int errno;

        public Refusal(String function, int errno) {
            super(function + ": " + describe(errno));
            this.errno = errno;
        }
    }

    private Libc() {}

    /**
     * Calls a function with numbers and memory segments. Cast the result where C declares an int.
     *
     * @throws Refusal if it returns -1
     */
    public static long call(String function, Object... arguments) {
        long[] a = new long[MAX_ARGUMENTS];
        for (int i = 0; i < arguments.length; i++) {
            a[i] = arguments[i] instanceof MemorySegment memory
                    ? memory.address()
                    : ((Number) arguments[i]).longValue();
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment errno = arena.allocate(Linker.Option.captureStateLayout());
            long result = checked(find(function), errno, a);
            if ((int) result == -1) {
                throw new Refusal(function, errno.get(JAVA_INT, 0));
            }
            return result;
        } finally {
            Reference.reachabilityFence(arguments);
        }
    }

    public static int socket(int family, int type) {
        return (int) call("socket", family, type | CLOEXEC, 0);
    }

    /** Linux frees the descriptor even when it reports an error. */
    public static void close(int descriptor) {
        unchecked(find("close"), MemorySegment.NULL, descriptor, 0, 0, 0, 0);
    }

    public static int poll(MemorySegment descriptors, int count, int timeoutMillis) {
        return (int) unchecked(POLL, descriptors, descriptors.address(), count, timeoutMillis, 0, 0);
    }

    public static boolean send(int socket, MemorySegment bytes, int length) {
        return unchecked(SEND, bytes, socket, bytes.address(), length, MSG_DONTWAIT, 0) == length;
    }

    public static int receive(int socket, MemorySegment bytes) {
        return (int) unchecked(RECV, bytes, socket, bytes.address(), bytes.byteSize(), MSG_DONTWAIT, 0);
    }

    public static void read(int descriptor, MemorySegment bytes) {
        unchecked(READ, bytes, descriptor, bytes.address(), bytes.byteSize(), 0, 0);
    }

    public static void write(int descriptor, MemorySegment bytes) {
        unchecked(WRITE, bytes, descriptor, bytes.address(), bytes.byteSize(), 0, 0);
    }

    /** Sets a socket option that we can do without, and says whether that worked. */
    public static boolean trySet(int socket, int level, int option, MemorySegment value) {
        return (int) unchecked(SETSOCKOPT, value, socket, level, option, value.address(), value.byteSize()) == 0;
    }

    /** Keeps the calling thread to the cores whose bits are set, and says whether that worked. */
    public static boolean setAffinity(MemorySegment mask) {
        return (int) unchecked(SET_AFFINITY, mask, 0, mask.byteSize(), mask.address(), 0, 0) == 0;
    }

    /** Reads a socket option into {@code answer}, behind four bytes for its length, and says whether that worked. */
    public static boolean tryGet(int socket, int level, int option, MemorySegment answer) {
        return (int) unchecked(GETSOCKOPT, answer, socket, level, option, offerRoom(answer), answer.address()) == 0;
    }

    /** Likewise for the socket's own address. */
    public static boolean getAddress(int socket, MemorySegment answer) {
        return (int) unchecked(GETSOCKNAME, answer, socket, offerRoom(answer), answer.address(), 0, 0) == 0;
    }

    /** Returns the address of the room behind the length. */
    private static long offerRoom(MemorySegment answer) {
        answer.set(JAVA_INT, 0, (int) answer.byteSize() - Integer.BYTES);
        return answer.address() + Integer.BYTES;
    }

    private static MemorySegment find(String function) {
        return FOUND.computeIfAbsent(function, LINKER.defaultLookup()::findOrThrow);
    }

    public static String describe(int errno) {
        long text = unchecked(find("strerror"), MemorySegment.NULL, errno, 0, 0, 0, 0);
        return MemorySegment.ofAddress(text).reinterpret(Integer.MAX_VALUE).getString(0);
    }

    private static long checked(MemorySegment function, MemorySegment errno, long[] a) {
        try {
            return (long) CHECKED.invokeExact(function, errno, a[0], a[1], a[2], a[3], a[4], a[5]);
        } catch (Throwable e) {
            throw new IllegalStateException("a call into the C library failed", e);
        }
    }

    /** Keeps the collector from freeing {@code used}, whose address is among the arguments. */
    public static long unchecked(MemorySegment function, MemorySegment used, long a, long b, long c, long d, long e) {
        try {
            return (long) UNCHECKED.invokeExact(function, a, b, c, d, e, 0L);
        } catch (Throwable thrown) {
            throw new IllegalStateException("a call into the C library failed", thrown);
        } finally {
            Reference.reachabilityFence(used);
        }
    }
}
