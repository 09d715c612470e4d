package org.cep.core.keying;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamAddress;
import org.cep.core.directory.StreamPolicy;
import org.jspecify.annotations.Nullable;

/**
 * How this CEP sends one stream of the policy. Whatever might shut a subscriber out waits for that subscriber: a new
 * key until it is confirmed, plain frames or the group key until it holds the directory that allows them.
 */
final class Outlet {
    private final long id;
    private final StreamAddress address;
    private final Linger sealing;
    private final Linger listed = new Linger(true);
    private Set<Long> holders = Set.of();
    private List<FrameAlgorithm> algorithms = List.of();
    private List<FrameAlgorithm> readableAlgorithms = List.of();
    private boolean wantsOwnKey;
    private boolean wantsPairwise;
    private boolean hasPlainSubscribers;
    private boolean compatible;

    // Which kind of key carries the stream. Until one has taken over, the group or pair key does.
    private @Nullable Boolean pairwise;
    private long takenOverNanos;
    private boolean exclusive;

    /** {@code before} is how the stream was sent until now. */
    Outlet(StreamPolicy policy, Mode before) {
        id = policy.id();
        address = policy.address();
        sealing = new Linger(before != Mode.PLAIN);
    }

    void follow(
            StreamPolicy policy,
            boolean inPolicy,
            Stage stage,
            Directory directory,
            LocalCep self,
            Protection protection,
            long nowNanos) {
        List<Optional<Binding>> subscribers = policy.subscribers().stream()
                .filter(ied -> !directory.isRevokedIed(ied))
                .map(directory::byIed)
                .toList();
        holders = subscribers.stream()
                .flatMap(Optional::stream)
                .map(Binding::cepId)
                .filter(cepId -> cepId != self.cepId())
                .collect(Collectors.toCollection(LinkedHashSet::new));
        // A CEP in the monitor stage may not be in its cable yet, and a stream with no known subscribers may have some.
        boolean allOpen = inPolicy
                && !policy.subscribers().isEmpty()
                && subscribers.stream()
                        .allMatch(cep -> cep.filter(binding -> binding.stage() != Stage.MONITOR)
                                .isPresent());
        hasPlainSubscribers = stage == Stage.MONITOR || (stage == Stage.PERMISSIVE && !allOpen);
        compatible |= hasPlainSubscribers;
        wantsOwnKey = inPolicy;
        wantsPairwise = policy.pairwise() && !holders.isEmpty();
        algorithms = self.algorithms().frame(policy.algorithm()).map(List::of).orElse(protection.algorithms());
        readableAlgorithms = Need.readable(algorithms, directory, self.algorithms());
        sealing.want(stage != Stage.MONITOR, nowNanos);
        listed.want(inPolicy, nowNanos);
    }

    /** Returns whether anything changed. */
    boolean advance(Progress progress, long nowNanos) {
        BooleanSupplier agreed = () -> holders.stream().allMatch(progress::inStep);
        boolean changed = sealing.advance(agreed, nowNanos);
        changed |= listed.advance(agreed, nowNanos);
        if (compatible
                && !hasPlainSubscribers
                && holders.stream().allMatch(cepId -> holds(cepId, scopesInUse(), progress))) {
            compatible = false;
            changed = true;
        }
        if (isSwitching() && holders.stream().noneMatch(cepId -> delaysSwitch(cepId, progress))) {
            exclusive |= holders.stream().noneMatch(progress::isKeyed);
            pairwise = isPairwiseDue();
            takenOverNanos = nowNanos;
            changed = true;
        }
        if (!exclusive && pairwise != null && nowNanos - takenOverNanos >= Timing.RETIRE_NANOS) {
            exclusive = true;
            changed = true;
        }
        return changed;
    }

    void addNeeds(Map<Scope, Need> needs) {
        for (Scope scope : Stream.concat(scopesInUse().stream(), scopes(isPairwiseDue()).stream())
                .toList()) {
            needs.put(
                    scope,
                    scope instanceof Scope.Copy copy
                            ? new Need(Set.of(copy.holder()), algorithms, exclusive)
                            : new Need(holders, compatible ? readableAlgorithms : algorithms, exclusive));
        }
    }

    List<Scope> scopesInUse() {
        return pairwise == null ? List.of() : scopes(pairwise);
    }

    Mode mode() {
        return !sealing.isOn() ? Mode.PLAIN : compatible ? Mode.COMPATIBLE : Mode.SEALED;
    }

    boolean isNeeded() {
        return listed.isOn();
    }

    boolean isChanging() {
        return sealing.isEnding()
                || listed.isEnding()
                || compatible != hasPlainSubscribers
                || isSwitching()
                || !exclusive;
    }

    /** The subscribers that hold up a change. */
    Stream<Long> awaited(Progress progress) {
        return holders.stream()
                .filter(cepId -> ((sealing.isEnding() || listed.isEnding()) && !progress.inStep(cepId))
                        || (compatible != hasPlainSubscribers && !holds(cepId, scopesInUse(), progress))
                        || (isSwitching() && delaysSwitch(cepId, progress)));
    }

    private boolean isPairwiseDue() {
        return wantsPairwise && !compatible;
    }

    private boolean isSwitching() {
        return wantsOwnKey && (pairwise == null || pairwise != isPairwiseDue());
    }

    private boolean delaysSwitch(long cepId, Progress progress) {
        return progress.isKeyed(cepId) && !(progress.inStep(cepId) && holds(cepId, scopes(isPairwiseDue()), progress));
    }

    private List<Scope> scopes(boolean copies) {
        return copies
                ? holders.stream()
                        .<Scope>map(cepId -> new Scope.Copy(id, address, cepId))
                        .toList()
                : List.of(new Scope.Shared(id, address));
    }

    private static boolean holds(long cepId, List<Scope> scopes, Progress progress) {
        return !scopes.isEmpty() && scopes.stream().allMatch(scope -> progress.holds(cepId, scope));
    }
}
