package org.cep.appliance.cipher;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.cep.core.crypto.Algorithm;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.FrameCipher;
import org.cep.core.crypto.JdkMlDsa;
import org.cep.core.crypto.Secret;

/** The table of algorithms as this host runs it. The bytes on the wire are the same on every host. */
public final class HostCiphers {
    private static final String LEAK = ", so its timing could leak the key";
    private static final String GCM = "nettle_gcm_aes256";
    private static final Map<String, String> NETTLE_NAMES =
            Map.of("AES-256-GCM", GCM, "AES-256-GMAC", GCM, "ChaCha20-Poly1305", "nettle_chacha_poly1305");
    private static final Map<String, Optional<Function<Secret, FrameCipher>>> CHOSEN = new ConcurrentHashMap<>();

    public static final HostCiphers HOST = new HostCiphers(Path.of("/proc/cpuinfo"));

    /** Nettle is not loaded until one of its rows is given a key. */
    public static final Algorithms TABLE = HOST.table();

    private final Processor processor;
    private final Algorithms table;

    /** For the processor that this file describes, in the form of {@code /proc/cpuinfo}. */
    public HostCiphers(Path cpuinfo) {
        processor = Processor.describedIn(cpuinfo);
        table = Algorithms.standard()
                .withFrames(Algorithms.standard().frames().stream()
                        .filter(portable -> refusal(portable).isEmpty())
                        .map(this::row)
                        .toList());
    }

    /** It has no row for an algorithm that is refused here, so no key can reach one. */
    public Algorithms table() {
        return table;
    }

    /** Why this algorithm may not run here. Without the instructions, every library looks up secrets in tables. */
    public Optional<String> refusal(Algorithm algorithm) {
        if (algorithm.name().startsWith("AES") && !processor.hasAes()) {
            return Optional.of("/proc/cpuinfo shows no AES instructions" + LEAK);
        }
        if (GCM.equals(NETTLE_NAMES.get(algorithm.name())) && !processor.hasCarrylessMultiply()) {
            return Optional.of("/proc/cpuinfo shows no carry-less multiplication" + LEAK);
        }
        return Optional.empty();
    }

    public static boolean nettleIsInstalled() {
        return Nettle.load(GCM).isPresent();
    }

    /** Whether keys of this algorithm are run in Nettle. The first key decides. */
    public static boolean usesNettle(FrameAlgorithm algorithm) {
        return CHOSEN.getOrDefault(algorithm.name(), Optional.empty()).isPresent();
    }

    private FrameAlgorithm row(FrameAlgorithm portable) {
        if (portable.signature() != null && processor.vectorisesMlDsa()) {
            return new FrameAlgorithm(
                    portable.name(),
                    portable.encrypts(),
                    portable.frameLimit(),
                    portable.ciphers(),
                    JdkMlDsa.inPlaceOf(portable.signature()));
        }
        if (!NETTLE_NAMES.containsKey(portable.name())) {
            return portable;
        }
        return new FrameAlgorithm(
                portable.name(),
                portable.encrypts(),
                portable.frameLimit(),
                key -> CHOSEN.computeIfAbsent(portable.name(), _ -> fromNettle(portable))
                        .orElse(portable.ciphers())
                        .apply(key),
                portable.signature());
    }

    private static Optional<Function<Secret, FrameCipher>> fromNettle(FrameAlgorithm portable) {
        return Nettle.load(requireNonNull(NETTLE_NAMES.get(portable.name())))
                .map(library -> key -> new NettleCipher(library, key));
    }
}
