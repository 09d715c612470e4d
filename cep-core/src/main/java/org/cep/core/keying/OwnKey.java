package org.cep.core.keying;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.Secret;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.envelope.SealingKey;
import org.cep.core.wire.Bytes;

/** A key that this CEP made, and who has been given it. */
final class OwnKey {
    private KeyStatement statement;
    private final Secret secret;
    private final SealingKey sealing;
    private final boolean exclusive;
    private final long madeNanos;
    private final Set<Long> grantedTo = new HashSet<>();
    private final Set<Long> confirmedBy = new HashSet<>();

    OwnKey(LocalCep self, int id, Scope scope, FrameAlgorithm algorithm, boolean exclusive, long nowNanos) {
        this.exclusive = exclusive;
        SignatureScheme scheme = algorithm.signature();
        SignatureScheme.SigningKey signing =
                scheme == null ? null : scheme.signingKey(Secret.random(SignatureScheme.SEED_LENGTH, self.random()));
        statement = signing == null
                ? new KeyStatement(id, scope, algorithm.name(), Bytes.EMPTY, Bytes.EMPTY)
                : new KeyStatement(id, scope, algorithm.name(), Bytes.of(signing.publicKey()), Bytes.EMPTY)
                        .signedBy(self);
        secret = Secret.random(FrameAlgorithm.KEY_LENGTH, self.random());
        sealing = new SealingKey(id, algorithm, secret, signing);
        madeNanos = nowNanos;
    }

    int id() {
        return sealing.id();
    }

    String algorithm() {
        return statement.algorithm();
    }

    /** The statement, if the key signs frames. */
    Optional<KeyStatement> signedStatement() {
        return Optional.of(statement).filter(_ -> sealing.signingKey() != null);
    }

    /** Signs the statement again, with the identity key that its holders now expect. */
    void restate(LocalCep self) {
        statement = signedStatement().map(old -> old.signedBy(self)).orElse(statement);
    }

    boolean isExclusive() {
        return exclusive;
    }

    SealingKey sealing() {
        return sealing;
    }

    long ageNanos(long nowNanos) {
        return nowNanos - madeNanos;
    }

    /** From here on the holder is taken to know the key, whether or not it ever confirms. */
    GrantPayload.Key grantTo(long holder) {
        grantedTo.add(holder);
        return new GrantPayload.Key(statement, secret, sealing.used(), exclusive);
    }

    Set<Long> grantedTo() {
        return grantedTo;
    }

    Set<Long> confirmedBy() {
        return confirmedBy;
    }

    void erase() {
        secret.erase();
    }
}
