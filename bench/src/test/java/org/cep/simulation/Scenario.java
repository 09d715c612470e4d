package org.cep.simulation;

import static org.cep.simulation.Clock.MILLI;
import static org.cep.simulation.Clock.SECOND;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.cep.core.crypto.Algorithms;
import org.jspecify.annotations.Nullable;

/** One seed's run: commissioning, faults, calm, and the oracle's verdict. */
final class Scenario {
    /** An enrolment may hang for 10 s, and a connection that it crossed for 10 more. */
    private static final long CONVERGENCE = 25 * SECOND;

    private final World world;
    private final Clock clock;
    private final SeededRandom dice;
    private final Supervision supervision;

    private Scenario(World world) {
        this.world = world;
        clock = world.clock;
        dice = world.dice;
        supervision = new Supervision(world);
    }

    /** Returns how often things happened, or throws an {@code AssertionError} that names a broken promise. */
    static Map<String, Long> run(long seed, Algorithms algorithms, @Nullable Consumer<String> trace) {
        try (World world = new World(seed, algorithms, trace)) {
            new Scenario(world).play();
            return world.counts;
        }
    }

    private void play() {
        world.authority.start();
        world.traffic.start();
        if (world.theme == World.Theme.RETROFIT) {
            retrofit();
        } else {
            suffer();
        }
        world.traffic.stop();
        clock.runFor(SECOND);
        new Losses(world).judge();
new Secrecy(world).judge();
        world.boxes.stream().filter(box -> box.cep != null).forEach(box -> box.cep.requireEveryFrameCounted());
    }

    private void retrofit() {
        Retrofit walk = new Retrofit(world);
        long pace = dice.spread(100 * MILLI, 2 * SECOND);
        long calm = 0;
 if (!dice.oneIn(3)) {
 calm = dice.between(3 * SECOND, 12 * SECOND);
 world.bus.mishapOdds = dice.pick(List.of(0, 40));
 new Faults(world).schedule(calm, List.of());
 }
 while (walk.step()) {
            clock.require(clock.now() < 300 * SECOND, () -> "the retrofit is stuck");
            clock.runFor(dice.spread(5 * MILLI, pace));
        }
        watch(calm - clock.now());
converge();
// Plain frames get in for one more second after a publisher is seen to have followed.
        watch(2 * SECOND);
        world.enforcing = true;
        attack(30 * MILLI);
        watch(Supervision.PERIOD);
    }

    private void suffer() {
        long duration = dice.oneIn(5) ? dice.between(8 * SECOND, 16 * SECOND) : dice.between(2 * SECOND, 7 * SECOND);
        for (Bay bay : world.bays) {
            if (bay.index > 1 && dice.oneIn(4)) {
                clock.after(dice.between(0, duration), () -> commission(bay));
            } else {
                commission(bay);
            }
        }
        if (!dice.oneIn(4)) {
            world.bus.mishapOdds = dice.pick(List.of(4, 12, 40));
            attack(dice.spread(40 * MILLI, 400 * MILLI));
        }
        List<Runnable> changes = List.of();
        if (world.theme == World.Theme.POLICY_AND_FAULTS) {
            PolicyChanges policy = new PolicyChanges(world);
            policy.begin();
            changes = Collections.nCopies(4, policy::change);
        }
        watch(dice.oneIn(4) ? 0 : 1400 * MILLI);
        new Faults(world).schedule(duration, changes);
        watch(duration);
        converge();
        // Now and then long enough for every excuse to run out, and for the keys of revoked boxes to die.
        watch(dice.oneIn(4) ? 4 * SECOND : Supervision.PERIOD);
    }

    private void commission(Bay bay) {
        if (bay.box == null) {
            world.operator.install(bay, false);
        }
    }

    private void attack(long meanGap) {
        if (!world.traffic.isStopped()) {
world.busAttacker.strike();
clock.after(dice.between(0, 2 * meanGap), () -> attack(meanGap));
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
            settled = world.operator.audit() && supervision.inspect();
        }
    }
}
