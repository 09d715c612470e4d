package org.cep.core.table;

import java.util.OptionalLong;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamPolicy;
import org.jspecify.annotations.Nullable;

/**
 * One stream of the policy.
 *
 * @param publisher the only CEP that may seal it, but for its partner
 * @param stage this CEP's stage for it
 * @param route how we send it, if it is ours
 */
public record StreamRow(
        long id,
        StreamPolicy policy,
        OptionalLong publisher,
        boolean subscribed,
        Stage stage,
        Admits admits,
        @Nullable Route route) {
    public boolean isPublishedBy(long cepId) {
        return publisher.isPresent() && publisher.getAsLong() == cepId;
    }
}
