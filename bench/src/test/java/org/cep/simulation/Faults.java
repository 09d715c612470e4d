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
    private static final int MAX_BOXES = 8;

    private final World world;
    private final SeededRandom dice;
    private final Clock clock;
    private final List<Box> obstinate = new ArrayList<>();
    private long calm;

    Faults(World world) {
        this.world = world;
        dice = world.dice;
        clock = world.clock;
    }

    /** Every fault is over, or has begun to heal, {@code duration} from now. */
    void schedule(long duration, List<Runnable> extra) {
        calm = clock.now() + duration;
        List<Runnable> all = new ArrayList<>(List.of(
 this::crash, this::crashMidHandshake, this::blackout, () -> world.authority.crash(lasting(), dice.oneIn(2)),
 this::partition, this::isolate, this::slowDown, this::disturbConnection, this::filterMessages,
 world.controlAttacker::lieInWait, world.controlAttacker::replayConversation, this::reconfigure,
 () -> dice.pick(world.boxes).rotateKey(), this::rotateAuthority));
 if (world.enforcing) {
 all.addAll(List.of(this::restore, this::revoke, this::replace, this::withdraw, this::holdBack,
 this::revokeDuringCut, this::suppressRevocation, this::restartRepeatedly));
 }
        List<Runnable> kinds = new ArrayList<>(extra);
        for (int left = 1 + dice.below(5); left > 0; left--) {
            kinds.add(dice.pick(all));
        }
        long at = clock.now();
        for (int left = 2 + dice.below(10); left > 0; left--) {
            at = dice.oneIn(2) ? at + dice.spread(MILLI, 2 * SECOND) : clock.now() + dice.between(0, duration);
            if (at < calm) {
                Runnable fault = dice.pick(kinds);
clock.at(at, () -> { if (!world.boxes.isEmpty()) { fault.run(); } });
            }
        }
        clock.at(calm, () -> {
            world.controlAttacker.giveUp();
            obstinate.forEach(box -> box.configure(Configuration.any(world)));
        });
    }

    private long lasting() {
        long wish = dice.oneIn(3) ? dice.between(2 * SECOND, 14 * SECOND) : dice.spread(5 * MILLI, 3 * SECOND);
        return Math.clamp(calm - clock.now(), MILLI, wish);
    }

    private void crash() {
        dice.pick(world.boxes).crash(lasting(), dice.oneIn(3));
    }

    /** One box restarts, and another, or the same again, dies within the handshakes that follow. */
    private void crashMidHandshake() {
        dice.pick(world.boxes).crash(dice.spread(MILLI, 50 * MILLI), false);
        Box victim = dice.pick(world.boxes);
        int messages = 1 + dice.below(12);
        victim.doom(messages, () -> {
            if (clock.now() < calm) {
                victim.crash(lasting(), dice.oneIn(3));
            }
        });
    }

    private void blackout() {
        world.authority.crash(lasting(), true);
        long downtime = lasting();
        world.boxes.forEach(box -> box.crash(downtime + dice.spread(MICRO, 500 * MILLI), true));
    }

    private void restore() {
        if (world.authority.restored == NEVER) {
            world.authority.restore(lasting());
        }
    }

    private void partition() {
        Host one = dice.pick(world.hosts);
        Host other = dice.pick(world.hosts);
        cut(one, other, lasting(), dice.below(2));
    }

    private void isolate() {
        List<Host> side = dice.oneIn(2) ? List.of(dice.pick(world.hosts)) : dice.some(world.hosts);
        long duration = lasting();
        int ways = dice.below(4);
        for (Host other : world.hosts) {
            if (!side.contains(other)) {
                side.forEach(one -> cut(one, other, duration, ways));
            }
        }
    }

    private void cut(Host one, Host other, long duration, int ways) {
        clock.note(() ->
                "FAULT no way from " + one + " to " + other + (ways > 0 ? " or back" : "") + " for " + show(duration));
        world.paths.cut(one, other, duration);
        if (ways > 0) {
            world.paths.cut(other, one, duration);
        }
    }

    private void slowDown() {
        Host host = dice.pick(world.hosts);
        long duration = lasting();
        clock.note(() -> "FAULT " + host + " is slow for " + show(duration));
        world.paths.slow(host, duration, dice.spread(50 * MILLI, 3 * SECOND), dice.oneIn(2));
 }

 /** Delays one CEP's frames to another, and perhaps its control traffic alike, so that its clock seems to lag. */
 private void holdBack() {
 Box from = dice.pick(world.boxes);
 Box to = dice.pick(world.boxes);
 long duration = lasting();
 long delay = dice.spread(100 * MILLI, 2 * SECOND);
 boolean creeps = dice.oneIn(2);
 clock.note(() -> "FAULT frames from " + from + " to " + to + " are held for " + (creeps ? "up to " : "") + show(delay) + " during " + show(duration));
 world.bus.hold(from, to, duration, delay, creeps);
 switch (dice.below(3)) {
 case 0 -> world.paths.slow(from.host, duration, delay, creeps);
 case 1 -> cut(from.host, to.host, duration, 1);
 default -> {}
 }
 }

 private void filterMessages() {
 world.filter.add(dice.pick(world.hosts), dice.oneIn(2) ? null : dice.pick(world.hosts), dice.pick(List.of(MessageFilter.Type.values())), lasting());
 }

 /** Cuts only the control traffic between two CEPs, and revokes a third. */
 private void revokeDuringCut() {
 List<Box> wanted = new ArrayList<>(wanted());
 if (wanted.size() > 2) {
 Box third = wanted.remove(dice.below(wanted.size()));
 cut(wanted.remove(dice.below(wanted.size())).host, dice.pick(wanted).host, calm - clock.now(), 1);
 world.operator.revoke(third, dice.oneIn(2));
 }
 }

 /** Keeps from one CEP a type of message that directories need, and revokes another. */
 private void suppressRevocation() {
 MessageFilter.Type type = dice.pick(List.of(MessageFilter.Type.ANNOUNCE, MessageFilter.Type.WANT, MessageFilter.Type.UPDATE));
 world.filter.add(dice.pick(world.boxes).host, null, type, calm - clock.now());
 revoke();
 }

 /** Each start moves the encrypting keys of its publishers on by a generation. */
 private void restartRepeatedly() {
 Box box = dice.pick(world.boxes);
 long gap = dice.between(100 * MILLI, 500 * MILLI);
 for (long at = clock.now(), left = 2 + dice.below(5); left > 0 && at < calm; left--, at += gap) {
 clock.at(at, () -> box.crash(5 * MILLI, false));
 }
 }

 private List<Box> wanted() {
 return world.boxes.stream().filter(Box::isWanted).toList();
 }

    private void disturbConnection() {
        ProcessRun life = dice.pick(world.hosts).life;
        dice.any(life == null ? List.<Socket>of() : life.sockets).ifPresent(socket -> {
            long stall = dice.oneIn(2) ? 0 : lasting();
            clock.note(() -> "FAULT " + socket + (stall == 0 ? " is reset" : " stalls for " + show(stall)));
            world.paths.disturbed(life.host, socket.remote, stall);
            if (stall == 0) {
                socket.reset();
            } else {
                socket.stall(stall);
            }
        });
    }

    private void revoke() {
        List<Box> wanted = wanted();
if (wanted.size() > 2) {
            world.operator.revoke(dice.pick(wanted), dice.oneIn(2));
        }
    }

    private void replace() {
        if (world.boxes.size() < MAX_BOXES) {
            world.operator.install(dice.pick(world.bays), dice.oneIn(2));
        }
    }

    /** The manual has the CEPs bring a restored authority up to date before its key is rotated. */
    private void rotateAuthority() {
        if (world.authority.restored == NEVER) {
            world.authority.rotateKey();
        }
    }

    /** Any but the table's first rows, on which every box can fall back. The policy's own choices would be stranded. */
    private void withdraw() {
        if (!world.choosy && world.theme == World.Theme.FAULTS) {
            Suite all = Suite.of(world.algorithms);
            Suite allowed = Suite.of(kind -> all.get(kind).stream()
                    .filter(name ->
                            name.equals(all.get(kind).getFirst()) || kind == Suite.Kind.IDENTITY || dice.oneIn(2))
                    .toList());
            clock.note(() -> "FAULT only " + allowed + " is allowed");
            world.authority.edit(old -> old.allowing(allowed));
        }
    }

    private void reconfigure() {
        Box box = dice.pick(world.boxes);
        if (world.choosy && dice.oneIn(2)) {
            obstinate.add(box);
            box.configure(Configuration.obstinate(world));
        } else {
            box.configure(Configuration.any(world));
        }
    }
}
