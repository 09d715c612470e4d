package org.cep.core.crypto;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * The one table of algorithms. It is a value, so that a simulation can bring cheap stand-ins. Names are found in any
 * letter case.
 */
public record Algorithms(List<FrameAlgorithm> frames, List<Kem> kems, List<SignatureScheme> signatures) {
    // GCM's and CCM's margins shrink with the square of the AES blocks under one key, and CCM uses two for one.
    private static final long GCM_FRAMES = 1L << 32;
    private static final long CCM_FRAMES = 1L << 31;
    private static final long MANY_FRAMES = 1L << 48;

    public Algorithms {
        frames = List.copyOf(frames);
        kems = List.copyOf(kems);
        signatures = List.copyOf(signatures);
    }

    /** What the product offers. Bouncy Castle, whose signed jar is slow to open, is not touched until a row is used. */
    public static Algorithms standard() {
        // Lambdas, because a constructor reference would link its class, and the provider with it, at once.
        Function<Secret, FrameCipher> hmac = key -> new HmacCipher(key);
        return new Algorithms(
                List.of(
                        new FrameAlgorithm("HMAC-SHA256", false, MANY_FRAMES, hmac, null),
                        new FrameAlgorithm("AES-256-GMAC", false, GCM_FRAMES, key -> new GmacCipher(key), null),
                        new FrameAlgorithm("ML-DSA-44", false, MANY_FRAMES, hmac, MlDsa.ML_DSA_44),
                        new FrameAlgorithm("ML-DSA-65", false, MANY_FRAMES, hmac, MlDsa.ML_DSA_65),
                        new FrameAlgorithm("ML-DSA-87", false, MANY_FRAMES, hmac, MlDsa.ML_DSA_87),
                        new FrameAlgorithm("AES-256-GCM", true, GCM_FRAMES, key -> JdkCipher.gcm(key), null),
                        new FrameAlgorithm("AES-256-CCM", true, CCM_FRAMES, key -> new CcmCipher(key), null),
                        new FrameAlgorithm("ChaCha20-Poly1305", true, MANY_FRAMES, key -> JdkCipher.chaCha(key), null)),
                List.of(MlKem.ML_KEM_512, MlKem.ML_KEM_768, MlKem.ML_KEM_1024),
                List.of(MlDsa.ML_DSA_44, MlDsa.ML_DSA_65, MlDsa.ML_DSA_87));
    }

    public Optional<FrameAlgorithm> frame(String name) {
        return find(frames, name);
    }

    public Optional<Kem> kem(String name) {
        return find(kems, name);
    }

    public Optional<SignatureScheme> signature(String name) {
        return find(signatures, name);
    }

    /** Every name once, in the table's order. */
    public Set<String> names() {
        Set<String> names = new LinkedHashSet<>();
        frames.forEach(row -> names.add(row.name()));
        kems.forEach(row -> names.add(row.name()));
        signatures.forEach(row -> names.add(row.name()));
        return Collections.unmodifiableSet(names);
    }

    private static <A extends Algorithm> Optional<A> find(List<A> rows, String name) {
        return rows.stream().filter(row -> row.name().equalsIgnoreCase(name)).findFirst();
    }
}
