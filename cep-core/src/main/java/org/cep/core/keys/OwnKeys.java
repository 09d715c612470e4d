package org.cep.core.keys;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.core.control.Timing;
import org.cep.core.envelope.FrameSequence;
import org.cep.core.envelope.Seal;
import org.cep.core.envelope.SealingKey;
import org.cep.core.envelope.TrafficKey;
import org.cep.core.plan.Plan;
import org.cep.core.plan.Protection;
import org.cep.core.plan.Scope;
import org.jspecify.annotations.Nullable;

/**
 * The keys that this CEP makes. Each scope has a newest key, which is granted ahead of use. Frames move to it once
 * their subscribers hold it ({@link #sealFor}), and a key that seals nothing any more is retired ({@link #inUse}).
 * A rekey, a new algorithm and a stream's move to or from a key of its own are all this one change.
 */
public final class OwnKeys {
    /** Some frames in the table: how they are to be sent, and the key that seals them now. */
    public record Use(Plan.Sending wanted, @Nullable SealingKey key) {}

    private final LocalCep self;
    private final FrameSequence sequence;
    private final Subscribers subscribers;
    private final Consumer<TrafficKey> retire;
    private final Consumer<KeyStatement> attest;
    private final Map<Integer, OwnKey> byBaseId = new LinkedHashMap<>();
    private final Map<Scope, OwnKey> newest = new HashMap<>();
    private final Set<OwnKey> sealing = new HashSet<>();

    // The subscribers that keep frames from moving to each key.
    private final Map<OwnKey, Set<Long>> awaited = new HashMap<>();
    private final Map<Adopted.RouteName, SealingKey> adopted = new HashMap<>();
    private int nextId;
    private long rekeys;

    public OwnKeys(
            LocalCep self,
            FrameSequence sequence,
            Subscribers subscribers,
            Consumer<TrafficKey> retire,
            Consumer<KeyStatement> attest) {
        this.self = self;
        this.sequence = sequence;
        this.subscribers = subscribers;
        this.retire = retire;
        this.attest = attest;
        nextId = TrafficKey.baseId(self.random().nextInt());
    }

    /** Takes over the keys that seal frames in the kernel path, before the first table. */
    public void adopt(Adopted earlier, Plan plan, long nowNanos) {
        earlier.sealing().forEach((route, sealing) -> {
            SealingKey key = sealing.key();
            adopted.put(route, key);
            Scope scope = route.frames() == Adopted.Frames.UNICAST ? new Scope.Pair(route.id(), false) : Scope.GROUP;
            OwnKey own = byBaseId.computeIfAbsent(
                    TrafficKey.baseId(key.id()),
                    _ -> new OwnKey(key, scope, earlier.slots().keySet(), nowNanos));
            if (key.algorithm().encrypts()
                    && sealing.revocations() != plan.directory().revocations().size()) {
                own.exposedNanos = nowNanos;
            }
        });
    }

    /** The key that sealed these frames when this process began, if it is still in use. */
    public @Nullable SealingKey adoptedFor(Adopted.RouteName route) {
        return adopted.get(route);
    }

    /** Notes which keys this plan has outdated or exposed. */
    public void follow(Plan plan, long nowNanos) {
        newest.keySet().retainAll(plan.keys().keySet());
        for (OwnKey key : byBaseId.values()) {
            Plan.KeyPlan wanted = plan.keys().get(key.scope);
            key.outdated |= wanted == null
                    || !wanted.algorithm().equals(key.algorithm())
                    || !wanted.subscribers().containsAll(key.grantedTo);
            if (key.exposedNanos == null
                    && key.algorithm().encrypts()
                    && key.grantedTo.stream().anyMatch(plan.directory()::isRevoked)) {
                key.exposedNanos = nowNanos;
            }
        }
    }

    /** Makes the keys that are due, and expires those that can wait no longer. Returns whether there were any. */
    public boolean advance(Plan plan, Protection protection, long nowNanos) {
        boolean changed = false;
        long youngestNanos = Long.MAX_VALUE;
        for (var wanted : plan.keys().entrySet()) {
            OwnKey key = newest.get(wanted.getKey());
            if (key == null || isDue(key, protection, nowNanos)) {
                while (byBaseId.containsKey(nextId)) {
                    nextId += TrafficKey.GENERATIONS;
                }
                key = new OwnKey(
                        self, nextId, wanted.getKey(), wanted.getValue().algorithm(), sequence, nowNanos);
                nextId += TrafficKey.GENERATIONS;
                key.attest(self).ifPresent(attest);
                byBaseId.put(key.baseId(), key);
                newest.put(key.scope, key);
                changed = true;
            }
            youngestNanos = Math.min(youngestNanos, key.ageNanos(nowNanos));
        }
        for (OwnKey key : sealing) {
            long exposed = key.exposedNanos == null ? 0 : nowNanos - key.exposedNanos;
            // A second revocation brings yet another key, which those who can be reached get a moment to take.
            long patience = youngestNanos < Timing.PROMPT_NANOS ? Timing.LAST_DISCARD_NANOS : Timing.DISCARD_NANOS;
            if (!key.expired && (exposed >= patience || key.isNearItsLimit())) {
                key.expired = true;
                changed = true;
            }
            if (key.adopted && !key.yields && key.ageNanos(nowNanos) >= Timing.ALARM_NANOS) {
                key.yields = true;
                changed = true;
            }
        }
        return changed;
    }

    /**
     * The key for frames that were sealed with {@code present} until now: the newest of their scope, unless that would
     * cut a subscriber off. Multicast never waits for its first key to be confirmed; unicast has none until one CEP of its
     * destination has confirmed it.
     */
    public @Nullable Seal sealFor(Plan.Sending wanted, @Nullable SealingKey present, boolean sharedTags) {
        OwnKey next = newest.get(wanted.scope());
        OwnKey key = find(present);
        if (next == null
                || (key == null
                        && wanted.scope() instanceof Scope.Pair
                        && subscribers
                                .lacking(wanted, next)
                                .containsAll(wanted.audience().cepIds()))) {
            return null;
        }
        boolean stays = key != null
                && !key.expired
                && !(key.yields && subscribers.wouldServeMore(wanted, key, next))
                && !subscribers.cutOffBy(wanted, key, next).isEmpty();
        return (stays ? requireNonNull(key) : next).sealing().sealFor(subscribers.addresses(wanted), sharedTags);
    }

    /** The subscribers of these frames that do not hold this key. */
    public List<Long> lacking(Plan.Sending wanted, SealingKey key) {
        return subscribers.lacking(wanted, find(key));
    }

    /** Takes note of a new table: who is entitled to which key, and which keys are finished with. */
    public void inUse(Plan plan, List<Use> uses) {
        Map<OwnKey, Set<Long>> entitled = new HashMap<>();
        newest.forEach((scope, key) -> entitled.put(
                key, new HashSet<>(requireNonNull(plan.keys().get(scope)).subscribers())));
        Set<OwnKey> sealedBefore = Set.copyOf(sealing);
        Set<Long> unserved = new HashSet<>();
        adopted.clear();
        sealing.clear();
        awaited.clear();
        for (Use use : uses) {
            OwnKey key = find(use.key);
            OwnKey next = newest.get(use.wanted.scope());
            unserved.addAll(subscribers.lacking(use.wanted, key));
            if (key != null && next != null) {
                sealing.add(key);
                key.used = true;
                entitled.computeIfAbsent(key, _ -> new HashSet<>())
                        .addAll(use.wanted.audience().cepIds());
                if (!key.equals(next)) {
                    awaited.computeIfAbsent(next, _ -> new HashSet<>())
                            .addAll(subscribers.cutOffBy(use.wanted, key, next));
                }
            }
        }
        for (OwnKey key : List.copyOf(byBaseId.values())) {
            if (!entitled.containsKey(key)) {
                byBaseId.remove(key.baseId());
                retire.accept(key.sealing());
                rekeys += sealedBefore.contains(key) && newest.containsKey(key.scope) ? 1 : 0;
            }
        }
        subscribers.entitle(byBaseId.values(), entitled, unserved);
    }

    /** Has every key replaced, by an ordinary rollover. */
    public void outdate() {
        byBaseId.values().forEach(key -> key.outdated = true);
    }

    /** Likewise for those that this peer was given. */
    public void outdate(long cepId) {
        byBaseId.values().forEach(key -> key.outdated |= key.grantedTo.contains(cepId));
    }

    /** Likewise, but a key that has never sealed stays, since unicast frames may be waiting for its confirmation. */
    public void outdateUsed(long cepId) {
        byBaseId.values().forEach(key -> key.outdated |= key.used && key.grantedTo.contains(cepId));
    }

    /** This CEP's binding has changed, so its statements are made afresh. */
    public void restate() {
        byBaseId.values().forEach(key -> key.attest(self).ifPresent(attest));
    }

    /** The subscribers whose silence has kept an old key in use for too long. */
    public Set<Long> overdue(long nowNanos) {
        return awaited.entrySet().stream()
                .filter(waiting -> waiting.getKey().ageNanos(nowNanos) > Timing.ALARM_NANOS)
                .flatMap(waiting -> waiting.getValue().stream())
                .collect(Collectors.toSet());
    }

    public Stream<KeyStatus> status(LongFunction<String> names, long nowNanos) {
        return byBaseId.values().stream()
                .map(key -> new KeyStatus(
                        true,
                        key.scope instanceof Scope.Pair pair ? names.apply(pair.cepId()) : "",
                        key.scope,
                        key.sealing().id(),
                        key.algorithm().name(),
                        key.ageNanos(nowNanos)));
    }

    public long rekeys() {
        return rekeys;
    }

    /** Age alone does not replace a key that is still being granted, or slow handshakes would never catch up. */
    private boolean isDue(OwnKey key, Protection protection, long nowNanos) {
        long lifetime =
                Math.max(protection.rekeyAfter().toNanos(), awaited.containsKey(key) ? Timing.HANDSHAKE_NANOS : 0);
        return key.outdated
                || (sealing.contains(key)
                        && (key.ageNanos(nowNanos) >= lifetime || key.isWorn(protection.rekeyAfterFrames())));
    }

    private @Nullable OwnKey find(@Nullable SealingKey key) {
        return key == null ? null : byBaseId.get(TrafficKey.baseId(key.id()));
    }
}
