package org.cep.appliance.run;

import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.cep.appliance.cipher.HostCiphers;
import org.cep.appliance.config.Config;
import org.cep.appliance.kernel.Offload;
import org.cep.appliance.port.Port;
import org.cep.appliance.port.Ports;
import org.cep.appliance.tuning.JvmThreads;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.datapath.Snapshots;
import org.cep.core.wire.Problem;

/** Rehearses each algorithm that this CEP seals or opens with, before it says that it is ready and whenever one is added. */
final class WarmUpScheduler {
    private final Snapshots live;
    private final Offload offload;
    private final Consumer<String> log;
    private final Set<String> rehearsed = new HashSet<>();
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

    void catchUp() {
        for (List<FrameAlgorithm> due = due(); !due.isEmpty(); due = due()) {
            try (Port loop = Ports.loopback(config.ports().capture())) {
                long started = System.nanoTime();
                long frames = new WarmUp(loop, config.rules())
                        .perform(due, algorithm -> offload.isOn() && Offload.runs(algorithm.name()));
                List<String> names = due.stream()
                        .map(algorithm -> algorithm.name() + (HostCiphers.usesNettle(algorithm) ? " (Nettle)" : ""))
                        .toList();
                log.accept("rehearsed " + names + " with " + frames + " frames in "
                        + (System.nanoTime() - started) / 1_000_000 + " ms");
            } catch (Problem problem) {
                log.accept("no warm-up, so the first frames will be slow: " + problem.getMessage());
            }
        }
        if (!warm) {
            if (!config.tuning().realtimePriority().equals(OptionalInt.of(0))) {
                JvmThreads.hastenPauses();
            }
            warm = true;
            log.accept("the data path is warm");
        }
    }

    private List<FrameAlgorithm> due() {
        return Stream.concat(Stream.of(config.protection().algorithms().getFirst()), live.table().algorithms().stream())
                .filter(algorithm -> rehearsed.add(algorithm.name()))
                .toList();
    }
}
