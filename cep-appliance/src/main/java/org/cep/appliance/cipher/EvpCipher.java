package org.cep.appliance.cipher;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.Objects;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.FrameCipher;
import org.cep.core.crypto.Secret;
import org.cep.core.frame.Frame;

/**
 * An AEAD of OpenSSL's under one key. Each thread has one native buffer, in which a frame is worked on in place.
 *
 * <pre>
 * | nonce (16) | bytes written (16) | header | body | tag |
 * </pre>
 */
final class EvpCipher implements FrameCipher {
    private static final int WRITTEN = 16;
    private static final int DATA = 32;
    private static final int GET_TAG = 0x10;
    private static final int SET_TAG = 0x11;
    private static final ThreadLocal<MemorySegment> BUFFERS =
            ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(2L * Frame.MAX_LENGTH, 64));

    private final Libcrypto library;
    private final MemorySegment context;
    private final boolean encrypts;

    EvpCipher(Libcrypto library, long cipher, boolean encrypts, Secret secret) {
        this.library = library;
        this.encrypts = encrypts;
        context = library.newContext();
        byte[] key = secret.reveal();
        if (key.length != FrameAlgorithm.KEY_LENGTH) {
            throw new IllegalArgumentException("a traffic key has " + FrameAlgorithm.KEY_LENGTH + " bytes");
        }
        MemorySegment buffer = BUFFERS.get();
        MemorySegment.copy(key, 0, buffer, JAVA_BYTE, DATA, key.length);
        boolean keyed = library.init(context.address(), cipher, buffer.address() + DATA, 0, true);
        buffer.asSlice(DATA, key.length).fill((byte) 0);
        Arrays.fill(key, (byte) 0);
        require(keyed);
    }

    @Override
    public void seal(byte[] nonce, byte[] in, int headerLength, int bodyLength, byte[] out, int outOffset) {
        try {
            int end = headerLength + bodyLength;
            MemorySegment buffer = process(nonce, in, headerLength, end, true);
            long tag = buffer.address() + DATA + end;
            require(library.finish(context.address(), tag, buffer.address() + WRITTEN)
                    && library.control(context.address(), GET_TAG, TAG_LENGTH, tag));
            MemorySegment.copy(buffer, JAVA_BYTE, DATA + headerLength, out, outOffset, bodyLength + TAG_LENGTH);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    @Override
    public boolean open(byte[] nonce, byte[] in, int headerLength, int bodyLength, byte[] out, int outOffset) {
        try {
            int end = headerLength + bodyLength;
            MemorySegment buffer = process(nonce, in, headerLength, end, false);
            long tag = buffer.address() + DATA + end;
            require(library.control(context.address(), SET_TAG, TAG_LENGTH, tag));
            boolean authentic = library.finish(context.address(), tag, buffer.address() + WRITTEN);
            if (authentic) {
                MemorySegment.copy(buffer, JAVA_BYTE, DATA + headerLength, out, outOffset, bodyLength);
            }
            return authentic;
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /** Everything but the tag. The lengths are checked here, since OpenSSL takes them on trust. */
    private MemorySegment process(byte[] nonce, byte[] in, int headerLength, int end, boolean sealing) {
        MemorySegment buffer = BUFFERS.get();
        Objects.checkFromToIndex(headerLength, end, buffer.byteSize() - DATA - TAG_LENGTH);
        MemorySegment.copy(nonce, 0, buffer, JAVA_BYTE, 0, NONCE_LENGTH);
        MemorySegment.copy(in, 0, buffer, JAVA_BYTE, DATA, sealing ? end : end + TAG_LENGTH);
        long start = buffer.address();
        int clear = encrypts ? headerLength : end;
        long body = start + DATA + clear;
        require(library.init(context.address(), 0, 0, start, sealing)
                && (clear == 0 || library.update(context.address(), 0, start + WRITTEN, start + DATA, clear))
                && (clear == end || library.update(context.address(), body, start + WRITTEN, body, end - clear)));
        return buffer;
    }

    private static void require(boolean succeeded) {
        if (!succeeded) {
            throw new IllegalStateException("OpenSSL refused a frame or a key");
        }
    }
}
