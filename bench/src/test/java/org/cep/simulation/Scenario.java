package org.cep.simulation;

import static org.cep.simulation.Clock.MILLI;
import static org.cep.simulation.Clock.SECOND;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.cep.core.control.Timing;
import org.cep.core.crypto.Algorithms;
import org.jspecify.annotations.Nullable;

/** One seed's run: commissioning, faults, recovery, and the oracle's verdict. */
final class Scenario {
    /** An enrolment may hang for 10 s, and a connection that it crossed for 10 more. */
    private static final long CONVERGENCE = 25 * SECOND;

    private final Simulation simulation;
    private final Clock clock;
    private final SeededRandom random;
    private final Supervision supervision;

    private Scenario(Simulation simulation) {
        this.simulation = simulation;
        clock = simulation.clock;
        random = simulation.random;
        supervision = new Supervision(simulation);
    }

    /** Returns how often things happened, or throws an {@code AssertionError} that names a broken promise. */
    static Map<String, Long> run(long seed, Algorithms algorithms, @Nullable Consumer<String> trace) {
        try (Simulation simulation = new Simulation(seed, null, algorithms, trace)) {
            new Scenario(simulation).play();
            return simulation.counts;
        }
    }

    private void play() {
        simulation.authority.start();
        simulation.traffic.start();
        if (simulation.kind == Simulation.Kind.RETROFIT) {
            retrofit();
        } else {
            runWithFaults();
        }
        simulation.traffic.stop();
        clock.runFor(SECOND);
        new Losses(simulation).judge();
        new Secrecy(simulation).judge();
        simulation.ceps.stream()
                .filter(cep -> cep.process != null)
                .forEach(cep -> cep.process.requireEveryFrameCounted());
    }

    private void retrofit() {
        Retrofit walk = new Retrofit(simulation);
        long pace = random.spread(100 * MILLI, 2 * SECOND);
        long faultsEnd = 0;
        if (!random.oneIn(3)) {
            faultsEnd = random.between(3 * SECOND, 12 * SECOND);
            simulation.bus.faultOdds = random.pick(List.of(0, 40));
            new Faults(simulation).schedule(faultsEnd, List.of());
        }
        while (walk.step()) {
            clock.require(clock.now() < 300 * SECOND, () -> "the retrofit is stuck");
            clock.runFor(random.spread(5 * MILLI, pace));
        }
        watch(faultsEnd - clock.now());
        converge();
        // Plain frames get in for one more second after a publisher is seen to have followed, or else for five.
        watch(simulation.paths.wasQuietFor(Paths.RECOVERY) ? 2 * SECOND : Timing.SILENCE_NANOS + Timing.TICK_NANOS);
        simulation.enforcing = true;
        attack(30 * MILLI);
        watch(Supervision.PERIOD);
    }

    private void runWithFaults() {
        long duration =
                random.oneIn(5) ? random.between(8 * SECOND, 16 * SECOND) : random.between(2 * SECOND, 7 * SECOND);
        for (Bay bay : simulation.bays) {
            if (bay.index > 1 && random.oneIn(4)) {
                clock.after(random.between(0, duration), () -> commission(bay));
            } else {
                commission(bay);
            }
        }
        if (!random.oneIn(4)) {
            simulation.bus.faultOdds = random.pick(List.of(4, 12, 40));
            attack(random.spread(40 * MILLI, 400 * MILLI));
        }
        List<Runnable> changes = List.of();
        if (simulation.kind == Simulation.Kind.POLICY_AND_FAULTS) {
            PolicyChanges policy = new PolicyChanges(simulation);
            policy.begin();
            changes = Collections.nCopies(4, policy::change);
        }
        watch(random.oneIn(4) ? 0 : 1400 * MILLI);
        new Faults(simulation).schedule(duration, changes);
        watch(duration);
        converge();
        // Now and then long enough for every excuse to run out, and for the keys of revoked CEPs to die.
        watch(random.oneIn(4) ? 4 * SECOND : Supervision.PERIOD);
    }

    private void commission(Bay bay) {
        if (bay.cep == null) {
            simulation.operator.install(bay, false);
        }
    }

    private void attack(long meanGap) {
        if (!simulation.traffic.isStopped()) {
            simulation.busAttacker.attack();
            clock.after(random.between(0, 2 * meanGap), () -> attack(meanGap));
        }
    }

    private void watch(long duration) {
        for (long end = clock.now() + duration; clock.now() < end; ) {
            clock.runFor(Math.min(Supervision.PERIOD, end - clock.now()));
            supervision.inspect();
        }
    }

    private void converge() {
        clock.note(() -> "the faults are over");
        long deadline = clock.now() + CONVERGENCE;
        boolean settled = false;
        while (!settled) {
            clock.require(clock.now() < deadline, () -> "the CEPs have not converged");
            clock.runFor(Supervision.PERIOD);
            settled = simulation.operator.audit() && supervision.inspect();
        }
    }
}
