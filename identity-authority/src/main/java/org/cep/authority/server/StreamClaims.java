package org.cep.authority.server;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.cep.authority.registry.StreamLearning;
import org.cep.authority.store.Database;
import org.cep.core.control.Health;

/**
 * The streams that CEPs say they send, until the directory has them. A claim first stands for a moment, so that a rival's
 * can arrive, and a stream that two CEPs claim is given to neither.
 */
final class StreamClaims {
    /** A CEP reports a new stream within a second. */
    static final long HOLD_NANOS = 1_500_000_000L;

    /** A little under the heartbeats' period, since they are what drives this. */
    private static final long BATCH_NANOS = 900_000_000L;

    /** How long the claims of a CEP that has fallen silent still hold up a rival's. */
    private static final long MEMORY_NANOS = 120_000_000_000L;

    /** @param heardNanos when each claim was first heard */
    private record Report(long atNanos, Map<Health.Claim, Long> heardNanos) {}

    private static final class BusClaims {
        final Map<Long, Report> byCepId = new LinkedHashMap<>();
        long dueNanos;
        boolean storing;

        BusClaims(long nowNanos) {
            dueNanos = nowNanos;
        }
    }

    private final DatabaseQueue queue;
    private final Database database;
    private final Consumer<String> log;
    private final Map<String, BusClaims> buses = new HashMap<>();

    StreamClaims(DatabaseQueue queue, Database database, Consumer<String> log) {
        this.queue = queue;
        this.database = database;
        this.log = log;
    }

    void reported(String bus, long cepId, List<Health.Claim> claims, long nowNanos) {
        Map<Long, Report> reports = buses.computeIfAbsent(bus, _ -> new BusClaims(nowNanos)).byCepId;
        Report earlier = reports.remove(cepId);
        Map<Health.Claim, Long> heard = new LinkedHashMap<>();
        claims.forEach(claim ->
                heard.put(claim, earlier == null ? nowNanos : earlier.heardNanos.getOrDefault(claim, nowNanos)));
        if (!heard.isEmpty()) {
            reports.put(cepId, new Report(nowNanos, heard));
        }
    }

    /** Stores the claims that have stood unopposed, in one directory. */
    void tick(String name, long nowNanos) {
        BusClaims bus = buses.get(name);
        if (bus == null || bus.storing || nowNanos - bus.dueNanos < 0) {
            return;
        }
        bus.dueNanos = nowNanos + BATCH_NANOS;
        bus.byCepId.values().removeIf(report -> nowNanos - report.atNanos > MEMORY_NANOS);
        List<StreamLearning.Claim> claims = new ArrayList<>();
        bus.byCepId.forEach((cepId, report) ->
                report.heardNanos.forEach((claim, heard) -> claims.add(new StreamLearning.Claim(
                        cepId,
                        claim.publication(),
                        !claim.contested()
                                && nowNanos - heard >= HOLD_NANOS
                                && nowNanos - report.atNanos < 2 * Health.PERIOD_NANOS))));
        if (claims.stream().anyMatch(StreamLearning.Claim::due)) {
            bus.storing = true;
            queue.submit(() -> StreamLearning.store(database, name, claims), _ -> bus.storing = false, problem -> {
                bus.storing = false;
                log.accept("cannot store the learned streams of bus " + name + ": " + problem.getMessage());
            });
        }
    }
}
