package org.cep.authority.store;

import org.cep.core.crypto.Secret;
import org.cep.core.directory.Role;

/**
 * The operator's permission for one CEP to enrol.
 *
 * @param replaces whether enrolling revokes the CEP that has this name now
 * @param usedBy the unit that enrolled with it, once one has
 */
public record Invitation(
        long id, String name, String bus, Role role, Secret secret, boolean replaces, State state, long usedBy) {
    /** Only an open invitation reserves its name and addresses, and only an open one keeps its secret. */
    public enum State {
        OPEN,
        USED,
        CANCELLED
    }

    public Invitation used(long cepId) {
        return new Invitation(id, name, bus, role, Secret.copyOf(new byte[0]), replaces, State.USED, cepId);
    }

    public Invitation cancelled() {
        return new Invitation(id, name, bus, role, Secret.copyOf(new byte[0]), replaces, State.CANCELLED, 0);
    }

    public Invitation withRole(Role newRole) {
        return new Invitation(id, name, bus, newRole, secret, replaces, state, usedBy);
    }
}
