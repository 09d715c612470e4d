package org.cep.simulation;

import static org.cep.simulation.Clock.MILLI;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.cep.core.frame.EtherType;
import org.cep.core.wire.RateLimit;
import org.jspecify.annotations.Nullable;

/** What the devices send: a steady flow, and frames right after control messages, where the races are. */
final class Traffic {
    /** With a CEP's bursts this small, a healthy rekey always beats {@link StandIns#TINY_LIMIT}. */
    private static final int BURST = 6;

    private static final int PER_SECOND = 30;

    final List<Flow> flows = new ArrayList<>();
    final List<SentFrame> sent = new ArrayList<>();
    private final Simulation simulation;
    private final Map<Bay, RateLimit> limits = new HashMap<>();
    private boolean stopped;

    Traffic(Simulation simulation) {
        this.simulation = simulation;
    }

    void start() {
        SeededRandom random = simulation.random;
        for (Bay bay : simulation.bays) {
            List<Bay> others =
                    simulation.bays.stream().filter(other -> !other.equals(bay)).toList();
            add(bay, null, EtherType.GOOSE);
            add(bay, null, random.pick(List.of(EtherType.SV, EtherType.SV, EtherType.GOOSE, EtherType.IPV4)));
            add(bay, random.pick(others), random.pick(List.of(EtherType.IPV4, EtherType.IPV4, EtherType.GOOSE)));
            if (random.oneIn(4)) {
                add(bay, null, random.oneIn(2) ? EtherType.PTP : Flow.BANNED);
            }
        }
        sendSteadily(random.between(30 * MILLI, 120 * MILLI));
    }

    boolean isStopped() {
        return stopped;
    }

    void stop() {
        stopped = true;
    }

    /** Sometimes has the CEP's device send a frame or a few at once. */
    void sendSometimes(Cep cep) {
        if (simulation.random.oneIn(6) && !cep.bay.bare) {
            send(cep.bay, cep);
        }
    }

    /** Has every device that is behind a running CEP send one frame of each of its flows. */
    void sendEveryFlow() {
        for (Flow flow : flows) {
            Cep cep = flow.source().cep;
            if (cep != null && cep.isInItsBay() && cep.process != null) {
                send(flow, cep.process, 1);
            }
        }
    }

    private void add(Bay source, @Nullable Bay target, int etherType) {
        boolean stream = etherType == EtherType.GOOSE || etherType == EtherType.SV;
        flows.add(new Flow(
                flows.size() + 1,
                source,
                target,
                etherType,
                stream && simulation.random.oneIn(2),
                simulation.random.oneIn(4) ? 6 : 0));
    }

    private void sendSteadily(long meanGap) {
        if (!stopped) {
            Bay bay = simulation.random.pick(simulation.bays);
            if (bay.bare) {
                send(bay, null);
            } else {
                simulation
                        .random
                        .any(simulation.ceps.stream()
                                .filter(cep -> cep.bay.equals(bay) && cep.process != null)
                                .toList())
                        .ifPresent(cep -> send(bay, cep));
            }
            simulation.clock.after(simulation.random.between(0, 2 * meanGap), () -> sendSteadily(meanGap));
        }
    }

    private void send(Bay bay, @Nullable Cep cep) {
        CepProcess process = cep == null ? null : cep.process;
        if (stopped || (cep != null && process == null)) {
            return;
        }
        SeededRandom random = simulation.random;
        Flow flow = random.pick(
                flows.stream().filter(own -> own.source().equals(bay)).toList());
        send(flow, process, random.oneIn(4) ? 3 : 1);
    }

    private void send(Flow flow, @Nullable CepProcess process, int frames) {
        SeededRandom random = simulation.random;
        Bay bay = flow.source();
        RateLimit limit = limits.computeIfAbsent(bay, _ -> new RateLimit(PER_SECOND, BURST, simulation.clock.now()));
        for (int left = frames; left > 0 && limit.admits(simulation.clock.now()); left--) {
            int full = flow.tagged() ? 1518 : 1514;
            int length = random.oneIn(12) ? full - random.below(2) * random.below(60) : 72 + random.below(100);
            byte[] bytes = flow.frame(bay.device, sent.size(), length);
            sent.add(new SentFrame(sent.size(), flow, bytes, process, simulation.clock.now(), simulation.bays));
            if (process != null) {
                process.fromDevice(sent.getLast());
            } else if (flow.etherType() != Flow.BANNED) {
                simulation.bus.send(null, bytes);
            }
        }
    }
}
