package org.cep.appliance.kernel;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.ref.Reference;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.cep.core.wire.Problem;
import org.cep.host.linux.Libc;

/** libbpf 1.x, whose functions return a negative errno. */
final class Libbpf {
    static final int ENOENT = 2;
    static final int ENOMEM = 12;
    static final int EACCES = 13;
    static final int EEXIST = 17;

    private static final int MAX_ARGUMENTS = 5;
    private static final Map<String, MemorySegment> FOUND = new ConcurrentHashMap<>();
    private static final Optional<SymbolLookup> LIBRARY = load();

    private Libbpf() {}

    static boolean isInstalled() {
        return LIBRARY.isPresent();
    }

    /** Calls a function with numbers and memory segments. Cast the result where C declares an int. */
    static long call(String function, Object... arguments) {
        long[] a = new long[MAX_ARGUMENTS];
        for (int i = 0; i < arguments.length; i++) {
            a[i] = arguments[i] instanceof MemorySegment memory
                    ? memory.address()
                    : ((Number) arguments[i]).longValue();
        }
        try {
            return Libc.unchecked(find(function), MemorySegment.NULL, a[0], a[1], a[2], a[3], a[4]);
        } finally {
            Reference.reachabilityFence(arguments);
        }
    }

    /** Returns the result, unless it is an errno: then it throws a problem that says what could not be done. */
    static int require(String purpose, long result) {
        int errno = -(int) result;
        if (errno > 0) {
            boolean rights = errno == Libc.EPERM || errno == EACCES;
            throw new Problem("cannot " + purpose + ": " + Libc.describe(errno)
                    + (rights ? "; the kernel path needs CAP_BPF, CAP_PERFMON and CAP_NET_ADMIN" : ""));
        }
        return (int) result;
    }

    /** A structure of options, which starts with its own size. */
    static MemorySegment options(Arena arena, int bytes) {
        MemorySegment options = arena.allocate(bytes, Long.BYTES);
        options.set(JAVA_LONG, 0, bytes);
        return options;
    }

    static MemorySegment find(String function) {
        return FOUND.computeIfAbsent(function, LIBRARY.orElseThrow()::findOrThrow);
    }

    private static Optional<SymbolLookup> load() {
        try {
            SymbolLookup library = SymbolLookup.libraryLookup("libbpf.so.1", Arena.global());
            // It would write to standard error, past the log.
            Libc.unchecked(library.findOrThrow("libbpf_set_print"), MemorySegment.NULL, 0, 0, 0, 0, 0);
            return Optional.of(library);
        } catch (IllegalArgumentException absent) {
            return Optional.empty();
        }
    }
}
