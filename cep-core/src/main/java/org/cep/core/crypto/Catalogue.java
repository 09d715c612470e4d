package org.cep.core.crypto;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Every algorithm that this release knows, one row each. Bouncy Castle, whose signed jar is slow to open, is not
 * touched until a row is used: hence lambdas, as a constructor reference would link its class at once.
 */
public final class Catalogue {
    // GCM's and CCM's margins shrink with the square of the AES blocks under one key, and CCM uses two for one.
    private static final long GCM_FRAMES = 1L << 32;
    private static final long CCM_FRAMES = 1L << 31;
    private static final long MANY_FRAMES = 1L << 48;

    private static final List<FrameAlgorithm> FRAMES = List.of(
            new FrameAlgorithm("HMAC-SHA256", false, MANY_FRAMES, Catalogue::hmac, null),
            new FrameAlgorithm("AES-256-GMAC", false, GCM_FRAMES, key -> JdkCipher.gcm(key), null),
            new FrameAlgorithm("ML-DSA-44", false, MANY_FRAMES, Catalogue::hmac, MlDsa.ML_DSA_44),
            new FrameAlgorithm("ML-DSA-65", false, MANY_FRAMES, Catalogue::hmac, MlDsa.ML_DSA_65),
            new FrameAlgorithm("ML-DSA-87", false, MANY_FRAMES, Catalogue::hmac, MlDsa.ML_DSA_87),
            new FrameAlgorithm("AES-256-GCM", true, GCM_FRAMES, key -> JdkCipher.gcm(key), null),
            new FrameAlgorithm("AES-256-CCM", true, CCM_FRAMES, key -> new CcmCipher(key), null),
            new FrameAlgorithm("ChaCha20-Poly1305", true, MANY_FRAMES, key -> JdkCipher.chaCha(key), null));

    private static final ProviderKem.Family X_WING =
            new ProviderKem.Family("IETF draft; X25519 with ML-KEM-768", _ -> new XWing());
    private static final ProviderKem.Family HQC = new ProviderKem.Family(
            "chosen by NIST, no standard yet; codes",
            row -> new Hqc(row.profile().level()));
    private static final ProviderKem.Family BIKE = new ProviderKem.Family(
            "not chosen by NIST; codes", row -> new Bike(row.profile().level()));
    private static final ProviderKem.Family MCELIECE = new ProviderKem.Family(
            "key-recovery attacks were reported in 2026, and its public key is too large for a handshake",
            row -> new McEliece(row.name()));

    // HPKE has no identifiers for HQC, BIKE or McEliece. Those from 0xFF00 are ours, and never go on the wire.
    private static final List<Kem> KEMS = List.of(
            MlKem.ML_KEM_512,
            MlKem.ML_KEM_768,
            MlKem.ML_KEM_1024,
            new ProviderKem("X-Wing", 0x647A, new Profile(3, 1216, 1120), X_WING),
            new ProviderKem("HQC-128", 0xFF11, new Profile(1, 2241, 4433), HQC),
            new ProviderKem("HQC-192", 0xFF13, new Profile(3, 4514, 8978), HQC),
            new ProviderKem("HQC-256", 0xFF15, new Profile(5, 7237, 14421), HQC),
            new ProviderKem("BIKE-L1", 0xFF21, new Profile(1, 1541, 1573), BIKE),
            new ProviderKem("BIKE-L3", 0xFF23, new Profile(3, 3083, 3115), BIKE),
            new ProviderKem("BIKE-L5", 0xFF25, new Profile(5, 5122, 5154), BIKE));

    private static final List<Kem> BENCHMARK_KEMS = List.of(
            new X25519Kem(),
            new ProviderKem("McEliece-460896", 0xFF31, new Profile(3, 524160, 156), MCELIECE),
            new ProviderKem("McEliece-6688128", 0xFF32, new Profile(5, 1044992, 208), MCELIECE),
            new ProviderKem("McEliece-6960119", 0xFF33, new Profile(5, 1047319, 194), MCELIECE),
            new ProviderKem("McEliece-8192128", 0xFF34, new Profile(5, 1357824, 208), MCELIECE));

    /** Only the fast sets: the authority signs on the thread that serves every CEP. */
    private static final List<SignatureScheme> AUTHORITY_ONLY = List.of(
            new SlhDsa("SLH-DSA-SHA2-128f", new Profile(1, 32, 17088)),
            new SlhDsa("SLH-DSA-SHA2-192f", new Profile(3, 48, 35664)),
            new SlhDsa("SLH-DSA-SHA2-256f", new Profile(5, 64, 49856)),
            new SlhDsa("SLH-DSA-SHAKE-128f", new Profile(1, 32, 17088)),
            new SlhDsa("SLH-DSA-SHAKE-192f", new Profile(3, 48, 35664)),
            new SlhDsa("SLH-DSA-SHAKE-256f", new Profile(5, 64, 49856)));

    private static final List<Identification> IDENTIFICATIONS = List.of(
            new Identification("K-PKE-512", Kpke.K_PKE_512),
            new Identification("K-PKE-768", Kpke.K_PKE_768),
            new Identification("K-PKE-1024", Kpke.K_PKE_1024));

    static final Algorithms OFFERED = new Algorithms(
            FRAMES, KEMS, List.of(MlDsa.ML_DSA_44, MlDsa.ML_DSA_65, MlDsa.ML_DSA_87), AUTHORITY_ONLY, IDENTIFICATIONS);

    private Catalogue() {}

    /** KEMs that only benchmarks may use. The remark of each says why. */
    public static List<Kem> benchmarkKems() {
        return BENCHMARK_KEMS;
    }

    /** KEMs that people may ask for and that this release cannot even run. */
    public static List<Algorithm> brokenKems() {
        return List.of(new Broken("SIKE", "it was broken in 2022, on one ordinary computer"));
    }

    /** Why a CEP may not be set to this, if it names a refused family in any of the usual spellings. */
    public static Optional<String> refusal(String name) {
        String wanted = family(name);
        if (wanted.equals(family(AUTHORITY_ONLY.getFirst().name()))) {
            return Optional.of("it is for the authority alone, being too slow and too large for handshakes");
        }
        return Stream.concat(BENCHMARK_KEMS.stream(), brokenKems().stream())
                .filter(row -> family(row.name()).equals(wanted))
                .map(Algorithm::remark)
                .findFirst();
    }

    private static FrameCipher hmac(Secret key) {
        return new HmacCipher(key);
    }

    /** A name without its punctuation and its parameter set: "mceliece" of "McEliece-460896f", "sike" of "SIKEp434". */
    private static String family(String name) {
        return name.toLowerCase(Locale.ROOT)
                .replaceAll("[-_ /]", "")
                .replaceFirst("^(?:classic)?(mceliece|sike|slhdsa).*", "$1");
    }

    private record Broken(String name, String remark) implements Algorithm {}
}
