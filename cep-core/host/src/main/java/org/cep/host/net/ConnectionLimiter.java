package org.cep.host.net;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.cep.core.wire.RateLimit;

/**
 * Bounds a listening port. Connections that have not proved who they are share a small pool in which the source with
 * the most gives way, so one noisy source cannot lock out the rest, and no stranger can displace a member.
 */
final class ConnectionLimiter<C> {
    static final int STRANGERS = 256;
    static final int STRANGERS_PER_SOURCE = 16;
    static final int CONNECTIONS_PER_SECOND = 20;
    private static final int SOURCES = 4096;

    private final Map<C, String> strangers = new LinkedHashMap<>();
    private final LinkedHashMap<String, RateLimit> rates = new LinkedHashMap<>(16, 0.75f, true);

    /** Takes a new connection. Returns the one that must be closed, if any, which may be the new one. */
    Optional<C> admit(C connection, String source, long nowNanos) {
        RateLimit rate = rates.computeIfAbsent(
                source, _ -> new RateLimit(CONNECTIONS_PER_SECOND, 2 * CONNECTIONS_PER_SECOND, nowNanos));
        if (rates.size() > SOURCES) {
            rates.pollFirstEntry();
        }
        if (!rate.admits(nowNanos)) {
            return Optional.of(connection);
        }
        strangers.put(connection, source);
        Map<String, Integer> counts = new HashMap<>();
        strangers.values().forEach(from -> counts.merge(from, 1, Integer::sum));
        int most = Collections.max(counts.values());
        if (most <= STRANGERS_PER_SOURCE && strangers.size() <= STRANGERS) {
            return Optional.empty();
        }
        Optional<C> oldest = strangers.entrySet().stream()
                .filter(entry -> counts.getOrDefault(entry.getValue(), 0) == most)
                .map(Map.Entry::getKey)
                .findFirst();
        oldest.ifPresent(strangers::remove);
        return oldest;
    }

    /** The connection has ended, or has proved who it is. */
    void release(C connection) {
        strangers.remove(connection);
    }
}
