package org.cep.core.keying;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Signer;
import org.jspecify.annotations.Nullable;

/** This CEP's identity key, and the one that is to replace it. The directory says when. */
public final class Credentials {
    private Signer current;
    private @Nullable Signer next;
    private boolean triedCurrent;

    Credentials(Signer current) {
        this.current = current;
    }

    Signer current() {
        return current;
    }

    Optional<Signer> next() {
        return Optional.ofNullable(next);
    }

    void propose(Signer key) {
        next = key;
    }

    /** Returns whether the next key has just taken over. */
    boolean follow(Binding own) {
        if (next == null || !next.identity().equals(own.identity())) {
            return false;
        }
        current = next;
        next = null;
        return true;
    }

    /** The authority may have bound the next key without our hearing of it, so the two take turns. */
    Signer forSubscription() {
        triedCurrent = next == null || !triedCurrent;
        return triedCurrent ? current : requireNonNull(next);
    }
}
