package org.cep.core.plan;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiPredicate;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Lan;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamPolicy;
import org.jspecify.annotations.Nullable;

/**
 * What one CEP should do, once its peers have followed. A CEP that is revoked has no peers, streams or keys.
 *
 * @param multicast how multicast outside the policy is to be sent
 * @param keys the keys to make
 */
public record Plan(
        long cepId,
        Directory directory,
        Stage stage,
        Sending multicast,
        List<PeerPlan> peers,
        List<StreamPlan> streams,
        Map<Scope, KeyPlan> keys,
        long maxDelayNanos) {
    /**
     * How some frames are to be sent.
     *
     * @param throughRedBox whether we enforce on one PRP LAN, and a CEP of the audience is on both
     */
    public record Sending(Mode mode, Scope scope, Audience audience, boolean throughRedBox) {
        public Sending(Mode mode, Scope scope, Audience audience) {
            this(mode, scope, audience, false);
        }
    }

    /**
     * Another CEP: how to send it unicast, and the rules for what it sends outside the policy.
     *
     * @param team it and any partner that is a peer too; the first stands for both
     * @param sharedTags whether its multicast outside the policy has shared tags
     */
    public record PeerPlan(
            Binding binding, List<Binding> team, Sending unicast, StageRules rules, boolean sharedTags) {}

    /**
     * A stream of the policy.
     *
     * @param publisher the only CEP that may seal it, but for its partner
     * @param sending null unless that is this one
     */
    public record StreamPlan(
            long id,
            StreamPolicy policy,
            StageRules rules,
            OptionalLong publisher,
            boolean subscribed,
            boolean sharedTags,
            @Nullable Sending sending) {}

    /** A key that is called for, and the CEPs that may hold it. */
    public record KeyPlan(FrameAlgorithm algorithm, Set<Long> subscribers) {}

    /** The plan, where {@code accepts} says whether a peer takes a frame algorithm, as far as is known. */
    public static Plan of(
            long cepId,
            Directory directory,
            Protection protection,
            Algorithms table,
            BiPredicate<Long, FrameAlgorithm> accepts) {
        return new Planner(cepId, directory, protection, table, accepts).plan();
    }

    /** The most keys that this peer has reason to grant us at once: a current and a next one for each thing that it sends. */
    public int keysDueFrom(long peer) {
        long publisher = directory.lanOf(cepId) == Lan.BOTH
                ? directory
                        .byCepId(peer)
                        .map(cep -> directory.withPartner(cep).getFirst().cepId())
                        .orElse(peer)
                : peer;
        long subscribed = streams.stream()
                .filter(stream -> stream.subscribed && stream.publisher.equals(OptionalLong.of(publisher)))
                .count();
        return 2 * (2 + (int) subscribed);
    }
}
