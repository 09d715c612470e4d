package org.cep.appliance.cipher;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.NoSuchElementException;
import java.util.Optional;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.FrameCipher;

/**
 * One AEAD of GNU Nettle's, through the {@code struct nettle_aead} that describes it. As with the C library, one call
 * shape serves every function.
 *
 * <pre>
 * 0      8         12      16    20      24       32                                                             88
 * | name | context | block | key | nonce | digest | encrypt key, decrypt key, nonce, update, encrypt, decrypt, digest |
 *        |             sizes                      |                        functions                                  |
 * </pre>
 */
final class Nettle {
    private static final String LIBRARY = "libnettle.so.8";

    /** Before 3.8, GCM used neither x86-64's nor arm64's carry-less multiplication. */
    private static final int OLDEST_MINOR_VERSION = 8;

    private static final int DESCRIPTION_BYTES = 88;
    private static final int CONTEXT_SIZE = 8;
    private static final int KEY_SIZE = 16;
    private static final int NONCE_SIZE = 20;
    private static final int DIGEST_SIZE = 24;
    private static final int FUNCTIONS = 32;

    private static final FunctionDescriptor SHAPE =
            FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);

    /** Critical, because each call is shorter than the change of thread state around an ordinary one. */
    private static final MethodHandle CALL = Linker.nativeLinker().downcallHandle(SHAPE, Linker.Option.critical(false));

    /** For the allocator, which may wait for a lock while no pause could begin. */
    private static final MethodHandle SLOW_CALL = Linker.nativeLinker().downcallHandle(SHAPE);

    private final SymbolLookup library = SymbolLookup.libraryLookup(LIBRARY, Arena.global());
    private final MemorySegment same = library.findOrThrow("nettle_memeql_sec");
    private final MemorySegment calloc = library.findOrThrow("calloc");
    private final MemorySegment wipe = library.findOrThrow("explicit_bzero");
    private final MemorySegment free = library.findOrThrow("free");
    private final MemorySegment description;
    private final MemorySegment setKey;
    private final MemorySegment setNonce;
    private final MemorySegment update;
    private final MemorySegment encrypt;
    private final MemorySegment decrypt;
    private final MemorySegment digest;

    private Nettle(String aead) {
        description = library.findOrThrow(aead).reinterpret(DESCRIPTION_BYTES);
        // Both AEADs are counter modes, which decrypt with the key as it is set for encrypting.
        setKey = function(0);
        setNonce = function(2);
        update = function(3);
        encrypt = function(4);
        decrypt = function(5);
        digest = function(6);
    }

    /** The AEAD with this symbol, unless the host's library is absent or too old. */
    static Optional<Nettle> load(String aead) {
        try {
            return Optional.of(new Nettle(aead)).filter(Nettle::fits);
        } catch (IllegalArgumentException | NoSuchElementException absent) {
            return Optional.empty();
        }
    }

    private boolean fits() {
        return (int) slowly(library.findOrThrow("nettle_version_minor"), 0, 0) >= OLDEST_MINOR_VERSION
                && description.get(JAVA_INT, KEY_SIZE) == FrameAlgorithm.KEY_LENGTH
                && description.get(JAVA_INT, NONCE_SIZE) == FrameCipher.NONCE_LENGTH
                && description.get(JAVA_INT, DIGEST_SIZE) == FrameCipher.TAG_LENGTH;
    }

    /** The address of a context with the key at this address, for {@link #free} to be given once. */
    long newContext(long key) {
        long context = slowly(calloc, 1, description.get(JAVA_INT, CONTEXT_SIZE));
        if (context == 0) {
            throw new OutOfMemoryError("there is no memory for a key");
        }
        call(setKey, context, key, 0, 0);
        return context;
    }

    /** Wipes a context and frees it. */
    void free(long context) {
        call(wipe, context, description.get(JAVA_INT, CONTEXT_SIZE), 0, 0);
        slowly(free, context, 0);
    }

    /** Takes the associated data and the text behind it, which is changed in place, and writes their tag. */
    void process(long context, long nonce, long data, int clear, int text, boolean sealing, long tag) {
        call(setNonce, context, nonce, 0, 0);
        call(update, context, clear, data, 0);
        call(sealing ? encrypt : decrypt, context, text, data + clear, data + clear);
        call(digest, context, FrameCipher.TAG_LENGTH, tag, 0);
    }

    /** In constant time. */
    boolean sameTag(long one, long other) {
        return (int) call(same, one, other, FrameCipher.TAG_LENGTH, 0) != 0;
    }

    private MemorySegment function(int index) {
        return MemorySegment.ofAddress(description.get(JAVA_LONG, FUNCTIONS + (long) Long.BYTES * index));
    }

    private static long call(MemorySegment function, long a, long b, long c, long d) {
        try {
            return (long) CALL.invokeExact(function, a, b, c, d);
        } catch (Throwable thrown) {
            throw new IllegalStateException("a call into Nettle failed", thrown);
        }
    }

    private static long slowly(MemorySegment function, long a, long b) {
        try {
            return (long) SLOW_CALL.invokeExact(function, a, b, 0L, 0L);
        } catch (Throwable thrown) {
            throw new IllegalStateException("a call into Nettle failed", thrown);
        }
    }
}
