package org.cep.simulation;

import java.util.List;
import java.util.stream.Stream;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamPolicy;
import org.jspecify.annotations.Nullable;

/** An engineer who keeps editing the stream policy of a station that enforces it. */
final class PolicyChanges {
    private final Simulation simulation;
    private final SeededRandom random;

    PolicyChanges(Simulation simulation) {
        this.simulation = simulation;
        random = simulation.random;
    }

    static List<Flow> streams(Simulation simulation) {
        return simulation.traffic.flows.stream().filter(Flow::isStream).toList();
    }

    static StreamPolicy any(Simulation simulation, Flow flow, Stage stage) {
        return policy(flow, subscribers(simulation, flow), stage, simulation.random.oneIn(4), algorithm(simulation));
    }

    /** Puts this stream in the policy, in place of what was said of it; null takes it out. */
    static void apply(Simulation simulation, Flow flow, @Nullable StreamPolicy stream) {
        simulation.clock.note(() -> "POLICY for " + flow + ": " + stream);
        simulation.authority.edit(directory -> directory.withStreams(Stream.concat(
                        directory.streams().stream()
                                .filter(other -> !other.name().equals(flow.reference())),
                        Stream.ofNullable(stream))
                .toList()));
    }

    void begin() {
        random.some(streams(simulation)).forEach(flow -> apply(simulation, flow, any(simulation, flow, Stage.ENFORCE)));
    }

    /** Changes keep to the first few streams, so that one often meets the last one half done. */
    void change() {
        List<Flow> streams = streams(simulation);
        Flow flow = streams.get(random.below(1 + random.below(Math.min(4, streams.size()))));
        StreamPolicy old =
                flow.policyIn(simulation.authority.directory.latest()).orElse(null);
        apply(simulation, flow, old == null ? any(simulation, flow, Stage.ENFORCE) : changed(flow, old));
    }

    private @Nullable StreamPolicy changed(Flow flow, StreamPolicy old) {
        return switch (random.below(5)) {
            case 0 -> null;
            case 1 -> policy(flow, old.subscribers(), old.stage(), !old.pairwise(), old.algorithm());
            case 2 -> policy(flow, old.subscribers(), old.stage(), old.pairwise(), algorithm(simulation));
            default -> policy(flow, subscribers(simulation, flow), old.stage(), old.pairwise(), old.algorithm());
        };
    }

    private static List<String> subscribers(Simulation simulation, Flow flow) {
        return simulation.bays.stream()
                .filter(bay -> flow.isFor(bay) && !simulation.random.oneIn(4))
                .map(bay -> bay.name)
                .toList();
    }

    private static String algorithm(Simulation simulation) {
        return simulation.hasRefusals || !simulation.random.oneIn(3)
                ? ""
                : simulation.random.pick(simulation.algorithms.frames()).name();
    }

    private static StreamPolicy policy(
            Flow flow, List<String> subscribers, Stage stage, boolean pairwise, String algorithm) {
        return new StreamPolicy(
                flow.reference(),
                flow.address(),
                flow.reference(),
                flow.source().name,
                subscribers,
                stage,
                pairwise,
                algorithm);
    }
}
