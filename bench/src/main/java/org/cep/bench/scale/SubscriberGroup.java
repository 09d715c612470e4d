package org.cep.bench.scale;

import static java.util.Objects.requireNonNull;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.cep.bench.lab.Host;
import org.cep.core.control.Health;
import org.cep.core.control.Timing;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Failures;
import org.cep.host.net.ControlNetwork;
import org.jspecify.annotations.Nullable;

/** All the subscribers, on one thread. */
final class SubscriberGroup implements AutoCloseable {
    /** A CEP that finds the authority down tries again within 2 s, so that is how the dials are spread. */
    private static final int DIALLING_TICKS = 40;

    /**
     * When the subscribers took a directory.
     *
     * @param nanos sorted
     */
    record Arrival(List<Long> nanos, int updateBytes) {}

    private final ControlNetwork network;
    private final Endpoint authority;
    private final List<Subscriber> subscribers;
    private final Duration reportEvery;
    private final Map<String, Integer> losses = new TreeMap<>();
    private final AtomicReference<@Nullable Throwable> fault = new AtomicReference<>();
    private long nextReportNanos;
    private int nextReporter;
    private long reports;

    SubscriberGroup(
            Host host,
            Endpoint authority,
            SyntheticStation utility,
            Map<String, SignedDirectory> directories,
            SharedDirectories library,
            Duration reportEvery) {
        this.authority = authority;
        this.reportEvery = reportEvery;
        SecureRandom random = new SecureRandom();
        Map<String, List<Health.Flow>> flows = flows(directories.values());
        subscribers = utility.cepIds().stream()
                .map(cepId -> new Subscriber(
                        cepId,
                        requireNonNull(directories.get(cepId.bus())),
                        new Health(
                                "bench",
                                "",
                                0,
                                List.of(),
                                List.of(),
                                flows.getOrDefault(cepId.binding().name(), List.of())),
                        library,
                        random,
                        reason -> losses.merge(reason, 1, Integer::sum)))
                .toList();
        // A thread stays in the namespace in which it was started.
        network = host.inside(() -> {
            ControlNetwork made = new ControlNetwork(fault::set);
            made.call(() -> true);
            return made;
        });
    }

    void start() {
        nextReportNanos = System.nanoTime();
        network.every(Timing.TICK_NANOS, this::tick);
    }

    boolean allSubscribed() {
        return ask(() -> subscribers.stream().allMatch(cep -> cep.isSubscribed() || cep.isRevoked()));
    }

    /** The CEPs of this bus that are not revoked, once all of them hold this serial. */
    Optional<Arrival> arrival(String bus, long serial) {
        return ask(() -> {
            List<Subscriber> concerned = subscribers.stream()
                    .filter(cep -> cep.held().directory().bus().equals(bus) && !cep.isRevoked())
                    .toList();
            return concerned.stream().allMatch(cep -> cep.held().serial() >= serial)
                    ? Optional.of(new Arrival(
                            concerned.stream()
                                    .map(Subscriber::takenNanos)
                                    .sorted()
                                    .toList(),
                            concerned.stream()
                                    .mapToInt(Subscriber::updateBytes)
                                    .max()
                                    .orElse(0)))
                    : Optional.empty();
        });
    }

    long reports() {
        return ask(() -> reports);
    }

    /** How many connections ended since the last call, by reason. */
    Map<String, Integer> takeLosses() {
        return ask(() -> {
            Map<String, Integer> taken = new TreeMap<>(losses);
            losses.clear();
            return taken;
        });
    }

    @Override
    public void close() {
        network.close();
    }

    private <T> T ask(Supplier<T> question) {
        Throwable thrown = fault.get();
        if (thrown != null) {
            throw new Problem("a subscriber failed: " + Failures.describe(thrown), thrown);
        }
        return network.call(question);
    }

    private void tick() {
        long now = System.nanoTime();
        int dials = Math.ceilDiv(subscribers.size(), DIALLING_TICKS);
        for (Subscriber cep : subscribers) {
            dials -= dials > 0 && cep.dial(network, authority, now) ? 1 : 0;
            cep.beatIfDue(now);
        }
        // Signing may take half of this thread; reports that do not fit are never sent.
        long deadline = System.nanoTime() + Timing.TICK_NANOS;
        for (; now - nextReportNanos >= 0; nextReportNanos += reportEvery.toNanos() / subscribers.size()) {
            reports += System.nanoTime() - deadline < 0
                            && subscribers.get(nextReporter).report()
                    ? 1
                    : 0;
            nextReporter = (nextReporter + 1) % subscribers.size();
        }
    }

    private static Map<String, List<Health.Flow>> flows(Collection<SignedDirectory> directories) {
        Map<String, List<Health.Flow>> flows = new HashMap<>();
        directories.stream()
                .flatMap(signed -> signed.directory().streams().stream())
                .forEach(stream -> Stream.concat(Stream.of(stream.publisher()), stream.subscribers().stream())
                        .forEach(ied -> flows.computeIfAbsent(ied, _ -> new ArrayList<>())
                                .add(new Health.Flow(
                                        stream.id(),
                                        stream.name(),
                                        ied.equals(stream.publisher()),
                                        "HMAC-SHA256",
                                        1,
                                        500,
                                        ""))));
        return flows;
    }
}
