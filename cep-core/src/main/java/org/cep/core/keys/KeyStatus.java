package org.cep.core.keys;

import org.cep.core.plan.Scope;

/**
 * A traffic key that is in use, or waits to be.
 *
 * @param peer the publisher of a key that we hold, the subscriber of our own pair key, and otherwise empty
 * @param ageNanos since we made it, or since it was granted to us
 */
public record KeyStatus(boolean own, String peer, Scope scope, int id, String algorithm, long ageNanos) {}
