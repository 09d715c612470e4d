package org.cep.core.keying;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.Kem;
import org.cep.core.crypto.SignatureScheme;

/**
 * The operator's choice of algorithms and key lifetimes. Lists are in order of preference and never empty.
 *
 * @param accept the names of the frame algorithms, KEMs and identity algorithms that peers may use
 */
public record Protection(
        List<FrameAlgorithm> algorithms,
        List<Kem> kems,
        List<SignatureScheme> identities,
        Set<String> accept,
        Duration rekeyAfter,
        long rekeyAfterFrames) {
    /** Marks an identity algorithm in {@code accept}, since ML-DSA can also be a frame algorithm. */
    public static final String IDENTITY = "identity:";

    boolean acceptsIdentity(String algorithm) {
        return accept.contains(IDENTITY + algorithm);
    }
}
