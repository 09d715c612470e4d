package org.cep.simulation;

import static org.cep.simulation.Clock.MICRO;
import static org.cep.simulation.Clock.MILLI;
import static org.cep.simulation.Clock.NEVER;
import static org.cep.simulation.Clock.SECOND;
import static org.cep.simulation.Clock.show;

import java.util.ArrayList;
import java.util.List;
import org.cep.core.directory.Suite;

/** Everything that goes wrong. Each run draws on a few kinds only, so that rare combinations come up often. */
final class Faults {
    private static final int MAX_CEPS = 8;

    private final Simulation simulation;
    private final SeededRandom random;
    private final Clock clock;
    private final List<Cep> incompatible = new ArrayList<>();
    private long faultsEnd;

    Faults(Simulation simulation) {
        this.simulation = simulation;
        random = simulation.random;
        clock = simulation.clock;
    }

    /** Every fault is over, or has begun to heal, {@code duration} from now. */
    void schedule(long duration, List<Runnable> extra) {
        faultsEnd = clock.now() + duration;
        List<Runnable> all = new ArrayList<>(List.of(
                this::crash,
                this::crashMidHandshake,
                this::cutAllPower,
                () -> simulation.authority.crash(lasting(), random.oneIn(2)),
                this::partition,
                this::isolate,
                this::slowDown,
                this::disturbConnection,
                this::filterMessages,
                simulation.controlAttacker::tamperSoon,
                simulation.controlAttacker::replayConversation,
                this::reconfigure,
                () -> random.pick(simulation.ceps).rotateKey(),
                this::rotateAuthority));
        if (simulation.enforcing) {
            all.addAll(List.of(
                    this::restore,
                    this::revoke,
                    this::replace,
                    this::withdraw,
                    this::holdBack,
                    this::revokeDuringCut,
                    this::suppressRevocation,
                    this::restartRepeatedly));
        }
        List<Runnable> kinds = new ArrayList<>(extra);
        for (int left = 1 + random.below(5); left > 0; left--) {
            kinds.add(random.pick(all));
        }
        long at = clock.now();
        for (int left = 2 + random.below(10); left > 0; left--) {
            at = random.oneIn(2) ? at + random.spread(MILLI, 2 * SECOND) : clock.now() + random.between(0, duration);
            if (at < faultsEnd) {
                Runnable fault = random.pick(kinds);
                clock.at(at, () -> {
                    if (!simulation.ceps.isEmpty()) {
                        fault.run();
                    }
                });
            }
        }
        clock.at(faultsEnd, () -> {
            simulation.controlAttacker.stop();
            incompatible.forEach(cep -> cep.configure(Configuration.any(simulation)));
        });
    }

    private long lasting() {
        long drawn = random.oneIn(3) ? random.between(2 * SECOND, 14 * SECOND) : random.spread(5 * MILLI, 3 * SECOND);
        return Math.clamp(faultsEnd - clock.now(), MILLI, drawn);
    }

    private void crash() {
        random.pick(simulation.ceps).crash(lasting(), random.oneIn(3));
    }

    /** One CEP restarts, and another, or the same again, dies within the handshakes that follow. */
    private void crashMidHandshake() {
        random.pick(simulation.ceps).crash(random.spread(MILLI, 50 * MILLI), false);
        Cep target = random.pick(simulation.ceps);
        int messages = 1 + random.below(12);
        target.afterMessages(messages, () -> {
            if (clock.now() < faultsEnd) {
                target.crash(lasting(), random.oneIn(3));
            }
        });
    }

    private void cutAllPower() {
        simulation.authority.crash(lasting(), true);
        long downtime = lasting();
        simulation.ceps.forEach(cep -> cep.crash(downtime + random.spread(MICRO, 500 * MILLI), true));
    }

    private void restore() {
        if (simulation.authority.restored == NEVER) {
            simulation.authority.restore(lasting());
        }
    }

    private void partition() {
        Host one = random.pick(simulation.hosts);
        Host other = random.pick(simulation.hosts);
        cut(one, other, lasting(), random.below(2));
    }

    private void isolate() {
        List<Host> side = random.oneIn(2) ? List.of(random.pick(simulation.hosts)) : random.some(simulation.hosts);
        long duration = lasting();
        int ways = random.below(4);
        for (Host other : simulation.hosts) {
            if (!side.contains(other)) {
                side.forEach(one -> cut(one, other, duration, ways));
            }
        }
    }

    private void cut(Host one, Host other, long duration, int ways) {
        clock.note(() ->
                "FAULT no way from " + one + " to " + other + (ways > 0 ? " or back" : "") + " for " + show(duration));
        simulation.paths.cut(one, other, duration);
        if (ways > 0) {
            simulation.paths.cut(other, one, duration);
        }
    }

    private void slowDown() {
        Host host = random.pick(simulation.hosts);
        long duration = lasting();
        clock.note(() -> "FAULT " + host + " is slow for " + show(duration));
        simulation.paths.slow(host, duration, random.spread(50 * MILLI, 3 * SECOND), random.oneIn(2));
    }

    /** Delays one CEP's frames to another, and perhaps its control traffic alike, so that its clock seems to lag. */
    private void holdBack() {
        Cep from = random.pick(simulation.ceps);
        Cep to = random.pick(simulation.ceps);
        long duration = lasting();
        long delay = random.spread(100 * MILLI, 2 * SECOND);
        boolean creeps = random.oneIn(2);
        clock.note(() -> "FAULT frames from " + from + " to " + to + " are held for " + (creeps ? "up to " : "")
                + show(delay) + " during " + show(duration));
        simulation.bus.hold(from, to, duration, delay, creeps);
        switch (random.below(3)) {
            case 0 -> simulation.paths.slow(from.host, duration, delay, creeps);
            case 1 -> cut(from.host, to.host, duration, 1);
            default -> {}
        }
    }

    private void filterMessages() {
        simulation.filter.add(
                random.pick(simulation.hosts),
                random.oneIn(2) ? null : random.pick(simulation.hosts),
                random.pick(List.of(MessageFilter.Type.values())),
                lasting());
    }

    /** Cuts only the control traffic between two CEPs, and revokes a third. */
    private void revokeDuringCut() {
        List<Cep> trusted = new ArrayList<>(trusted());
        if (trusted.size() > 2) {
            Cep third = trusted.remove(random.below(trusted.size()));
            cut(
                    trusted.remove(random.below(trusted.size())).host,
                    random.pick(trusted).host,
                    faultsEnd - clock.now(),
                    1);
            simulation.operator.revoke(third, random.oneIn(2));
        }
    }

    /** Keeps from one CEP a type of message that directories need, and perhaps one that alarms do, and revokes another. */
    private void suppressRevocation() {
        MessageFilter.Type type =
                random.pick(List.of(MessageFilter.Type.ANNOUNCE, MessageFilter.Type.WANT, MessageFilter.Type.UPDATE));
        Host host = random.pick(simulation.ceps).host;
        simulation.filter.add(host, null, type, faultsEnd - clock.now());
        if (random.oneIn(2)) {
            simulation.filter.add(
                    host, null, random.pick(List.of(MessageFilter.Type.BEAT, MessageFilter.Type.WELCOME)), lasting());
        }
        revoke();
    }

    /** Each start moves the encrypting keys of its publishers on by a generation. */
    private void restartRepeatedly() {
        Cep cep = random.pick(simulation.ceps);
        long gap = random.between(100 * MILLI, 500 * MILLI);
        for (long at = clock.now(), left = 2L + random.below(5); left > 0 && at < faultsEnd; left--, at += gap) {
            clock.at(at, () -> cep.crash(5 * MILLI, false));
        }
    }

    private List<Cep> trusted() {
        return simulation.ceps.stream().filter(Cep::isTrusted).toList();
    }

    private void disturbConnection() {
        ProcessRun run = random.pick(simulation.hosts).run;
        random.any(run == null ? List.<Socket>of() : run.sockets).ifPresent(socket -> {
            long stall = random.oneIn(2) ? 0 : lasting();
            clock.note(() -> "FAULT " + socket + (stall == 0 ? " is reset" : " stalls for " + show(stall)));
            simulation.paths.disturbed(run.host, socket.remote, stall);
            if (stall == 0) {
                socket.reset();
            } else {
                socket.stall(stall);
            }
        });
    }

    private void revoke() {
        List<Cep> trusted = trusted();
        if (trusted.size() > 2) {
            simulation.operator.revoke(random.pick(trusted), random.oneIn(2));
        }
    }

    private void replace() {
        if (simulation.ceps.size() < MAX_CEPS) {
            simulation.operator.install(random.pick(simulation.bays), random.oneIn(2));
        }
    }

    /** The manual has the CEPs bring a restored authority up to date before its key is rotated. */
    private void rotateAuthority() {
        if (simulation.authority.restored == NEVER) {
            simulation.authority.rotateKey();
        }
    }

    /** Any but the table's first rows, on which every CEP can fall back. The policy's own choices would be stranded. */
    private void withdraw() {
        if (!simulation.hasRefusals && simulation.kind == Simulation.Kind.FAULTS) {
            Suite all = Suite.of(simulation.algorithms);
            Suite allowed = Suite.of(kind -> all.get(kind).stream()
                    .filter(name ->
                            name.equals(all.get(kind).getFirst()) || kind == Suite.Kind.IDENTITY || random.oneIn(2))
                    .toList());
            clock.note(() -> "FAULT only " + allowed + " is allowed");
            simulation.authority.edit(old -> old.allowing(allowed));
        }
    }

    private void reconfigure() {
        Cep cep = random.pick(simulation.ceps);
        if (simulation.hasRefusals && random.oneIn(2)) {
            incompatible.add(cep);
            cep.configure(Configuration.incompatible(simulation));
        } else {
            cep.configure(Configuration.any(simulation));
        }
    }
}
