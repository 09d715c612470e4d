package org.cep.bench.soak;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.cep.bench.lab.Authority;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.BoxSettings;
import org.cep.bench.lab.DataPath;
import org.cep.bench.lab.Lab;
import org.cep.core.wire.Problem;

/** Does one seeded fault after another to a lab. The authority's outages last through the faults that follow. */
final class FaultInjector {
    enum Fault {
        KILL_CEP,
        RESTART_CEP,
        UPGRADE_CEP,
        KILL_AUTHORITY,
        CUT_CONTROL,
        RELOAD,
        CHANGE_DIRECTORY,
        FORGE;

        String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    private static final int FORGERIES_PER_SECOND = 20_000;

    private final List<Box> boxes;
    private final List<Box> mortals;
    private final Map<Box, BoxSettings> original = new HashMap<>();
    private final Authority authority;
    private final IdleCep idleCep;
    private final Traffic traffic;
    private final Random random;
    private final boolean hasKernelProgram;
    private final boolean hitless;
    private final Consumer<String> narrator;
    private final Consumer<Box> beforeKill;
    private final List<Fault> deck = new ArrayList<>();

    /** The steady box is never killed. */
    FaultInjector(
            Lab lab, Box steady, Traffic traffic, Soak.Plan plan, Consumer<String> narrator, Consumer<Box> beforeKill) {
        boxes = lab.boxes();
        mortals = boxes.stream().filter(box -> !box.equals(steady)).toList();
        boxes.forEach(box -> original.put(box, box.settings()));
        authority = lab.authority();
        idleCep = new IdleCep(lab);
        random = new Random(plan.seed());
        hasKernelProgram = plan.path() == DataPath.KERNEL;
        hitless = plan.isHitless();
        this.traffic = traffic;
        this.narrator = narrator;
        this.beforeKill = beforeKill;
    }

    /** Does the next fault and a pause after it. Faults are dealt like cards, so even a short run meets every kind. */
    Fault strike() {
        if (deck.isEmpty()) {
            deck.addAll(List.of(Fault.values()));
            deck.removeIf(fault -> fault == Fault.UPGRADE_CEP && !hasKernelProgram);
            Collections.shuffle(deck, random);
        }
        Fault fault = deck.removeLast();
        switch (fault) {
            case KILL_CEP -> crash(oneOf(mortals));
            case RESTART_CEP -> restart(oneOf(mortals), false);
            case UPGRADE_CEP -> restart(oneOf(mortals), true);
            case KILL_AUTHORITY -> crashAuthority();
            case CUT_CONTROL -> cut(oneOf(boxes), upTo(12));
            case RELOAD -> reload(oneOf(boxes));
            case CHANGE_DIRECTORY -> changeDirectory();
            case FORGE -> forge(oneOf(boxes.subList(1, boxes.size())), upTo(3));
        }
        Await.pause(upTo(6));
        return fault;
    }

    private void crash(Box box) {
        boolean twice = random.nextInt(3) == 0;
        narrator.accept("kill -9 of " + box.name() + (twice ? ", and again as it starts" : ""));
        startAgainAfter(box, () -> {
            box.daemon().kill();
            Await.pause(upTo(3));
            if (twice) {
                box.daemon().start();
                Await.pause(upTo(2));
                box.daemon().kill();
            }
        });
    }

    private void restart(Box box, boolean upgrade) {
        narrator.accept(box.name()
                + (upgrade ? " restarts, and replaces its kernel program as after an upgrade" : " restarts"));
        List<String> running = upgrade ? box.kernelPrograms() : List.of();
        startAgainAfter(box, () -> {
            box.daemon().signal("TERM");
            box.daemon().awaitExit();
            if (upgrade) {
                box.outdateKernelProgram();
            }
        });
        if (upgrade && !Collections.disjoint(running, box.kernelPrograms())) {
            throw new Problem(box.name() + " kept its kernel program through an upgrade");
        }
    }

    private void startAgainAfter(Box box, Runnable ending) {
        beforeKill.accept(box);
        if (!hitless) {
            traffic.down(box);
        }
        ending.run();
        box.daemon().start();
        box.daemon().awaitLog(Box.READY_LINE);
        if (hasKernelProgram) {
            box.requireKernelPath();
        }
        if (!hitless) {
            traffic.up(box);
        }
    }

    private void crashAuthority() {
        boolean staysDown = random.nextBoolean();
        narrator.accept("kill -9 of the authority" + (staysDown ? ", which stays down" : ""));
        authority.daemon().kill();
        if (!staysDown) {
            reviveAuthority();
        }
    }

    private void reviveAuthority() {
        if (!authority.daemon().alive()) {
            authority.daemon().start();
            authority.awaitListening();
        }
    }

    private void cut(Box box, Duration time) {
        narrator.accept("the control network of " + box.name() + " is cut for " + time.toMillis() + " ms");
        box.controlCable().block();
        Await.pause(time);
        box.controlCable().mend();
    }

    private void reload(Box box) {
        BoxSettings first = requireNonNull(original.get(box));
        narrator.accept(box.name() + " reloads other rules and another KEM");
        box.configure(
                box.settings().equals(first)
                        ? first.withBypass("{preset: ptp}").withProtection("kem: ML-KEM-1024")
                        : first);
        box.command("reload").output();
    }

    private void changeDirectory() {
        narrator.accept("the authority enrols and revokes a CEP");
        reviveAuthority();
        idleCep.comeAndGo();
        // A CEP that was killed while it knew only of the enrolment would wait for the visitor's keys.
        boxes.forEach(Box::awaitReady);
    }

    private void forge(Box victim, Duration time) {
        narrator.accept("forged frames flood " + victim.name() + " for " + time.toMillis() + " ms");
        try (Forger forger = new Forger(boxes.getFirst(), victim)) {
            forger.flood(FORGERIES_PER_SECOND, time);
        }
    }

    private Box oneOf(List<Box> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private Duration upTo(int seconds) {
        return Duration.ofMillis(random.nextInt(1000 * seconds));
    }
}
