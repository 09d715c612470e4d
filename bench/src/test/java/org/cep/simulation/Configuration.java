package org.cep.simulation;

import static org.cep.simulation.Clock.SECOND;
import static org.cep.simulation.Clock.show;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.Kem;
import org.cep.core.plan.Protection;

/** A CEP's protection settings by name, since each process has its own watched copy of the algorithms. */
record Configuration(
        List<String> algorithms, List<Kem> kems, List<String> refused, long rekeyAfter, long rekeyAfterFrames) {
    /** Settings that work with those of every other CEP: all can fall back on the table's first rows. */
    static Configuration any(Simulation simulation) {
        SeededRandom random = simulation.random;
        List<String> names = names(simulation);
        List<Kem> kems = simulation.algorithms.kems();
        return new Configuration(
                Stream.of(random.pick(names), names.getFirst()).distinct().toList(),
                Stream.of(random.pick(kems), kems.getFirst()).distinct().toList(),
                simulation.hasRefusals && random.oneIn(3) ? random.some(names.subList(1, names.size())) : List.of(),
                random.oneIn(2) ? 3600 * SECOND : random.between(SECOND, 6 * SECOND),
                random.oneIn(3) ? random.between(10, 80) : Long.MAX_VALUE);
    }

    /** Settings that may shut peers out. */
    static Configuration incompatible(Simulation simulation) {
        Configuration usual = any(simulation);
        return new Configuration(
                usual.algorithms.subList(0, 1),
                usual.kems,
                simulation.random.some(names(simulation)),
                usual.rekeyAfter,
                usual.rekeyAfterFrames);
    }

    Protection protection(Algorithms table) {
        Set<String> accept = new HashSet<>(table.names());
        refused.forEach(accept::remove);
        table.signatures().forEach(scheme -> accept.add(Protection.IDENTITY + scheme.name()));
        return new Protection(
                algorithms.stream().map(name -> table.frame(name).orElseThrow()).toList(),
                kems,
                table.signatures(),
                accept,
                Duration.ofNanos(rekeyAfter),
                rekeyAfterFrames);
    }

    private static List<String> names(Simulation simulation) {
        return simulation.algorithms.frames().stream().map(FrameAlgorithm::name).toList();
    }

    @Override
    public String toString() {
        return algorithms + ", refusing " + refused + ", rekeying after " + show(rekeyAfter) + " s or "
                + rekeyAfterFrames + " frames";
    }
}
