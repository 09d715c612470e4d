package org.cep.core.plan;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.cep.core.control.RollCallProver;
import org.cep.core.crypto.Algorithm;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.Kem;
import org.cep.core.crypto.Psk;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.directory.Abilities;
import org.cep.core.directory.Signer;
import org.cep.core.directory.Suite;

/**
 * The operator's choice of algorithms and key lifetimes. Lists are in order of preference and never empty.
 *
 * @param accept the names of the frame algorithms, KEMs and identity algorithms that peers may use
 * @param maxDelay how old a sealed frame may be when it is delivered
 * @param psk the site key, which every CEP of the bus must share
 */
public record Protection(
        List<FrameAlgorithm> algorithms,
        List<Kem> kems,
        List<SignatureScheme> identities,
        Set<String> accept,
        Duration rekeyAfter,
        long rekeyAfterFrames,
        Duration maxDelay,
        Optional<Psk> psk) {
    public static final Duration DEFAULT_MAX_DELAY = Duration.ofMillis(250);

    /** Marks an identity algorithm in {@code accept}, since ML-DSA can also be a frame algorithm. */
    public static final String IDENTITY = "identity:";

    /** With the default delay, and no site key. */
    public Protection(
            List<FrameAlgorithm> algorithms,
            List<Kem> kems,
            List<SignatureScheme> identities,
            Set<String> accept,
            Duration rekeyAfter,
            long rekeyAfterFrames) {
        this(algorithms, kems, identities, accept, rekeyAfter, rekeyAfterFrames, DEFAULT_MAX_DELAY, Optional.empty());
    }

    /** What a CEP with this identity key states in its binding. */
    public Abilities abilities(Signer signer, Algorithms table) {
        return new Abilities(choices(), accepted(accept, Suite.of(table)), RollCallProver.publicKey(signer, table));
    }

    /** Those of these algorithms that are named in a set such as {@link #accept}. */
    public static Suite accepted(Set<String> accept, Suite among) {
        return Suite.of(kind -> among.get(kind).stream()
                .filter(name -> accept.contains(kind == Suite.Kind.IDENTITY ? IDENTITY + name : name))
                .toList());
    }

    public Suite choices() {
        return new Suite(Suite.names(algorithms), Suite.names(kems), Suite.names(identities));
    }

    /**
     * These choices without the withdrawn ones. A list of which nothing would be left stays as it is.
     */
    Protection within(Suite allowed) {

        return new Protection(
                narrowed(algorithms, allowed.frames()),
                narrowed(kems, allowed.kems()),
                narrowed(identities, allowed.identities()),
                accept,
                rekeyAfter,
                rekeyAfterFrames,
                maxDelay,
                psk);
    }

    /** Whether keys that were granted under the other's terms would not be granted that way now. */
    public boolean outdates(Protection earlier) {
        return !kems.getFirst().equals(earlier.kems.getFirst())
                || !kems.containsAll(earlier.kems)
                || !psk.map(Psk::id).equals(earlier.psk.map(Psk::id));
    }

    static <A extends Algorithm> List<A> narrowed(List<A> choices, List<String> allowed) {
        List<A> left =
                choices.stream().filter(row -> allowed.contains(row.name())).toList();
        return left.isEmpty() ? choices : left;
    }
}
