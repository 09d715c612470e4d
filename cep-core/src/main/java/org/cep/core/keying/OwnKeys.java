package org.cep.core.keying;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.directory.Directory;
import org.cep.core.wire.Bytes;

/** The keys that this CEP owns: which scopes the directory calls for, with which algorithm, and who holds what. */
final class OwnKeys {
    private final Self self;
    private final Map<Scope, Rollover> scopes = new LinkedHashMap<>();

    // What each peer's latest offer said that it accepts. Until one has come, anything.
    private final Map<Long, Set<String>> accepted = new HashMap<>();

    private Directory directory;
    private Protection protection;
    private long nowNanos;
    private int nextId;
    private long rekeys;
    private boolean changed;

    OwnKeys(Self self, Directory directory, Protection protection, long nowNanos) {
        this.self = self;
        this.directory = directory;
        this.protection = protection;
        this.nextId = self.random().nextInt();
        plan(directory, protection, nowNanos);
    }

    void plan(Directory newDirectory, Protection newProtection, long now) {
        directory = newDirectory;
        protection = newProtection;
        accepted.keySet().removeIf(directory::isRevoked);
        Map<Scope, Set<Long>> wanted = wantedScopes();
        scopes.keySet().retainAll(wanted.keySet());
        wanted.forEach((scope, entitled) -> {
            var plan = new Rollover.Plan(entitled, choose(entitled), protection, this::accepts);
            scopes.computeIfAbsent(
                            scope,
                            _ -> new Rollover(
                                    scope, plan, algorithm -> new OwnKey(self, nextId++, scope, algorithm, nowNanos)))
                    .replan(plan, now);
        });
        changed = true;
        advance(now);
    }

    void advance(long now) {
        nowNanos = now;
        for (Rollover rollover : scopes.values()) {
            changed |= rollover.advance(now);
            rekeys += rollover.takeSwitches();
        }
    }

    /** Whether any key was made or switched to since the last call. */
    boolean takeChanged() {
        boolean was = changed;
        changed = false;
        return was;
    }

    /** Notes what a peer accepts, which may change the algorithm of its scopes. */
    void heardFrom(long holder, List<String> algorithms, long now) {
        boolean tookAll = protection.algorithms().stream().allMatch(algorithm -> accepts(holder, algorithm.name()));
        accepted.put(holder, Set.copyOf(algorithms));
        if (!tookAll || !protection.algorithms().stream().allMatch(algorithm -> accepts(holder, algorithm.name()))) {
            plan(directory, protection, now);
        }
    }

    List<OwnKey> keysFor(long holder) {
        return scopesOf(holder).flatMap(rollover -> rollover.keysFor(holder)).toList();
    }

    /** The keys that this peer may still see frames under, whatever it accepts now. */
    List<Integer> idsInUse(long holder) {
        return scopesOf(holder)
                .flatMap(Rollover::keys)
                .filter(key -> key.grantedTo().contains(holder))
                .map(OwnKey::id)
                .toList();
    }

    /** The peer has restarted, and has lost whatever it confirmed. */
    void forgottenBy(long holder) {
        scopesOf(holder)
                .flatMap(Rollover::keys)
                .forEach(key -> key.confirmedBy().remove(holder));
    }

    List<Bytes> piggybackFor(long holder) {
        Rollover pair = scopes.get(new Scope.Pair(holder));
        return pair == null || pair.keysFor(holder).findAny().isEmpty() ? List.of() : pair.piggyback();
    }

    boolean serves(long holder) {
        return scopesOf(holder).allMatch(rollover -> rollover.serves(holder));
    }

    Optional<String> refusedBy(long holder) {
        return scopesOf(holder)
                .flatMap(rollover -> rollover.refusedBy(holder).stream())
                .findFirst();
    }

    Set<Long> overdue(long now) {
        return scopes.values().stream()
                .flatMap(rollover -> rollover.overdue(now))
                .collect(Collectors.toSet());
    }

    KeyTable.Route route(Scope scope) {
        Rollover rollover = scopes.get(scope);
        return rollover == null ? KeyTable.EMPTY.group() : rollover.route();
    }

    long rekeys() {
        return rekeys;
    }

    private Stream<Rollover> scopesOf(long holder) {
        return Stream.of(Scope.GROUP, new Scope.Pair(holder)).flatMap(scope -> Stream.ofNullable(scopes.get(scope)));
    }

    private Map<Scope, Set<Long>> wantedScopes() {
        Map<Scope, Set<Long>> wanted = new LinkedHashMap<>();
        if (directory.byUnit(self.unit()).isPresent()) {
            Set<Long> peers = new LinkedHashSet<>();
            directory.bindings().forEach(binding -> peers.add(binding.unit()));
            peers.remove(self.unit());
            wanted.put(Scope.GROUP, peers);
            peers.forEach(peer -> wanted.put(new Scope.Pair(peer), Set.of(peer)));
        }
        return wanted;
    }

    /** The first preference among those that the most holders accept. */
    private FrameAlgorithm choose(Set<Long> holders) {
        FrameAlgorithm best = protection.algorithms().getFirst();
        long most = -1;
        for (FrameAlgorithm algorithm : protection.algorithms()) {
            long takers = holders.stream()
                    .filter(holder -> accepts(holder, algorithm.name()))
                    .count();
            if (takers > most) {
                best = algorithm;
                most = takers;
            }
        }
        return best;
    }

    private boolean accepts(long holder, String algorithm) {
        Set<String> names = accepted.get(holder);
        return names == null || names.contains(algorithm);
    }
}
