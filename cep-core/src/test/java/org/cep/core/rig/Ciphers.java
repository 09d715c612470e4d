package org.cep.core.rig;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.FrameCipher;
import org.cep.core.crypto.Secret;

/** The real algorithms, watched: which keys they were given, and how often they were asked to open something. */
public final class Ciphers {
    private final List<FrameCipher> copies = new ArrayList<>();
    private final Algorithms algorithms;
    private long opens;

    Ciphers(long frameLimit) {
        Algorithms real = Algorithms.standard();
        algorithms = real.withFrames(real.frames().stream()
                .map(row -> new FrameAlgorithm(
                        row.name(),
                        row.encrypts(),
                        Math.min(frameLimit, row.frameLimit()),
                        key -> watched(row, key),
                        row.signature()))
                .toList());
    }

    public Algorithms algorithms() {
        return algorithms;
    }

    public long opens() {
        return opens;
    }

    /** A cipher for each traffic key that any CEP has had. */
    List<FrameCipher> copies() {
        return copies;
    }

    private FrameCipher watched(FrameAlgorithm algorithm, Secret key) {
        FrameCipher real = algorithm.ciphers().apply(key);
        byte[] kept = key.reveal();
        // The JDK's ciphers refuse a nonce that they have just used, so each use gets its own.
        copies.add(forwarding(() -> algorithm.ciphers().apply(Secret.copyOf(kept)), () -> {}));
        return forwarding(() -> real, () -> opens++);
    }

    private static FrameCipher forwarding(Supplier<FrameCipher> cipher, Runnable opening) {
        return new FrameCipher() {
            @Override
            public void seal(byte[] nonce, byte[] in, int headerLength, int bodyLength, byte[] out, int outOffset) {
                cipher.get().seal(nonce, in, headerLength, bodyLength, out, outOffset);
            }

            @Override
            public boolean open(byte[] nonce, byte[] in, int headerLength, int bodyLength, byte[] out, int outOffset) {
                opening.run();
                return cipher.get().open(nonce, in, headerLength, bodyLength, out, outOffset);
            }
        };
    }
}
