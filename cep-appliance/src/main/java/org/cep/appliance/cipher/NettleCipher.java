package org.cep.appliance.cipher;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.FrameCipher;
import org.cep.core.crypto.Secret;
import org.cep.core.frame.Frame;

/**
 * An AEAD of Nettle's under one key. Each thread has one native buffer, in which a frame is worked on in place.
 *
 * <pre>
 * | nonce (16) | tag as computed (16) | header | body | tag |
 * </pre>
 */
final class NettleCipher implements FrameCipher {
    private static final int TAG = 16;
    private static final int DATA = 32;
    private static final ThreadLocal<Workspace> WORKSPACES = ThreadLocal.withInitial(() -> {
        MemorySegment memory = Arena.ofAuto().allocate(2L * Frame.MAX_LENGTH, 64);
        return new Workspace(memory.address(), memory.asByteBuffer());
    });

    /** A buffer, since with the launcher's trap limits each MemorySegment.copy of an array calls into the JVM. */
    private record Workspace(long address, ByteBuffer bytes) {}

    private final Nettle library;

    /** The context's address, and 0 once it is freed. */
    private final AtomicLong context = new AtomicLong();

    /** Frees the context of a cipher that is dropped without being erased. */
    private final MemorySegment lifetime;

    NettleCipher(Nettle library, Secret secret) {
        this.library = library;
        byte[] key = secret.reveal();
        if (key.length != FrameAlgorithm.KEY_LENGTH) {
            throw new IllegalArgumentException("a traffic key has " + FrameAlgorithm.KEY_LENGTH + " bytes");
        }
        Workspace buffer = WORKSPACES.get();
        buffer.bytes().put(DATA, key);
        try {
            context.set(library.newContext(buffer.address() + DATA));
        } finally {
            Arrays.fill(key, (byte) 0);
            buffer.bytes().put(DATA, key);
        }
        AtomicLong address = context;
        lifetime = MemorySegment.NULL.reinterpret(Arena.ofAuto(), _ -> free(library, address));
    }

    @Override
    public void erase() {
        free(library, context);
    }

    private static void free(Nettle library, AtomicLong context) {
        long address = context.getAndSet(0);
        if (address != 0) {
            library.free(address);
        }
    }

    @Override
    public void seal(byte[] nonce, byte[] in, int headerLength, int bodyLength, byte[] out, int outOffset) {
        Workspace buffer = process(nonce, in, headerLength, headerLength + bodyLength, true);
        buffer.bytes().get(DATA + headerLength, out, outOffset, bodyLength + TAG_LENGTH);
    }

    @Override
    public boolean open(byte[] nonce, byte[] in, int headerLength, int bodyLength, byte[] out, int outOffset) {
        int end = headerLength + bodyLength;
        Workspace buffer = process(nonce, in, headerLength, end, false);
        boolean authentic = library.sameTag(buffer.address() + TAG, buffer.address() + DATA + end);
        if (authentic) {
            buffer.bytes().get(DATA + headerLength, out, outOffset, bodyLength);
        }
        return authentic;
    }

    /** The lengths are checked here, since Nettle takes them on trust. */
    private Workspace process(byte[] nonce, byte[] in, int headerLength, int end, boolean sealing) {
        long address = context.get();
        if (address == 0) {
            throw new IllegalStateException("the key has been erased");
        }
        Workspace buffer = WORKSPACES.get();
        Objects.checkFromToIndex(headerLength, end, buffer.bytes().capacity() - DATA - TAG_LENGTH);
        buffer.bytes().put(0, nonce, 0, NONCE_LENGTH).put(DATA, in, 0, sealing ? end : end + TAG_LENGTH);
        long start = buffer.address();
        long tag = start + (sealing ? DATA + end : TAG);
        try {
            library.process(address, start, start + DATA, headerLength, end - headerLength, sealing, tag);
        } finally {
            Reference.reachabilityFence(lifetime);
        }
        return buffer;
    }
}
