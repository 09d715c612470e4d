package org.cep.simulation;

import static org.cep.simulation.Clock.MILLI;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.cep.core.frame.EtherType;
import org.cep.core.wire.RateLimit;
import org.jspecify.annotations.Nullable;

/** What the devices send: a steady trickle, and frames right after control messages, where the races are. */
final class Traffic {
    /** With a box's bursts this small, a healthy rekey always beats {@link StandIns#TINY_LIMIT}. */
    private static final int BURST = 6;

    private static final int PER_SECOND = 30;

    final List<Flow> flows = new ArrayList<>();
    final List<Sent> sent = new ArrayList<>();
    private final World world;
    private final Map<Bay, RateLimit> limits = new HashMap<>();
    private boolean stopped;

    Traffic(World world) {
        this.world = world;
    }

    void start() {
        SeededRandom dice = world.dice;
        for (Bay bay : world.bays) {
            List<Bay> others =
                    world.bays.stream().filter(other -> !other.equals(bay)).toList();
            add(bay, null, EtherType.GOOSE);
            add(bay, null, dice.pick(List.of(EtherType.SV, EtherType.SV, EtherType.GOOSE, EtherType.IPV4)));
            add(bay, dice.pick(others), dice.pick(List.of(EtherType.IPV4, EtherType.IPV4, EtherType.GOOSE)));
            if (dice.oneIn(4)) {
                add(bay, null, dice.oneIn(2) ? EtherType.PTP : Flow.BANNED);
            }
        }
        trickle(dice.between(30 * MILLI, 120 * MILLI));
    }

    boolean isStopped() {
return stopped;
}

void stop() {
        stopped = true;
    }

    /** Sometimes has the box's device send a frame or a few at once. */
    void provoke(Box box) {
        if (world.dice.oneIn(6) && !box.bay.bare) {
            send(box.bay, box);
        }
    }

    private void add(Bay source, @Nullable Bay target, int etherType) {
        boolean stream = etherType == EtherType.GOOSE || etherType == EtherType.SV;
        flows.add(new Flow(
                flows.size() + 1,
                source,
                target,
                etherType,
                stream && world.dice.oneIn(2),
                world.dice.oneIn(4) ? 6 : 0));
    }

    private void trickle(long meanGap) {
        if (!stopped) {
            Bay bay = world.dice.pick(world.bays);
            if (bay.bare) {
                send(bay, null);
            } else {
                world.dice
                        .any(world.boxes.stream()
                                .filter(box -> box.bay.equals(bay) && box.cep != null)
                                .toList())
                        .ifPresent(box -> send(bay, box));
            }
            world.clock.after(world.dice.between(0, 2 * meanGap), () -> trickle(meanGap));
        }
    }

    private void send(Bay bay, @Nullable Box box) {
        Cep cep = box == null ? null : box.cep;
        if (stopped || (box != null && cep == null)) {
            return;
        }
        SeededRandom dice = world.dice;
        Flow flow =
                dice.pick(flows.stream().filter(own -> own.source().equals(bay)).toList());
        RateLimit limit = limits.computeIfAbsent(bay, _ -> new RateLimit(PER_SECOND, BURST, world.clock.now()));
        for (int left = dice.oneIn(4) ? 3 : 1; left > 0 && limit.admits(world.clock.now()); left--) {
            int full = flow.tagged() ? 1518 : 1514;
            int length = dice.oneIn(12) ? full - dice.below(2) * dice.below(60) : 72 + dice.below(100);
            byte[] bytes = flow.frame(bay.device, sent.size(), length);
            sent.add(new Sent(sent.size(), flow, bytes, cep, world.clock.now(), world.bays));
            if (cep != null) {
                cep.fromDevice(sent.getLast());
            } else if (flow.etherType() != Flow.BANNED) {
                world.bus.send(null, bytes);
            }
        }
    }
}
