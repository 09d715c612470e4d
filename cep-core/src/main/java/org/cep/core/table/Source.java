package org.cep.core.table;

import java.util.List;
import org.cep.core.envelope.OpeningKey;
import org.jspecify.annotations.Nullable;

/** Where the device with some address is. */
public sealed interface Source {
    Admits admits();

    /** Behind this CEP. */
    record Own(Admits admits) implements Source {}

    /** Behind a CEP that was revoked. */
    record Revoked(Admits admits) implements Source {}

    /** Behind no CEP. */
    record Unbound(Admits admits) implements Source {}

    /**
     * Behind a peer.
     *
     * @param unicast how to send to it
     * @param keys those that are held from it
     * @param admits for what it sends outside the policy
     */
    record Remote(long cepId, Route unicast, List<OpeningKey> keys, Admits admits) implements Source {
        public @Nullable OpeningKey key(int id) {
            for (int i = 0; i < keys.size(); i++) {
                if (keys.get(i).id() == id) {
                    return keys.get(i);
                }
            }
            return null;
        }
    }
}
