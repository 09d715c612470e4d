package org.cep.core.keying;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.wire.Bytes;

/** The keys that this CEP owns: one rollover for each scope, the choice of algorithm, and who holds what. */
final class OwnKeys {
    private final LocalCep self;
    private final Map<Scope, Rollover> scopes = new LinkedHashMap<>();
    private final Map<Long, List<Rollover>> byHolder = new HashMap<>();

    // What each peer's latest offer said that it accepts. Until one has come, anything.
    private final Map<Long, Set<String>> accepted = new HashMap<>();

    private final List<KeyStatement> statements = new ArrayList<>();
    private Map<Scope, Need> needs = Map.of();
    private Protection protection;
    private int nextId;
    private long rekeys;
    private boolean changed;

    OwnKeys(LocalCep self, Protection protection) {
        this.self = self;
        this.protection = protection;
        this.nextId = self.random().nextInt();
    }

    void plan(Map<Scope, Need> newNeeds, Protection newProtection, long nowNanos) {
        needs = newNeeds;
        protection = newProtection;
        scopes.keySet().retainAll(needs.keySet());
        byHolder.clear();
        needs.forEach((scope, need) -> {
            var plan = new Rollover.Plan(need.holders(), choose(need), need.exclusive(), protection, this::accepts);
            Rollover rollover =
                    scopes.computeIfAbsent(scope, _ -> new Rollover(scope, plan, (due, now) -> mint(scope, due, now)));
            rollover.replan(plan, nowNanos);
            need.holders()
                    .forEach(holder -> byHolder.computeIfAbsent(holder, _ -> new ArrayList<>())
                            .add(rollover));
        });
        accepted.keySet().retainAll(byHolder.keySet());
        changed = true;
        advance(nowNanos);
    }

    void advance(long nowNanos) {
        for (Rollover rollover : scopes.values()) {
            changed |= rollover.advance(nowNanos);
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
    void heardFrom(long holder, List<String> algorithms, long nowNanos) {
        List<FrameAlgorithm> before = takenBy(holder);
        accepted.put(holder, Set.copyOf(algorithms));
        if (!takenBy(holder).equals(before)) {
            plan(needs, protection, nowNanos);
        }
    }

    /** Replaces the keys that this peer holds. */
    void outdate(long holder) {
        scopesOf(holder).forEach(Rollover::outdate);
    }

    /** Replaces every key. */
    void outdate() {
        scopes.values().forEach(Rollover::outdate);
    }

    /** This CEP's binding has changed, so its statements are made afresh. */
    void restate() {
        scopes.values().stream().flatMap(Rollover::keys).forEach(key -> {
            key.restate(self);
            key.signedStatement().ifPresent(statements::add);
        });
    }

    /** The statements that were signed since the last call. */
    List<KeyStatement> takeStatements() {
        List<KeyStatement> taken = List.copyOf(statements);
        statements.clear();
        return taken;
    }

    Stream<String> algorithmsPlanned() {
        return scopes.values().stream().map(Rollover::algorithmPlanned);
    }

    Stream<KeyingStatus.KeyStatus> status(LongFunction<String> names, long nowNanos) {
        return scopes.entrySet().stream().flatMap(entry -> {
            String holder = switch (entry.getKey()) {
                case Scope.Pair pair -> names.apply(pair.holder());
                case Scope.Copy copy -> names.apply(copy.holder());
                default -> "";
            };
            return entry.getValue()
                    .keys()
                    .map(key -> new KeyingStatus.KeyStatus(
                            true, holder, entry.getKey(), key.id(), key.algorithm(), key.ageNanos(nowNanos)));
        });
    }

    boolean hasHeardFrom(long holder) {
        return accepted.containsKey(holder);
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
        scopes.values().stream()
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

    boolean serves(long holder, Scope scope) {
        Rollover rollover = scopes.get(scope);
        return rollover != null && rollover.serves(holder);
    }

    Optional<String> refusedBy(long holder) {
        return scopesOf(holder)
                .flatMap(rollover -> rollover.refusedBy(holder).stream())
                .findFirst();
    }

    Set<Long> overdue(long nowNanos) {
        return scopes.values().stream()
                .flatMap(rollover -> rollover.overdue(nowNanos))
                .collect(Collectors.toSet());
    }

    KeyTable.Route route(Scope scope) {
        Rollover rollover = scopes.get(scope);
        return rollover == null ? KeyTable.EMPTY.group() : rollover.route();
    }

    long rekeys() {
        return rekeys;
    }

    private OwnKey mint(Scope scope, Rollover.Plan plan, long nowNanos) {
        OwnKey key = new OwnKey(self, nextId++, scope, plan.algorithm(), plan.exclusive(), nowNanos);
        key.signedStatement().ifPresent(statements::add);
        return key;
    }

    private Stream<Rollover> scopesOf(long holder) {
        return byHolder.getOrDefault(holder, List.of()).stream();
    }

    /** The first preference among those that the most holders accept. */
    private FrameAlgorithm choose(Need need) {
        FrameAlgorithm best = protection.algorithms().getFirst();
        long most = -1;
        for (FrameAlgorithm algorithm : need.algorithms()) {
            long takers = need.holders().stream()
                    .filter(holder -> accepts(holder, algorithm.name()))
                    .count();
            if (takers > most) {
                best = algorithm;
                most = takers;
            }
        }
        return best;
    }

    private List<FrameAlgorithm> takenBy(long holder) {
        return self.algorithms().frames().stream()
                .filter(algorithm -> accepts(holder, algorithm.name()))
                .toList();
    }

    private boolean accepts(long holder, String algorithm) {
        Set<String> names = accepted.get(holder);
        return names == null || names.contains(algorithm);
    }
}
