package org.cep.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamPolicy;

/**
 * Walks a live station from no CEPs to all enforcing, in any safe order and with some steps back. Safe means that a
 * CEP leaves the monitor stage only once it is ready and in its cable, and that none enforces while another monitors.
 */
final class Retrofit {
    private final Simulation simulation;
    private final SeededRandom random;
    private final List<Flow> listed;
    private int stepsBack;

    Retrofit(Simulation simulation) {
        this.simulation = simulation;
        random = simulation.random;
        listed = random.some(PolicyChanges.streams(simulation));
        stepsBack = random.below(4);
    }

    /** Takes one step, if any is safe now. Returns false once there are none left. */
    boolean step() {
        List<Runnable> steps = new ArrayList<>();
        simulation.bays.forEach(bay -> forwards(bay).ifPresent(steps::add));
        listed.forEach(flow -> forwards(flow).ifPresent(steps::add));
        if (stepsBack > 0 && random.oneIn(6)) {
            stepsBack--;
            stepBack();
        } else {
            random.any(steps).ifPresent(Runnable::run);
        }
        return !steps.isEmpty()
                || !simulation.bays.stream().allMatch(bay -> stage(bay) == Stage.ENFORCE)
                || !listed.stream().allMatch(flow -> forwards(flow).isEmpty());
    }

    private Optional<Runnable> forwards(Bay bay) {
        if (bay.cep == null) {
            return Optional.of(() -> simulation.operator.install(bay, false));
        }
        if (bay.cep.process == null) {
            return Optional.empty();
        }
        if (bay.bare) {
            return Optional.of(() -> {
                simulation.clock.note(() -> "STAGE " + bay.cep + " goes into the cable");
                bay.bare = false;
            });
        }
        if (stage(bay) == Stage.MONITOR && bay.cep.process.status().keyed()) {
            return Optional.of(() -> move(bay, Stage.PERMISSIVE));
        }
        return stage(bay) == Stage.PERMISSIVE && noneIs(Stage.MONITOR)
                ? Optional.of(() -> move(bay, Stage.ENFORCE))
                : Optional.empty();
    }

    private Optional<Runnable> forwards(Flow flow) {
        StreamPolicy stream =
                flow.policyIn(simulation.authority.directory.latest()).orElse(null);
        if (stream == null) {
            Stage first = noneIs(Stage.ENFORCE) ? random.pick(List.of(Stage.values())) : Stage.ENFORCE;
            return Optional.of(() -> PolicyChanges.apply(simulation, flow, PolicyChanges.any(simulation, flow, first)));
        }
        Stage next = stream.stage() == Stage.MONITOR ? Stage.PERMISSIVE : Stage.ENFORCE;
        return stream.stage() == next
                ? Optional.empty()
                : Optional.of(() -> PolicyChanges.apply(simulation, flow, stream.withStage(next)));
    }

    private void stepBack() {
        Bay bay = random.pick(simulation.bays);
        if (random.oneIn(3)) {
            random.any(listed)
                    .ifPresent(flow -> flow.policyIn(simulation.authority.directory.latest())
                            .ifPresent(
                                    stream -> PolicyChanges.apply(simulation, flow, stream.withStage(Stage.MONITOR))));
        } else if (stage(bay) == Stage.ENFORCE) {
            move(bay, Stage.PERMISSIVE);
        } else if (stage(bay) == Stage.PERMISSIVE && noneIs(Stage.ENFORCE)) {
            move(bay, Stage.MONITOR);
        }
    }

    private boolean noneIs(Stage stage) {
        return simulation.bays.stream().noneMatch(bay -> stage(bay) == stage);
    }

    private Stage stage(Bay bay) {
        return simulation
                .authority
                .directory
                .latest()
                .byName(bay.name)
                .map(Binding::stage)
                .orElse(Stage.MONITOR);
    }

    private void move(Bay bay, Stage stage) {
        simulation.clock.note(() -> "STAGE " + bay + " moves to " + stage);
        simulation.authority.registrar().amend(bay.name, role -> role.withStage(stage));
        simulation.authority.changed();
    }
}
