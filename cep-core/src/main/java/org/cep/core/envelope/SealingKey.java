package org.cep.core.envelope;

import java.util.concurrent.atomic.AtomicLong;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.FrameCipher;
import org.cep.core.crypto.Secret;
import org.cep.core.crypto.SignatureScheme;
import org.jspecify.annotations.Nullable;

/** A traffic key at its owner. The data thread draws counters; the control side only reads how far it has got. */
public final class SealingKey {
    private final int id;
    private final FrameAlgorithm algorithm;
    private final FrameCipher cipher;
    private final SignatureScheme.@Nullable SigningKey signingKey;
    private final AtomicLong next = new AtomicLong();

    public SealingKey(
            int id, FrameAlgorithm algorithm, Secret secret, SignatureScheme.@Nullable SigningKey signingKey) {
        this.id = id;
        this.algorithm = algorithm;
        this.cipher = Envelope.primedCipher(algorithm, secret);
        this.signingKey = signingKey;
    }

    public int id() {
        return id;
    }

    public FrameAlgorithm algorithm() {
        return algorithm;
    }

    public SignatureScheme.@Nullable SigningKey signingKey() {
        return signingKey;
    }

    /** The next unused counter. */
    public long used() {
        return next.get();
    }

    /** A counter that was never drawn before, or -1 at the usage limit. */
    public long draw() {
        long counter = next.getPlain();
        if (counter >= algorithm.frameLimit()) {
            return -1;
        }
        next.set(counter + 1);
        return counter;
    }

    FrameCipher cipher() {
        return cipher;
    }
}
