package org.cep.core.table;

import org.cep.core.envelope.Seal;
import org.cep.core.envelope.SealingKey;
import org.cep.core.plan.Mode;
import org.cep.core.plan.Plan;
import org.jspecify.annotations.Nullable;

/**
 * How some frames from the device are sent now.
 *
 * @param seal null while unicast has no confirmed key, and at a CEP that is revoked
 * @param wanted what the plan calls for, which the other fields are moving towards
 */
public record Route(Mode mode, @Nullable Seal seal, Plan.Sending wanted, Transition plain, Transition sharedTags) {
    /** A route that has nothing to wait for. */
    public static Route settled(Plan.Sending wanted, @Nullable Seal seal) {
        return new Route(
                wanted.mode(),
                seal,
                wanted,
                Transition.settled(wanted.mode() == Mode.PLAIN),
                Transition.settled(wanted.audience().sharedTags()));
    }

    /**
     * Whether readable envelopes end in their frame's PRP trailer. A RedBox would keep only the first LAN's envelope, even
     * one that the CEP behind it cannot open, so that CEP gets both once the stage is {@code enforce}.
     */
    public boolean showsTrailer() {
        return mode != Mode.SEALED || !wanted.throughRedBox();
    }

    public @Nullable SealingKey key() {
        return seal == null ? null : seal.key();
    }
}
