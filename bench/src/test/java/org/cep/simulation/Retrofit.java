package org.cep.simulation;

import static org.cep.simulation.Clock.MILLI;
import static org.cep.simulation.Clock.SECOND;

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
    /** By then subscribers have stopped admitting the plain frames that the last step ended. */
    private static final long SETTLED = 1500 * MILLI;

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
        if (stepsBack > 0 && noneIs(Stage.MONITOR) && random.oneIn(3)) {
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

    /** Often one CEP hears of it late, and must not be sent plain frames before that. */
    private void stepBack() {
        if (!random.oneIn(3)) {
            simulation.clock.runFor(SETTLED);
        }
        List<Runnable> steps = new ArrayList<>();
        for (Flow flow : listed) {
            flow.policyIn(simulation.authority.directory.latest())
                    .filter(stream -> stream.stage() != Stage.MONITOR)
                    .ifPresent(stream ->
                            steps.add(() -> PolicyChanges.apply(simulation, flow, stream.withStage(Stage.MONITOR))));
        }
        for (Bay bay : simulation.bays) {
            if (stage(bay) == Stage.ENFORCE) {
                steps.add(() -> move(bay, Stage.PERMISSIVE));
            } else if (stage(bay) == Stage.PERMISSIVE && noneIs(Stage.ENFORCE)) {
                steps.add(() -> move(bay, Stage.MONITOR));
            }
        }
        random.any(steps).ifPresent(Runnable::run);
        random.any(simulation.ceps).filter(_ -> !random.oneIn(3)).ifPresent(late -> {
            long duration = random.between(200 * MILLI, 2 * SECOND);
            simulation.clock.note(() -> "FAULT " + late + " hears nothing for " + Clock.show(duration));
            simulation.hosts.forEach(other -> simulation.paths.cut(other, late.host, duration));
            simulation.clock.runFor(random.between(150 * MILLI, duration));
            simulation.traffic.sendEveryFlow();
        });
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
