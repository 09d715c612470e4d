package org.cep.core.keying;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamPolicy;

/** Turns the directory's stages and stream policy into the keys to make and the way to treat each frame, step by step. */
final class Staging {
    private final LocalCep self;
    private final Progress progress;
    private final Map<Long, Admission> peers = new LinkedHashMap<>();
    private final Map<Long, StreamState> streams = new LinkedHashMap<>();
    private final Linger sealing = new Linger(false);
    private List<StreamState> changing = List.of();
    private Protection protection;
    private List<FrameAlgorithm> multicast = List.of();
    private Stage stage = Stage.ENFORCE;
    private boolean bound;
    private long followedNanos;

    Staging(LocalCep self, Protection protection, Progress progress) {
        this.self = self;
        this.protection = protection;
        this.progress = progress;
    }

    void follow(Directory directory, Protection newProtection, long nowNanos) {
        Mode before = mode();
        boolean admittedStrangers = stage != Stage.ENFORCE;
        Binding own = directory.byCepId(self.cepId()).orElse(null);
        protection = newProtection;
        followedNanos = nowNanos;
        bound = own != null;
        stage = own == null ? Stage.ENFORCE : own.stage();
        sealing.want(stage != Stage.MONITOR, nowNanos);
        // Nothing says who receives multicast outside the policy, so it stays readable until this CEP enforces.
        multicast = stage == Stage.ENFORCE
                ? protection.algorithms()
                : Need.readable(protection.algorithms(), directory, self.algorithms());
        peers.keySet().removeIf(cepId -> !bound || directory.isRevoked(cepId));
        if (own == null) {
            streams.clear();
        } else {
            for (Binding peer : directory.bindings()) {
                if (peer.cepId() != own.cepId()) {
                    peers.computeIfAbsent(peer.cepId(), _ -> new Admission(admittedStrangers))
                            .follow(stage, Optional.of(peer), Stage.ENFORCE, false, nowNanos);
                }
            }
            followStreams(directory, own, before, nowNanos);
        }
        changing = List.copyOf(streams.values());
        advance(nowNanos);
    }

    /** Takes the steps that the peers' progress allows. Returns whether there were any. */
    boolean advance(long nowNanos) {
        boolean changed = sealing.advance(() -> peers.keySet().stream().allMatch(progress::inStep), nowNanos);
        for (Admission peer : peers.values()) {
            changed |= peer.advance(progress, nowNanos);
        }
        if (!changing.isEmpty()) {
            for (StreamState stream : changing) {
                changed |= stream.advance(progress, nowNanos);
            }
            changing = changing.stream().filter(StreamState::isChanging).toList();
            changed |= streams.values().removeIf(StreamState::isGone);
        }
        return changed;
    }

    Map<Scope, Need> needs() {
        Map<Scope, Need> needs = new LinkedHashMap<>();
        if (bound) {

            needs.put(Scope.GROUP, new Need(new LinkedHashSet<>(peers.keySet()), multicast, false));
            peers.keySet()
                    .forEach(cepId ->
                            needs.put(new Scope.Pair(cepId), new Need(Set.of(cepId), protection.algorithms(), false)));
            streams.values().forEach(stream -> stream.addNeeds(needs));
        }
        return needs;
    }

    Stage stage() {
        return stage;
    }

    /** How traffic outside the policy is sent. */
    Mode mode() {
        return !sealing.isOn() ? Mode.PLAIN : stage == Stage.ENFORCE ? Mode.SEALED : Mode.COMPATIBLE;
    }

    boolean admitsPlainFrom(long cepId) {
        Admission peer = peers.get(cepId);
        return peer != null && peer.admitsPlain();
    }

    StreamTable table(Function<Scope, KeyTable.Route> routes) {
        return new StreamTable(
                streams.values().stream().map(stream -> stream.entry(routes)).toList());
    }

    /** The peers that have held up a change for long enough to tell anyone. */
    Set<Long> awaited(long nowNanos) {
        Set<Long> cepIds = new HashSet<>();
        if (nowNanos - followedNanos >= Timing.SILENCE_NANOS) {
            peers.keySet().stream()
                    .filter(cepId -> sealing.isEnding() && !progress.inStep(cepId))
                    .forEach(cepIds::add);
            peers.values().forEach(peer -> peer.awaited(progress).forEach(cepIds::add));
            changing.forEach(stream -> stream.awaited(progress).forEach(cepIds::add));
        }
        return cepIds;
    }

    private void followStreams(Directory directory, Binding own, Mode before, long nowNanos) {
        Map<Long, StreamPolicy> listed = new HashMap<>();
        for (StreamPolicy policy : directory.streams()) {
            long id = policy.id();
            listed.put(id, policy);
            streams.computeIfAbsent(
                    id,
                    _ -> new StreamState(
                            policy,
                            directory
                                    .byIed(policy.publisher())
                                    .filter(cep -> admitsPlainFrom(cep.cepId()))
                                    .isPresent()));
        }
        streams.forEach(
                (id, stream) -> stream.follow(listed.get(id), directory, own, self, protection, before, nowNanos));
    }
}
