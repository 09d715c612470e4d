package org.cep.core.keying;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.core.envelope.OpeningKey;
import org.cep.core.envelope.StreamOrder;
import org.cep.core.keying.KeyTable.Held;
import org.cep.core.wire.Problem;
import org.jspecify.annotations.Nullable;

/** The keys that one peer has granted to this CEP. */
final class HeldKeys {
    private final Map<Integer, Held> keys = new HashMap<>();
    private final Map<Integer, Long> retiredNanos = new HashMap<>();
    private final Map<Integer, Long> grantedNanos = new HashMap<>();
    private final Map<Scope, StreamOrder> orders = new HashMap<>();
    private final Set<Integer> erasedSinceOffer = new HashSet<>();
    // Streams that have been out of our policy since the owner last held our directory. It may have given up their
    // keys.
    private final Set<Long> doubted = new HashSet<>();
    private List<Held> snapshot = List.of();
    private boolean stale;

    /** One run of the owner's process, in which it numbers its keys consecutively. Later runs rank higher. */
    private record Run(long boot, int someKeyId, long itsRank) {}

    private @Nullable Run run;

    /** We have sent an offer. The grant that answers it has floors above whatever was delivered until now. */
    void offered() {
        erasedSinceOffer.clear();
    }

    /** Takes a grant's keys, all or none. A grant lists every key in use, so any other is finished with. */
    void install(
            long boot, List<GrantPayload.Key> granted, Function<GrantPayload.Key, OpeningKey> open, long nowNanos) {
        Map<Integer, GrantPayload.Key> byId = new LinkedHashMap<>();
        granted.forEach(key -> byId.putIfAbsent(key.statement().keyId(), key));
        if (!Collections.disjoint(byId.keySet(), erasedSinceOffer)) {
            // Its window is gone, and this floor may be below frames that were delivered.
            throw new Problem("a key was erased while its grant was on the way");
        }
        List<OpeningKey> fresh = byId.values().stream()
                .filter(key -> !keys.containsKey(key.statement().keyId()))
                .map(open)
                .toList();
        for (OpeningKey key : fresh) {
            GrantPayload.Key grant = requireNonNull(byId.get(key.id()));
            Scope scope = grant.statement().scope();
            grantedNanos.put(key.id(), nowNanos);
            keys.put(
                    key.id(),
                    new Held(
                            key,
                            scope,
                            rank(boot, key.id()),
                            orders.computeIfAbsent(scope, _ -> new StreamOrder()),
                            grant.exclusive(),
                            false));
        }
        for (Held held : snapshot) {
            if (byId.containsKey(held.key().id())) {
                retiredNanos.remove(held.key().id());
                keys.put(held.key().id(), held.retired(false));
            }
        }
        keepOnly(byId.keySet(), nowNanos);
        refresh();
    }

    /** The owner has finished with all but these. */
    void keepOnly(Collection<Integer> ids, long nowNanos) {
        for (Held held : List.copyOf(keys.values())) {
            if (!held.retired() && !ids.contains(held.key().id())) {
                retiredNanos.putIfAbsent(held.key().id(), nowNanos);
                keys.put(held.key().id(), held.retired(true));
                stale = true;
            }
        }
    }

    /** Erases the keys whose grace is over. Returns whether the list has changed. */
    boolean expire(long nowNanos) {
        Set<Scope> superseded = new HashSet<>();
        for (Held held : snapshot.reversed()) {
            int id = held.key().id();
            if (superseded.contains(held.scope())) {
                retiredNanos.putIfAbsent(id, nowNanos);
            } else if (held.key().verified()) {
                superseded.add(held.scope());
            }
            if (!retiredNanos.isEmpty() && nowNanos - retiredNanos.getOrDefault(id, nowNanos) >= Timing.RETIRE_NANOS) {
                keys.remove(id);
                grantedNanos.remove(id);
                retiredNanos.remove(id);
                erasedSinceOffer.add(id);
                stale = true;
            }
        }
        boolean changed = stale;
        if (changed) {
            refresh();
        }
        return changed;
    }

    /** Notes which of the keys are for streams that the policy lacks. */
    void doubt(LongPredicate listed) {
        for (Held held : snapshot) {
            if (held.scope() instanceof Scope.OfStream scope && !listed.test(scope.stream())) {
                doubted.add(scope.stream());
            }
        }
    }

    /** The owner holds our directory, and has just said which keys it uses. */
    void settleDoubts(LongPredicate listed) {
        stale |= doubted.removeIf(listed::test);
        doubted.removeIf(stream -> snapshot.stream().noneMatch(held -> held.isFor(stream)));
    }

    /** The keys for the data threads. One in doubt claims no stream, so that a frame under the group key gets in. */
    List<Held> inForce() {
        return doubted.isEmpty()
                ? snapshot
                : snapshot.stream()
                        .map(held -> held.scope() instanceof Scope.OfStream scope && doubted.contains(scope.stream())
                                ? held.retired(true)
                                : held)
                        .toList();
    }

    /** The keys, older first. */
    List<Held> list() {
        return snapshot;
    }

    Stream<KeyingStatus.KeyStatus> status(String owner, long nowNanos) {
        return snapshot.stream()
                .filter(held -> !held.retired())
                .map(held -> new KeyingStatus.KeyStatus(
                        false,
                        owner,
                        held.scope(),
                        held.key().id(),
                        held.key().algorithm().name(),
                        nowNanos - grantedNanos.getOrDefault(held.key().id(), nowNanos)));
    }

    /** Whether there is a live key for both scopes that every owner uses towards us. */
    boolean isKeyed(long ownCepId) {
        return Stream.of(Scope.GROUP, new Scope.Pair(ownCepId))
                .allMatch(
                        scope -> snapshot.stream().anyMatch(held -> held.scope().equals(scope) && !held.retired()));
    }

    private long rank(long boot, int keyId) {
        if (run == null || run.boot != boot) {
            run = new Run(boot, keyId, (run == null ? 0 : run.itsRank) + (1L << 33));
        }
        int keysLater = keyId - run.someKeyId;
        return run.itsRank + keysLater;
    }

    private void refresh() {
        stale = false;
        snapshot = keys.values().stream()
                .sorted(Comparator.comparingLong(Held::rank))
                .toList();
        orders.keySet().retainAll(snapshot.stream().map(Held::scope).collect(Collectors.toSet()));
    }
}
