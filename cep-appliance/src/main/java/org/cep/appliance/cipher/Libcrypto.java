package org.cep.appliance.cipher;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.NoSuchElementException;
import java.util.Optional;

/** The few functions of OpenSSL 3 that are needed. As with the C library, one call shape serves them all. */
final class Libcrypto {
    private static final String LIBRARY = "libcrypto.so.3";

    /** Critical, because each call is shorter than the change of thread state around an ordinary one. */
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                    Linker.Option.critical(false));

    /** For the calls that load the library's configuration and take milliseconds, during which no pause could begin. */
    private static final MethodHandle SLOW_CALL =
            Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    private final SymbolLookup library = SymbolLookup.libraryLookup(LIBRARY, Arena.global());
    private final MemorySegment init = library.findOrThrow("EVP_CipherInit_ex");
    private final MemorySegment update = library.findOrThrow("EVP_CipherUpdate");
    private final MemorySegment finish = library.findOrThrow("EVP_CipherFinal_ex");
    private final MemorySegment control = library.findOrThrow("EVP_CIPHER_CTX_ctrl");

    private Libcrypto() {}

    static Optional<Libcrypto> load() {
        try {
            return Optional.of(new Libcrypto());
        } catch (IllegalArgumentException | NoSuchElementException absent) {
            return Optional.empty();
        }
    }

    /** A cipher that lasts as long as the process, or 0 if the host's configuration lacks it. */
    long fetch(String name) {
        try (Arena arena = Arena.ofConfined()) {
            return slowly("EVP_CIPHER_fetch", 0, arena.allocateFrom(name).address());
        }
    }

    /** OpenSSL wipes and frees the context once the segment is unreachable. */
    MemorySegment newContext() {
        long context = slowly("EVP_CIPHER_CTX_new", 0, 0);
        if (context == 0) {
            throw new OutOfMemoryError("OpenSSL has no memory for a key");
        }
        return MemorySegment.ofAddress(context)
                .reinterpret(Arena.ofAuto(), _ -> slowly("EVP_CIPHER_CTX_free", context, 0));
    }

    /** An argument of 0 leaves that part of the context as it is. */
    boolean init(long context, long cipher, long key, long nonce, boolean sealing) {
        return succeeds(init, context, cipher, 0, key, nonce, sealing ? 1 : 0);
    }

    /** With an {@code out} of 0, the input is associated data. */
    boolean update(long context, long out, long written, long in, int length) {
        return succeeds(update, context, out, written, in, length, 0);
    }

    boolean finish(long context, long out, long written) {
        return succeeds(finish, context, out, written, 0, 0, 0);
    }

    boolean control(long context, int request, int length, long data) {
        return succeeds(control, context, request, length, data, 0, 0);
    }

    private static boolean succeeds(MemorySegment function, long a, long b, long c, long d, long e, long f) {
        try {
            return (int) (long) CALL.invokeExact(function, a, b, c, d, e, f) > 0;
        } catch (Throwable thrown) {
            throw new IllegalStateException("a call into OpenSSL failed", thrown);
        }
    }

    private long slowly(String function, long a, long b) {
        try {
            return (long) SLOW_CALL.invokeExact(library.findOrThrow(function), a, b, 0L);
        } catch (Throwable thrown) {
            throw new IllegalStateException("a call into OpenSSL failed", thrown);
        }
    }
}
