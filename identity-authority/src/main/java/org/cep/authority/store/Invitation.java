package org.cep.authority.store;

import java.time.Duration;
import java.time.Instant;
import org.cep.core.crypto.Secret;
import org.cep.core.directory.Role;

/**
 * The operator's permission for one CEP to enrol.
 *
 * @param replaces whether enrolling revokes the CEP that has this name now
 * @param usedBy the cepId that enrolled with it, once one has
 * @param expires by the authority's own clock
 */
public record Invitation(
        long id,
        String name,
        String bus,
        Role role,
        Secret secret,
        boolean replaces,
        State state,
        long usedBy,
        Instant expires) {
    public static final Duration USUAL_VALIDITY = Duration.ofDays(7);

    /** Only an open invitation reserves its name and addresses, and only an open one keeps its secret. */
    public enum State {
        OPEN,
        USED,
        CANCELLED,
        /** Listed until the name is invited again or revoked. */
        EXPIRED
    }

    public Invitation used(long cepId) {
        return closed(State.USED, cepId);
    }

    public Invitation cancelled() {
        return closed(State.CANCELLED, 0);
    }

    /** The invitation as it stands at this time, whether or not its expiry has been stored yet. */
    public Invitation at(Instant now) {
        return state == State.OPEN && !now.isBefore(expires) ? closed(State.EXPIRED, 0) : this;
    }

    public Invitation withRole(Role newRole) {
        return new Invitation(id, name, bus, newRole, secret, replaces, state, usedBy, expires);
    }

    private Invitation closed(State how, long cepId) {
        return new Invitation(id, name, bus, role, Secret.copyOf(new byte[0]), replaces, how, cepId, expires);
    }
}
