package org.cep.appliance.run;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.cep.appliance.cipher.HostCiphers;
import org.cep.appliance.config.Config;
import org.cep.appliance.kernel.Offload;
import org.cep.appliance.port.Ports;
import org.cep.appliance.tuning.GarbageCollections;
import org.cep.appliance.tuning.JvmThreads;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.datapath.Snapshots;
import org.cep.core.table.ForwardingTable;
import org.cep.core.wire.Problem;
import org.jspecify.annotations.Nullable;

/**
 * Rehearses each algorithm that this CEP seals or opens with, before it says that it is ready and whenever one is added.
 *
 * <p>After a collection, whoever first enters a compiled method must patch it, which over the whole path takes twenty times
 * as long as a frame. So the rehearsal is repeated briefly then, and a trip finds the work done.
 */
final class WarmUpScheduler {
    private final Snapshots live;
    private final Offload offload;
    private final Consumer<String> log;
    private final Set<String> rehearsed = new HashSet<>();
    private final List<FrameAlgorithm> repeated = new ArrayList<>();
    private final AtomicBoolean collected = new AtomicBoolean();
    private ForwardingTable seen = ForwardingTable.EMPTY;
    private @Nullable WarmUp warmUp;
    private volatile Config config;
    private volatile boolean warm;

    WarmUpScheduler(Config config, Snapshots live, Offload offload, Consumer<String> log) {
        this.offload = offload;
        this.config = config;
        this.live = live;
        this.log = log;
    }

    void expect(Config newConfig) {
        config = newConfig;
    }

    boolean isWarm() {
        return warm;
    }

    /** For one thread, which is unparked when it should call again early. */
    void catchUp() {
        for (List<FrameAlgorithm> due = due(); !due.isEmpty(); due = due()) {
            try {
                rehearse(due);
            } catch (Problem problem) {
                log.accept("no warm-up, so the first frames will be slow: " + problem.getMessage());
            }
        }
        if (collected.getAndSet(false) && warmUp != null) {
            repeated.forEach(warmUp::repeat);
        }
        if (!warm) {
            if (!config.tuning().realtimePriority().equals(OptionalInt.of(0))) {
                JvmThreads.hastenPauses();
            }
            warm = true;
            log.accept("the data path is warm");
        }
    }

    private void rehearse(List<FrameAlgorithm> due) {
        closeWarmUp();
        warmUp = new WarmUp(Ports.loopback(config.ports().capture()), config.rules());
        long started = System.nanoTime();
        long frames = warmUp.perform(due, this::runsInKernel);
        List<String> names = due.stream()
                .map(algorithm -> algorithm.name() + (HostCiphers.usesNettle(algorithm) ? " (Nettle)" : ""))
                .toList();
        log.accept("rehearsed " + names + " with " + frames + " frames in " + (System.nanoTime() - started) / 1_000_000
                + " ms");
        // Signing makes so much garbage that each repeat would bring on the next collection.
        due.stream()
                .filter(algorithm -> !runsInKernel(algorithm) && algorithm.signature() == null)
                .forEach(this::repeatAfterCollections);
        if (repeated.isEmpty()) {
            closeWarmUp();
        }
    }

    private void repeatAfterCollections(FrameAlgorithm algorithm) {
        if (repeated.isEmpty()) {
            Thread ours = Thread.currentThread();
            GarbageCollections.afterEach(() -> {
                collected.set(true);
                LockSupport.unpark(ours);
            });
        }
        repeated.add(algorithm);
    }

    private void closeWarmUp() {
        if (warmUp != null) {
            warmUp.close();
            warmUp = null;
        }
    }

    private boolean runsInKernel(FrameAlgorithm algorithm) {
        return offload.isOn() && Offload.runs(algorithm.name());
    }

    @SuppressWarnings("ReferenceEquality") // a new table is a new object
    private List<FrameAlgorithm> due() {
        ForwardingTable table = live.table();
        Stream<FrameAlgorithm> inUse = table == seen ? Stream.empty() : table.algorithms().stream();
        seen = table;
        return Stream.concat(Stream.of(config.protection().algorithms().getFirst()), inUse)
                .filter(algorithm -> rehearsed.add(algorithm.name()))
                .toList();
    }
}
