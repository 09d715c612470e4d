package org.cep.core.plan;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Lan;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.envelope.SubscriberTag;
import org.cep.core.plan.Plan.KeyPlan;
import org.cep.core.plan.Plan.PeerPlan;
import org.cep.core.plan.Plan.Sending;
import org.cep.core.plan.Plan.StreamPlan;

/** Works out one {@link Plan}. */
final class Planner {
    private final long cepId;
    private final Directory directory;
    private final Protection protection;
    private final Algorithms table;
    private final BiPredicate<Long, FrameAlgorithm> accepts;
    private final LanView view;
    private final Map<Lan, Long> cepsOn;
    private final Map<Scope, KeyPlan> keys = new LinkedHashMap<>();

    Planner(
            long cepId,
            Directory directory,
            Protection protection,
            Algorithms table,
            BiPredicate<Long, FrameAlgorithm> accepts) {
        this.cepId = cepId;
        this.directory = directory;
        this.protection = protection;
        this.table = table;
        this.accepts = accepts;
        view = new LanView(directory, directory.lanOf(cepId));
        cepsOn = directory.bindings().stream().collect(Collectors.groupingBy(Binding::lan, Collectors.counting()));
    }

    Plan plan() {
        long maxDelay = protection.maxDelay().toNanos();
        Binding own = directory.byCepId(cepId).orElse(null);
        if (own == null) {
            Sending nothing = new Sending(Mode.SEALED, Scope.GROUP, Audience.of(Set.of()));
            return new Plan(cepId, directory, Stage.ENFORCE, nothing, List.of(), List.of(), keys, maxDelay);
        }
        List<Binding> others = directory.peersOf(cepId);
        Set<Long> everyone =
                new LinkedHashSet<>(others.stream().map(Binding::cepId).toList());
        Mode mode = StageRules.unlisted(own.stage(), false).mode();
        keys.put(Scope.GROUP, choose(candidates(protection.algorithms(), mode), everyone));
        List<PeerPlan> peers = others.stream().map(peer -> peer(own, peer)).toList();
        List<StreamPlan> streams =
                directory.streams().stream().map(stream -> stream(own, stream)).toList();
        Sending multicast = new Sending(
                mode, Scope.GROUP, new Audience(everyone, sharesTags(own)), throughRedBox(own.stage(), everyone));
        return new Plan(cepId, directory, own.stage(), multicast, peers, streams, keys, maxDelay);
    }

    private PeerPlan peer(Binding own, Binding peer) {
        List<Binding> team = view.team(peer);
        Scope scope = new Scope.Pair(team.getFirst().cepId(), team.size() > 1);
        Audience audience = Audience.of(
                new LinkedHashSet<>(team.stream().map(Binding::cepId).toList()));
        keys.put(scope, choose(protection.algorithms(), audience.cepIds()));
        Stage stage = view.stage(peer);
        Mode mode = StageRules.unlisted(own.stage(), stage != Stage.MONITOR && !awaitsPartner(own, peer))
                .mode();
        return new PeerPlan(
                peer,
                team,
                new Sending(mode, scope, audience, throughRedBox(own.stage(), audience.cepIds())),
                StageRules.unlisted(stage, false),
                sharesTags(peer));
    }

    /** A CEP behind a RedBox still admits the plain copies from our other LAN, and could not match a wrapped frame to them. */
    private boolean awaitsPartner(Binding own, Binding subscriber) {
        return subscriber.lan() == Lan.BOTH && new LanView(directory, Lan.BOTH).stage(own) == Stage.MONITOR;
    }

    private boolean throughRedBox(Stage stage, Set<Long> audience) {
        return stage == Stage.ENFORCE
                && view.lan() != Lan.BOTH
                && audience.stream().anyMatch(cep -> directory.lanOf(cep) == Lan.BOTH);
    }

    /** Whether a CEP has too many peers for a tag each. The fuller LAN decides for both, so that partners agree. */
    private boolean sharesTags(Binding cep) {
        long onA = cepsOn.getOrDefault(Lan.A, 0L);
        long onB = cepsOn.getOrDefault(Lan.B, 0L);
        long reached = cepsOn.getOrDefault(Lan.BOTH, 0L) + (cep.lan() == Lan.BOTH ? onA + onB : Math.max(onA, onB));
        return reached - 1 > SubscriberTag.GROUPS;
    }

    private StreamPlan stream(Binding own, StreamPolicy policy) {
        long id = policy.id();
        StageRules rules = StageRules.of(policy, view::stageOf, view::isRevoked);
        Optional<Binding> publishing = view.teamOf(policy.publisher()).stream().findFirst();
        OptionalLong publisher = publishing.stream().mapToLong(Binding::cepId).findAny();
        Audience audience = Audience.of(policy, directory, publishing);
        Sending sending = null;
        if (publisher.equals(OptionalLong.of(cepId))) {
            Stage stage = rules.at(own.stage());
            boolean awaits = stage == Stage.PERMISSIVE
                    && audience.cepIds().stream()
                            .flatMap(cep -> directory.byCepId(cep).stream())
                            .anyMatch(cep -> awaitsPartner(own, cep));
            Mode mode = awaits ? Mode.COMPATIBLE : rules.mode();
            sending = new Sending(
                    mode, scope(id, policy, mode, audience), audience, throughRedBox(stage, audience.cepIds()));
        }
        boolean subscribed = policy.subscribers().stream().anyMatch(own.role().ieds()::contains);
        return new StreamPlan(id, policy, rules, publisher, subscribed, audience.sharedTags(), sending);
    }

    /** A stream has a key apart only for its own algorithm, or to keep it secret from those who do not subscribe. */
    private Scope scope(long id, StreamPolicy policy, Mode mode, Audience audience) {
        List<FrameAlgorithm> preferred =
                table.frameOrEquivalent(policy.algorithm()).map(List::of).orElse(protection.algorithms());
        KeyPlan key = choose(candidates(preferred, mode), audience.cepIds());
        if (!key.algorithm().encrypts()
                && key.algorithm().equals(requireNonNull(keys.get(Scope.GROUP)).algorithm())) {
            return Scope.GROUP;
        }
        Scope own = new Scope.OneStream(id, policy.address());
        keys.put(own, key);
        return own;
    }

    /** Until frames are fully sealed, the algorithms that leave them readable. Withdrawn ones only if there is no other. */
    private List<FrameAlgorithm> candidates(List<FrameAlgorithm> preferred, Mode mode) {
        return mode == Mode.SEALED
                ? preferred
                : Protection.narrowed(
                        Stream.concat(preferred.stream(), table.frames().stream())
                                .filter(FrameAlgorithm::leavesReadable)
                                .distinct()
                                .toList(),
                        directory.allowed(table).frames());
    }

    /** The first preference among those that the most subscribers accept. */
    private KeyPlan choose(List<FrameAlgorithm> candidates, Set<Long> subscribers) {
        FrameAlgorithm best = protection.algorithms().getFirst();
        long most = -1;
        for (FrameAlgorithm algorithm : candidates) {
            long takers = subscribers.stream()
                    .filter(cep -> accepts.test(cep, algorithm))
                    .count();
            if (takers > most) {
                best = algorithm;
                most = takers;
            }
        }
        return new KeyPlan(best, subscribers);
    }
}
