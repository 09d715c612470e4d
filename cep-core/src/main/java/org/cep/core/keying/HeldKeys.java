package org.cep.core.keying;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.core.envelope.OpeningKey;
import org.cep.core.keying.KeyTable.Held;

/** The keys that one peer has granted to this CEP. */
final class HeldKeys {
    private final Map<Integer, Held> keys = new LinkedHashMap<>();
    private final Map<Integer, Long> retiredNanos = new HashMap<>();
    private final Map<Scope, Lane> lanes = new HashMap<>();
    private Set<Integer> lastGranted = Set.of();
    private long rank;
    private boolean stale;
    private List<Held> snapshot = List.of();

    /**
     * Takes a grant's keys, all or none. Grants arrive in the order in which they were made, and each lists every key
     * in use, so a key that the last one listed too is either held already or was erased and must stay so.
     */
    void install(List<Parcel.Key> granted, Function<Parcel.Key, OpeningKey> open, long nowNanos) {
        Map<OpeningKey, Parcel.Key> fresh = new LinkedHashMap<>();
        Set<Integer> ids = new HashSet<>();
        for (Parcel.Key key : granted) {
            int id = key.statement().keyId();
            if (ids.add(id) && !lastGranted.contains(id) && !keys.containsKey(id)) {
                fresh.put(open.apply(key), key);
            }
        }
        fresh.forEach((key, grant) -> {
            Scope scope = grant.statement().scope();
            keys.put(
                    key.id(),
                    new Held(
                            key,
                            scope,
                            ++rank,
                            lanes.computeIfAbsent(scope, _ -> new Lane()),
                            grant.exclusive(),
                            false));
        });
        lastGranted = ids;
        keepOnly(ids, nowNanos);
        snapshot = List.copyOf(keys.values());
    }

    /** The owner has finished with all but these. */
    void keepOnly(Collection<Integer> ids, long nowNanos) {
        for (Held held : List.copyOf(keys.values())) {
            if (!held.retired() && !ids.contains(held.key().id())) {
                retiredNanos.putIfAbsent(held.key().id(), nowNanos);
                keys.put(
                        held.key().id(),
                        new Held(held.key(), held.scope(), held.rank(), held.lane(), held.exclusive(), true));
                stale = true;
            }
        }
    }

    /** Erases the keys whose grace is over. Returns whether the list has changed. */
    boolean expire(long nowNanos) {
        Set<Scope> superseded = new HashSet<>();
        for (Held held : snapshot.reversed()) {
            if (superseded.contains(held.scope())) {
                retiredNanos.putIfAbsent(held.key().id(), nowNanos);
            } else if (held.key().verified()) {
                superseded.add(held.scope());
            }
        }
        if (!retiredNanos.isEmpty()) {
            stale |= keys.keySet()
                    .removeIf(id -> nowNanos - retiredNanos.getOrDefault(id, nowNanos) >= Timing.RETIRE_NANOS);
        }
        if (!stale) {
            return false;
        }
        stale = false;
        retiredNanos.keySet().retainAll(keys.keySet());
        snapshot = List.copyOf(keys.values());
        lanes.keySet().retainAll(snapshot.stream().map(Held::scope).collect(Collectors.toSet()));
        return true;
    }

    List<Held> list() {
        return snapshot;
    }

    /** Whether the latest grant had a key for each scope that the owner uses towards us. */
    boolean isKeyed(long ownUnit) {
        return Stream.of(Scope.GROUP, new Scope.Pair(ownUnit))
                .allMatch(scope -> snapshot.stream()
                        .anyMatch(held -> held.scope().equals(scope)
                                && lastGranted.contains(held.key().id())));
    }
}
