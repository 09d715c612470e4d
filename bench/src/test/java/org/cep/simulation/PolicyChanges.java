package org.cep.simulation;

import java.util.List;
import java.util.stream.Stream;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamPolicy;
import org.jspecify.annotations.Nullable;

/** An engineer who keeps editing the stream policy of a station that enforces it. */
final class PolicyChanges {
    private final World world;
    private final SeededRandom dice;

    PolicyChanges(World world) {
        this.world = world;
        dice = world.dice;
    }

    static List<Flow> streams(World world) {
        return world.traffic.flows.stream().filter(Flow::isStream).toList();
    }

    static StreamPolicy any(World world, Flow flow, Stage stage) {
        return policy(flow, subscribers(world, flow), stage, world.dice.oneIn(4), algorithm(world));
    }

    /** Puts this stream in the policy, in place of what was said of it; null takes it out. */
    static void apply(World world, Flow flow, @Nullable StreamPolicy stream) {
        world.clock.note(() -> "POLICY for " + flow + ": " + stream);
        world.authority.edit(directory -> directory.withStreams(Stream.concat(
                        directory.streams().stream()
                                .filter(other -> !other.name().equals(flow.reference())),
                        Stream.ofNullable(stream))
                .toList()));
    }

    void begin() {
        dice.some(streams(world)).forEach(flow -> apply(world, flow, any(world, flow, Stage.ENFORCE)));
    }

    /** Changes keep to the first few streams, so that one often meets the last one half done. */
    void change() {
        List<Flow> streams = streams(world);
        Flow flow = streams.get(dice.below(1 + dice.below(Math.min(4, streams.size()))));
        StreamPolicy old = flow.policyIn(world.authority.directory.latest()).orElse(null);
        apply(world, flow, old == null ? any(world, flow, Stage.ENFORCE) : changed(flow, old));
    }

    private @Nullable StreamPolicy changed(Flow flow, StreamPolicy old) {
        return switch (dice.below(5)) {
            case 0 -> null;
            case 1 -> policy(flow, old.subscribers(), old.stage(), !old.pairwise(), old.algorithm());
            case 2 -> policy(flow, old.subscribers(), old.stage(), old.pairwise(), algorithm(world));
            default -> policy(flow, subscribers(world, flow), old.stage(), old.pairwise(), old.algorithm());
        };
    }

    private static List<String> subscribers(World world, Flow flow) {
        return world.bays.stream()
                .filter(bay -> flow.isFor(bay) && !world.dice.oneIn(4))
                .map(bay -> bay.name)
                .toList();
    }

    private static String algorithm(World world) {
        return world.choosy || !world.dice.oneIn(3)
                ? ""
                : world.dice.pick(world.algorithms.frames()).name();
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
