package org.cep.simulation;

import org.cep.core.envelope.Seal;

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

/** Records the bus and plays it back, whole, altered or stripped; and has enrolled CEPs forge and imitate. */
final class BusAttacker {
    

    private static final int FORGED_SERIAL = Integer.MAX_VALUE;

    private record Recording(Sent sent, Bytes wire) {}

    private final World world;
    private final List<Recording> recordings = new ArrayList<>();
    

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
        switch (dice.below(8)) {
            case 0 -> world.bus.inject(victim, alter(old.wire.array()), "an altered replay");
            case 1 -> world.bus.inject(victim, old.sent.bytes, "a plain copy");
            case 2, 3, 4 -> world.insider.forge(old.sent, old.wire.array(), victim.cep);
case 5 -> imitate(old.sent.origin, victim.cep);
            default -> world.bus.inject(victim, old.wire.array(), "a replay of frame " + old.sent.serial);
        }
    }

    /** An enrolled CEP that has turned bad publishes another's stream under its own key, if that has frames to spare. */
 private void imitate(Cep imitator, Cep victim) {
 Flow flow = world.dice.pick(world.traffic.flows);
 Seal seal = imitator.multicastSeal();
 if (seal == null || seal.key().signingKey() != null || seal.key().algorithm().frameLimit() == StandIns.TINY_LIMIT
 || !imitator.life.isAlive() || flow.source().equals(imitator.box.bay) || flow.policyIn(victim.directory.latest()).isEmpty()) {
 return;
 }
 world.count("imitations of a listed stream");
 byte[] frame = flow.frame(imitator.box.bay.device, FORGED_SERIAL - flow.number(), 100);
 FrameSink wire = (bytes, length) -> {
 world.bus.inject(victim.box, Arrays.copyOf(bytes, length), imitator + "'s imitation of " + flow);
 return true;
 };
 new Sealer(wire).seal(new Frame().wrap(frame, frame.length), seal, seal.key().draw(), imitator.life.nanos(), Sealer.UNSIGNED, false, 1500);
 }
}
