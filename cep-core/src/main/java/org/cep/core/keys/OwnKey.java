package org.cep.core.keys;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.cep.core.control.Timing;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.Secret;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.envelope.FrameSequence;
import org.cep.core.envelope.SealingKey;
import org.cep.core.envelope.TrafficKey;
import org.cep.core.plan.Scope;
import org.cep.core.wire.Bytes;
import org.jspecify.annotations.Nullable;

/** A key that this CEP made, through its generations, and who has been given it. */
final class OwnKey {
    /** A switch is forced this many frames before the usage limit: over ten seconds of a full link. */
    private static final long LIMIT_MARGIN = 1 << 20;

    final Scope scope;

    /** Those who are taken to know it, whether or not they ever said so. */
    final Set<Long> grantedTo = new HashSet<>();

    /** Whether it is to be replaced by an ordinary rollover, whatever its age. */
    boolean outdated;

    /** Whether any table has had it. */
    boolean used;

    /** Whether its frames must move to a newer key, without waiting any longer for subscribers. */
    boolean expired;

    /** Since when we know that a revoked CEP can read what it encrypts. */
    @Nullable
    Long exposedNanos;

    /** Whether an earlier process made it. Such a key is never granted, so it serves only those who still hold it. */
    final boolean adopted;

    /** Those who have said that they do not hold this adopted key. */
    final Set<Long> lostBy = new HashSet<>();

    /** Whether this adopted key no longer waits for a silent subscriber, if one that answers has lost it. */
    boolean yields;

    private final long madeNanos;
    private KeyStatement statement;
    private SealingKey sealing;
    private long generationNanos;

    OwnKey(LocalCep self, int id, Scope scope, FrameAlgorithm algorithm, FrameSequence sequence, long nowNanos) {
        this.scope = scope;
        adopted = false;
        Supplier<Secret> secrets = () -> Secret.random(FrameAlgorithm.KEY_LENGTH, self.random());
        SignatureScheme scheme = algorithm.signature();
        SignatureScheme.SigningKey signing = null;
        if (scheme != null) {
            Secret seed = Secret.random(SignatureScheme.SEED_LENGTH, self.random());
            signing = scheme.signingKey(seed);
            seed.erase();
        }
        sealing = new SealingKey(id, algorithm, secrets.get(), secrets.get(), signing, sequence);
        statement = new KeyStatement(
                id,
                scope,
                algorithm.name(),
                signing == null ? Bytes.EMPTY : Bytes.of(signing.publicKey()),
                Bytes.EMPTY);
        madeNanos = nowNanos;
        generationNanos = nowNanos - Timing.GENERATION_NANOS;
    }

    /** Adopts a key that any of these CEPs may have been given. */
    OwnKey(SealingKey key, Scope scope, Set<Long> holders, long nowNanos) {
        this.scope = scope;
        adopted = true;
        outdated = true;
        grantedTo.addAll(holders);
        sealing = key;
        statement = new KeyStatement(key.id(), scope, key.algorithm().name(), Bytes.EMPTY, Bytes.EMPTY);
        madeNanos = nowNanos;
    }

    int baseId() {
        return TrafficKey.baseId(sealing.id());
    }

    FrameAlgorithm algorithm() {
        return sealing.algorithm();
    }

    SealingKey sealing() {
        return sealing;
    }

    long ageNanos(long nowNanos) {
        return nowNanos - madeNanos;
    }

    /** If the key signs frames, signs its statement with the identity key that subscribers now expect. */
    Optional<KeyStatement> attest(LocalCep self) {
        if (sealing.signingKey() == null) {
            return Optional.empty();
        }
        statement = statement.signedBy(self);
        return Optional.of(statement);
    }

    GrantPayload.Key grantTo(SealingKey.Subscriber subscriber) {
        grantedTo.add(subscriber.cepId());
        return new GrantPayload.Key(statement, sealing.secretsFor(subscriber));
    }

    /** Whether granting it would let a newcomer read frames from before this counter. */
    boolean revealsBefore(long counter) {
        return algorithm().encrypts() && sealing.wasUsedBefore(counter);
    }

    /** Moves to the next generation, unless the last move was too recent for every subscriber to have followed. */
    Optional<SealingKey> leaveGeneration(long nowNanos) {
        if (nowNanos - generationNanos < Timing.GENERATION_NANOS || isLastGeneration()) {
            return Optional.empty();
        }
        SealingKey left = sealing;
        sealing = left.nextGeneration();
        statement = new KeyStatement(sealing.id(), scope, statement.algorithm(), Bytes.EMPTY, Bytes.EMPTY);
        generationNanos = nowNanos;
        return Optional.of(left);
    }

    /** Whether it has done enough for a successor to be prepared. */
    boolean isWorn(long rekeyAfterFrames) {
        return sealing.used() >= Math.min(rekeyAfterFrames, algorithm().frameLimit() / 2)
                || TrafficKey.generation(sealing.id()) >= TrafficKey.GENERATIONS / 2;
    }

    boolean isNearItsLimit() {
        long limit = algorithm().frameLimit();
        return sealing.used() >= limit - Math.min(LIMIT_MARGIN, limit / 4) || isLastGeneration();
    }

    private boolean isLastGeneration() {
        return TrafficKey.generation(sealing.id()) == TrafficKey.GENERATIONS - 1;
    }
}
