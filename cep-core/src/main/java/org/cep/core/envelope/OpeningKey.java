package org.cep.core.envelope;

import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.FrameCipher;
import org.cep.core.crypto.Secret;
import org.cep.core.crypto.SignatureScheme;
import org.jspecify.annotations.Nullable;

/** A traffic key at a receiver, with its replay window. */
public final class OpeningKey {
    private final int id;
    private final FrameAlgorithm algorithm;
    private final FrameCipher cipher;
    private final SignatureScheme.@Nullable VerifyingKey verifyingKey;
    private final ReplayWindow window;
    private volatile boolean verified;

    /** No counter below {@code floor} will be accepted. */
    public OpeningKey(
            int id,
            FrameAlgorithm algorithm,
            Secret secret,
            SignatureScheme.@Nullable VerifyingKey verifyingKey,
            long floor) {
        this.id = id;
        this.algorithm = algorithm;
        this.cipher = Envelope.primedCipher(algorithm, secret);
        this.verifyingKey = verifyingKey;
        this.window = new ReplayWindow(floor);
    }

    public int id() {
        return id;
    }

    public FrameAlgorithm algorithm() {
        return algorithm;
    }

    public SignatureScheme.@Nullable VerifyingKey verifyingKey() {
        return verifyingKey;
    }

    /** Whether any frame has been accepted under this key. Any thread may ask. */
    public boolean verified() {
        return verified;
    }

    /** Moves the window past a frame that has proved authentic. Returns false if it is a replay. */
    public boolean accept(long counter) {
        if (!window.isFresh(counter)) {
            return false;
        }
        window.mark(counter);
        if (!verified) {
            verified = true;
        }
        return true;
    }

    boolean isFresh(long counter) {
        return window.isFresh(counter);
    }

    FrameCipher cipher() {
        return cipher;
    }
}
