package org.cep.appliance.run;

import static java.util.Objects.requireNonNull;

import java.io.UncheckedIOException;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.cep.appliance.state.CepState;
import org.cep.core.alarm.Alarm;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.directory.Identity;
import org.cep.core.directory.Signer;
import org.cep.core.directory.Suite;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.cli.Failures;
import org.cep.host.net.Reply;
import org.jspecify.annotations.Nullable;

/** Makes and stores this CEP's next identity key, when the operator, the file or the authority calls for one. */
final class KeyRotation {
    private static final int PATIENCE_MILLIS = 5_000;
    private static final int CHECK_MILLIS = 20;

    private final CepState state;
    private final ControlPlane control;
    private final SecureRandom random;
    private final Consumer<String> log;
    private @Nullable Signer next;
    private volatile @Nullable String trouble;

    KeyRotation(CepState state, ControlPlane control, SecureRandom random, Consumer<String> log) {
        this.state = state;
        this.control = control;
        this.random = random;
        this.log = log;
        state.nextKey(Algorithms.standard(), random).ifPresent(this::propose);
    }

    /** Starts a rotation if one is due. */
    synchronized void check() {
        try {
            if (!isUnderWay()) {
                control.identityDue().ifPresent(this::begin);
            }
            trouble = null;
        } catch (Problem | UncheckedIOException e) {
            trouble = Failures.describe(e);
        }
    }

    /** Answers {@code cep rotate-key}. With no algorithm it takes the first choice. */
    synchronized Reply rotate(String algorithm) {
        try {
            boolean earlier = isUnderWay();
            if (!earlier) {
                begin(choose(algorithm));
            }
            Identity wanted = requireNonNull(next).identity();
            for (int waited = 0; waited < PATIENCE_MILLIS && isUnderWay(); waited += CHECK_MILLIS) {
                LockSupport.parkNanos(CHECK_MILLIS * 1_000_000L);
            }
            String key =
                    (earlier ? "earlier rotation's " : "new ") + wanted.algorithm() + " key " + wanted.fingerprint();
            return isUnderWay()
                    ? new Reply(
                            1,
                            "",
                            "The " + key + " takes over once the authority has bound it, which it has not yet."
                                    + " Until then the old key stays in use.\n")
                    : new Reply(0, "The " + key + " is in use.\n", "");
        } catch (Problem | UncheckedIOException e) {
            return new Reply(1, "", Failures.describe(e) + "\n");
        }
    }

    Optional<Alarm> alarm() {
        return Optional.ofNullable(trouble).map(why -> new Alarm(Alarm.Kind.IDENTITY_OUTDATED, why));
    }

    private SignatureScheme choose(String algorithm) {
        List<SignatureScheme> choices = control.identityChoices();
        return choices.stream()
                .filter(scheme -> algorithm.isEmpty() || scheme.name().equalsIgnoreCase(algorithm))
                .findFirst()
                .orElseThrow(() -> new Problem(Text.quote(algorithm)
                        + " is not among the allowed choices in protection.identity, which are "
                        + String.join(", ", Suite.names(choices)) + "; change the file and run cep reload"));
    }

    /** The waiting key's file goes once the directory that binds it is stored, and only then may another be made. */
    private boolean isUnderWay() {
        if (next != null && !state.hasNextKey()) {
            log.accept("the new " + next.identity().algorithm() + " identity key is in use");
            next = null;
        }
        return next != null;
    }

    private void begin(SignatureScheme scheme) {
        Signer key = Signer.generate(scheme, random);
        state.storeNextKey(key);
        propose(key);
    }

    private void propose(Signer key) {
        next = key;
        control.rotateTo(key);
    }
}
