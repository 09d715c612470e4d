package org.cep.core.rig;

import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.FrameCipher;

/** The real algorithms, watched: how many ciphers hold a key, and how often they were asked to open something. */
public final class Ciphers {
    private final Algorithms algorithms;
    private long opens;
    private int live;

    Ciphers(long frameLimit) {
        Algorithms real = Algorithms.standard();
        algorithms = real.withFrames(real.frames().stream()
                .map(row -> new FrameAlgorithm(
                        row.name(),
                        row.encrypts(),
                        Math.min(frameLimit, row.frameLimit()),
                        key -> new Watched(row.ciphers().apply(key)),
                        row.signature()))
                .toList());
    }

    public Algorithms algorithms() {
        return algorithms;
    }

    public long opens() {
        return opens;
    }

    /** The ciphers that were made and not yet erased. */
    public int live() {
        return live;
    }

    private final class Watched implements FrameCipher {
        private final FrameCipher real;
        private boolean erased;

        Watched(FrameCipher real) {
            this.real = real;
            live++;
        }

        @Override
        public void seal(byte[] nonce, byte[] in, int headerLength, int bodyLength, byte[] out, int outOffset) {
            requireKey();
            real.seal(nonce, in, headerLength, bodyLength, out, outOffset);
        }

        @Override
        public boolean open(byte[] nonce, byte[] in, int headerLength, int bodyLength, byte[] out, int outOffset) {
            requireKey();
            opens++;
            return real.open(nonce, in, headerLength, bodyLength, out, outOffset);
        }

        @Override
        public void erase() {
            requireKey();
            erased = true;
            live--;
            real.erase();
        }

        private void requireKey() {
            if (erased) {
                throw new AssertionError("a cipher was used after it was erased");
            }
        }
    }
}
