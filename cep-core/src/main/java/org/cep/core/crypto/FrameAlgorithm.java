package org.cep.core.crypto;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A way to protect each frame.
 *
 * @param encrypts whether the body is hidden as well as authenticated
 * @param frameLimit how many frames one key may ever seal
 * @param ciphers makes the symmetric cipher from a key of {@link #KEY_LENGTH} bytes
 * @param signature what also signs each frame, if anything does
 */
public record FrameAlgorithm(
        String name,
        boolean encrypts,
        long frameLimit,
        Function<Secret, FrameCipher> ciphers,
        @Nullable SignatureScheme signature)
        implements Algorithm {
    public static final int KEY_LENGTH = 32;

    /** Whether the readable envelope may be used. One who lacks the key could not tell a signature from the frame's tail. */
    public boolean leavesReadable() {
        return !encrypts && signature == null;
    }

    /** Every key has 256 bits, which is level 5. */
    @Override
    public Profile profile() {
        return signature == null ? new Profile(5, 0, FrameCipher.TAG_LENGTH) : signature.profile();
    }

    @Override
    public String remark() {
        if (signature != null) {
            return "signs, which proves the sender to others";
        }
        return encrypts ? "authenticates and hides" : "authenticates";
    }

    @Override
    public String toString() {
        return name;
    }
}
