package org.cep.simulation;

import static org.cep.simulation.Clock.MILLI;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.cep.core.envelope.FrameSequence;
import org.cep.core.envelope.Sealer;
import org.cep.core.envelope.SealingKey;
import org.cep.core.frame.Frame;
import org.cep.core.frame.FrameSink;
import org.cep.core.wire.Bytes;
import org.jspecify.annotations.Nullable;

/** Records the bus and plays it back, whole, altered or stripped; and forges with the keys of revoked boxes. */
final class BusAttacker {
    /** A revoked box's key is out of use within 2 s, and erased 1 s later. */
    private static final long KEY_AFTERLIFE = 3200 * MILLI;

    /** Beyond any counter that a run reaches, but not so far that accepting it would shift the window past them. */
    private static final long FRESH = 4000;

    private static final int FORGED_SERIAL = Integer.MAX_VALUE;

    private record Recording(Sent sent, Bytes wire) {}

    private final World world;
    private final List<Recording> recordings = new ArrayList<>();
    private int forgeries;

    BusAttacker(World world) {
        this.world = world;
    }

    void record(Sent sent, byte[] wire) {
        recordings.add(new Recording(sent, Bytes.of(wire)));
    }

    /** The stream that a frame with this serial imitates, if it is an imitation. */
    @Nullable
    Flow imitated(int serial) {
        int number = FORGED_SERIAL - serial;
        return serial > 0 && number > 0 && number <= world.traffic.flows.size()
                ? world.traffic.flows.get(number - 1)
                : null;
    }

    byte[] alter(byte[] wire) {
        SeededRandom dice = world.dice;
        if (dice.oneIn(8)) {
            return Arrays.copyOf(wire, 1 + dice.below(wire.length - 1));
        }
        byte[] altered = wire.clone();
        altered[dice.below(dice.oneIn(2) ? 48 : wire.length)] ^= (byte) (1 << dice.below(8));
        return altered;
    }

    void strike() {
        SeededRandom dice = world.dice;
        Box victim = dice.pick(world.boxes);
        if (recordings.isEmpty() || victim.cep == null) {
            return;
        }
        int age = (int) dice.spread(1, recordings.size() + 1L);
        Recording old = recordings.get(Math.max(0, recordings.size() - age));
        switch (dice.below(6)) {
            case 0 -> world.bus.inject(victim, alter(old.wire.array()), "an altered replay");
            case 1 -> world.bus.inject(victim, old.sent.bytes, "a plain copy");
            case 2 -> forgeAsRevoked(dice.pick(recordings).sent, victim.cep);
            case 3 -> imitate(old.sent, victim.cep);
            default -> world.bus.inject(victim, old.wire.array(), "a replay of frame " + old.sent.serial);
        }
    }

    /** Any holder of a group key can forge, so this waits until the promises say that the key must be dead. */
    private void forgeAsRevoked(Sent model, Cep victim) {
        TrafficKey key = model.keys.getFirst();
        long deadline = world.clock.now() - KEY_AFTERLIFE;
        if (world.paths.inTouch(key.owner.life, victim.life, KEY_AFTERLIFE + Paths.RECOVERY)
                && key.owner.box.isWanted()
                && victim.box.isWanted()
                && key.holders.keySet().stream()
                        .anyMatch(thief -> key.owner.directory.at(deadline).isRevoked(thief.box.cepId))) {
            forge(key, model.flow.frame(key.owner.box.bay.device, FORGED_SERIAL, 100), victim.box);
        }
    }

    /** An enrolled CEP that has turned bad publishes another's stream under one of its own keys. */
    private void imitate(Sent model, Cep victim) {
        Flow flow = world.dice.pick(world.traffic.flows);
        Bay own = model.flow.source();
        if (!flow.source().equals(own)
                && flow.policyIn(victim.directory.latest()).isPresent()) {
            forge(model.keys.getFirst(), flow.frame(own.device, FORGED_SERIAL - flow.number(), 100), victim.box);
        }
    }

    private void forge(TrafficKey key, byte[] frame, Box victim) {
        world.count("forgeries with a real key");
        FrameSink wire = (bytes, length) -> {
            world.bus.inject(victim, Arrays.copyOf(bytes, length), "a forgery under the " + key);
            return true;
        };
        new Sealer(wire)
                .seal(
                        new Frame().wrap(frame, frame.length),
                        new SealingKey(
                                        key.id,
                                        key.algorithm,
                                        key.secret.copy(),
                                        key.secret.copy(),
                                        null,
                                        new FrameSequence(0))
                                .sealFor(List.of(new SealingKey.Subscriber(victim.cepId, 0)), false),
                        FRESH + forgeries++,
                        0,
                        Sealer.UNSIGNED,
                        false,
                        1500);
    }
}
