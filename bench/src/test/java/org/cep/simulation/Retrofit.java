package org.cep.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamPolicy;

/**
 * Walks a live station from no CEPs to all enforcing, in any safe order and with some steps back. Safe means that a
 * box leaves the monitor stage only once it is ready and in its cable, and that none enforces while another monitors.
 */
final class Retrofit {
    private final World world;
    private final SeededRandom dice;
    private final List<Flow> listed;
    private int stepsBack;

    Retrofit(World world) {
        this.world = world;
        dice = world.dice;
        listed = dice.some(PolicyChanges.streams(world));
        stepsBack = dice.below(4);
    }

    /** Takes one step, if any is safe now. Returns false once there are none left. */
    boolean step() {
        List<Runnable> steps = new ArrayList<>();
        world.bays.forEach(bay -> forwards(bay).ifPresent(steps::add));
        listed.forEach(flow -> forwards(flow).ifPresent(steps::add));
        if (stepsBack > 0 && dice.oneIn(6)) {
            stepsBack--;
            stepBack();
        } else {
            dice.any(steps).ifPresent(Runnable::run);
        }
        return !steps.isEmpty()
                || !world.bays.stream().allMatch(bay -> stage(bay) == Stage.ENFORCE)
                || !listed.stream().allMatch(flow -> forwards(flow).isEmpty());
    }

    private Optional<Runnable> forwards(Bay bay) {
        if (bay.box == null) {
            return Optional.of(() -> world.operator.install(bay, false));
        }
        if (bay.box.cep == null) {
            return Optional.empty();
        }
        if (bay.bare) {
            return Optional.of(() -> {
                world.clock.note(() -> "STAGE " + bay.box + " goes into the cable");
                bay.bare = false;
            });
        }
        if (stage(bay) == Stage.MONITOR && bay.box.cep.status().keyed()) {
            return Optional.of(() -> move(bay, Stage.PERMISSIVE));
        }
        return stage(bay) == Stage.PERMISSIVE && noneIs(Stage.MONITOR)
                ? Optional.of(() -> move(bay, Stage.ENFORCE))
                : Optional.empty();
    }

    private Optional<Runnable> forwards(Flow flow) {
        StreamPolicy stream = flow.policyIn(world.authority.directory.latest()).orElse(null);
        if (stream == null) {
            Stage first = noneIs(Stage.ENFORCE) ? dice.pick(List.of(Stage.values())) : Stage.ENFORCE;
            return Optional.of(() -> PolicyChanges.apply(world, flow, PolicyChanges.any(world, flow, first)));
        }
        Stage next = stream.stage() == Stage.MONITOR ? Stage.PERMISSIVE : Stage.ENFORCE;
        return stream.stage() == next
                ? Optional.empty()
                : Optional.of(() -> PolicyChanges.apply(world, flow, stream.withStage(next)));
    }

    private void stepBack() {
        Bay bay = dice.pick(world.bays);
        if (dice.oneIn(3)) {
            dice.any(listed)
                    .ifPresent(flow -> flow.policyIn(world.authority.directory.latest())
                            .ifPresent(stream -> PolicyChanges.apply(world, flow, stream.withStage(Stage.MONITOR))));
        } else if (stage(bay) == Stage.ENFORCE) {
            move(bay, Stage.PERMISSIVE);
        } else if (stage(bay) == Stage.PERMISSIVE && noneIs(Stage.ENFORCE)) {
            move(bay, Stage.MONITOR);
        }
    }

    private boolean noneIs(Stage stage) {
        return world.bays.stream().noneMatch(bay -> stage(bay) == stage);
    }

    private Stage stage(Bay bay) {
        return world.authority
                .directory
                .latest()
                .byName(bay.name)
                .map(Binding::stage)
                .orElse(Stage.MONITOR);
    }

    private void move(Bay bay, Stage stage) {
        world.clock.note(() -> "STAGE " + bay + " moves to " + stage);
        world.authority.registrar().amend(bay.name, role -> role.withStage(stage));
        world.authority.changed();
    }
}
