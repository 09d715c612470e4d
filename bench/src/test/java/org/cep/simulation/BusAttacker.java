package org.cep.simulation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.cep.core.envelope.Seal;
import org.cep.core.envelope.Sealer;
import org.cep.core.frame.Frame;
import org.cep.core.frame.FrameSink;
import org.cep.core.wire.Bytes;
import org.jspecify.annotations.Nullable;

/** Records the bus and plays it back, whole, altered or stripped; and has enrolled CEPs forge and imitate. */
final class BusAttacker {

    private static final int FORGED_SERIAL = Integer.MAX_VALUE;

    private record Recording(SentFrame sent, Bytes wire) {}

    private final Simulation simulation;
    private final List<Recording> recordings = new ArrayList<>();

    BusAttacker(Simulation simulation) {
        this.simulation = simulation;
    }

    void record(SentFrame sent, byte[] wire) {
        recordings.add(new Recording(sent, Bytes.of(wire)));
    }

    /** The stream that a frame with this serial imitates, if it is an imitation. */
    @Nullable
    Flow imitated(int serial) {
        int number = FORGED_SERIAL - serial;
        return serial > 0 && number > 0 && number <= simulation.traffic.flows.size()
                ? simulation.traffic.flows.get(number - 1)
                : null;
    }

    byte[] alter(byte[] wire) {
        SeededRandom random = simulation.random;
        if (random.oneIn(8)) {
            return Arrays.copyOf(wire, 1 + random.below(wire.length - 1));
        }
        byte[] altered = wire.clone();
        altered[random.below(random.oneIn(2) ? 48 : wire.length)] ^= (byte) (1 << random.below(8));
        return altered;
    }

    /** A restarted CEP has lost its windows, and what it delivered just before is not yet stale. */
    void replayAfterRestart(Cep cep) {
        long fresh = simulation.clock.now() - Bus.MAX_DELAY;
        if (simulation.enforcing && cep.runs.size() > 1 && cep.downSince > fresh && !recordings.isEmpty()) {
            Recording old = recordings.get(Math.max(0, recordings.size() - 1 - simulation.random.below(12)));
            simulation.bus.inject(cep, old.wire.array(), "a replay of frame " + old.sent.serial);
        }
    }

    void attack() {
        SeededRandom random = simulation.random;
        Cep target = random.pick(simulation.ceps);
        if (recordings.isEmpty() || target.process == null) {
            return;
        }
        int age = (int) random.spread(1, recordings.size() + 1L);
        Recording old = recordings.get(Math.max(0, recordings.size() - age));
        switch (random.below(8)) {
            case 0 -> simulation.bus.inject(target, alter(old.wire.array()), "an altered replay");
            case 1 -> simulation.bus.inject(target, old.sent.bytes, "a plain copy");
            case 2, 3, 4 -> simulation.insider.forge(old.sent, old.wire.array(), target.process);
            case 5 -> imitate(old.sent.origin, target.process);
            default -> simulation.bus.inject(target, old.wire.array(), "a replay of frame " + old.sent.serial);
        }
    }

    /** An enrolled CEP that has turned bad publishes another's stream under its own key, if that has frames to spare. */
    private void imitate(CepProcess imitator, CepProcess target) {
        Flow flow = simulation.random.pick(simulation.traffic.flows);
        Seal seal = imitator.multicastSeal();
        if (seal == null
                || seal.key().signingKey() != null
                || seal.key().algorithm().frameLimit() == StandIns.TINY_LIMIT
                || !imitator.run.isAlive()
                || flow.source().equals(imitator.cep.bay)
                || flow.policyIn(target.directory.latest()).isEmpty()) {
            return;
        }
        simulation.count("imitations of a listed stream");
        byte[] frame = flow.frame(imitator.cep.bay.device, FORGED_SERIAL - flow.number(), 100);
        FrameSink wire = (bytes, length) -> {
            simulation.bus.inject(target.cep, Arrays.copyOf(bytes, length), imitator + "'s imitation of " + flow);
            return true;
        };
        new Sealer(wire)
                .seal(
                        new Frame().wrap(frame, frame.length),
                        seal,
                        seal.key().draw(),
                        imitator.run.nanos(),
                        Sealer.UNSIGNED,
                        false,
                        true,
                        1500);
    }
}
