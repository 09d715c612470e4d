package org.cep.core.table;

import java.util.List;
import org.cep.core.envelope.DuplicateWindow;
import org.cep.core.envelope.OpeningKey;
import org.jspecify.annotations.Nullable;

/** Where the device with some address is. */
public sealed interface Source {
    Admits admits();

    /** Behind this CEP. */
    record Own(Admits admits) implements Source {}

    /** Behind a CEP that was revoked. */
    record Revoked(Admits admits) implements Source {}

    /**
     * A device's CEP on LAN B, as one that is on both LANs sees it.
     *
     * @param delivered is this one device's, and passes from table to table
     */
    record Partner(long cepId, DuplicateWindow delivered) {}

    /** Behind no CEP. */
    record Unbound(Admits admits) implements Source {}

    /**
     * Behind a peer, or behind a peer on each PRP LAN. Such a pair is one publisher, known by the id of its CEP on LAN A.
     *
     * @param unicast how to send to it
     * @param keys those that are held from it, and from its partner
     * @param admits for what it sends outside the policy
     * @param behindRedBox whether we are on one PRP LAN and it is on both, so that its frames get their trailers on the way
     */
    record Remote(
            long cepId,
            Route unicast,
            List<OpeningKey> keys,
            Admits admits,
            @Nullable Partner partner,
            boolean behindRedBox)
            implements Source {
        public Remote(long cepId, Route unicast, List<OpeningKey> keys, Admits admits) {
            this(cepId, unicast, keys, admits, null, false);
        }

        /** Whether this CEP seals the device's frames. */
        public boolean isBehind(long cep) {
            return cep == cepId || (partner != null && cep == partner.cepId());
        }

        public boolean hasKeyInKernel() {
            for (int i = 0; i < keys.size(); i++) {
                if (keys.get(i).isInKernel()) {
                    return true;
                }
            }
            return false;
        }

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
