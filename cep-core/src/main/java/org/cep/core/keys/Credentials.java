package org.cep.core.keys;

import java.util.Optional;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Signer;
import org.jspecify.annotations.Nullable;

/** This CEP's identity key, and the one that is to replace it. The directory says when. */
public final class Credentials {
    private Signer current;
    private @Nullable Signer next;
    private boolean tryNext;

    Credentials(Signer current) {
        this.current = current;
    }

    Signer current() {
        return current;
    }

    public Optional<Signer> next() {
        return Optional.ofNullable(next);
    }

    public void propose(Signer key) {
        next = key;
    }

    /** Returns whether the next key has just taken over. */
    public boolean follow(Binding own) {
        if (next == null || !next.identity().equals(own.identity())) {
            return false;
        }
        current = next;
        next = null;
        tryNext = false;
        return true;
    }

    /** The authority may have bound the next key without our hearing of it, so that is tried when the current one fails. */
    public Signer forSubscription() {
        return tryNext && next != null ? next : current;
    }

    /** A subscription has ended unanswered. Returns whether there is another key to try at once. */
    public boolean failed() {
        tryNext = next != null && !tryNext;
        return tryNext;
    }
}
