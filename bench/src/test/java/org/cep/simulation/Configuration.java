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

/** A box's protection settings by name, since each process has its own watched copy of the algorithms. */
record Configuration(
        List<String> algorithms, List<Kem> kems, List<String> refused, long rekeyAfter, long rekeyAfterFrames) {
    /** Settings that work with those of every other box: all can fall back on the table's first rows. */
    static Configuration any(World world) {
        SeededRandom dice = world.dice;
        List<String> names = names(world);
        List<Kem> kems = world.algorithms.kems();
        return new Configuration(
                Stream.of(dice.pick(names), names.getFirst()).distinct().toList(),
                Stream.of(dice.pick(kems), kems.getFirst()).distinct().toList(),
                world.choosy && dice.oneIn(3) ? dice.some(names.subList(1, names.size())) : List.of(),
                dice.oneIn(2) ? 3600 * SECOND : dice.between(SECOND, 6 * SECOND),
                dice.oneIn(3) ? dice.between(10, 80) : Long.MAX_VALUE);
    }

    /** Settings that may shut peers out. */
    static Configuration obstinate(World world) {
        Configuration usual = any(world);
        return new Configuration(
                usual.algorithms.subList(0, 1),
                usual.kems,
                world.dice.some(names(world)),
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

    private static List<String> names(World world) {
        return world.algorithms.frames().stream().map(FrameAlgorithm::name).toList();
    }

    @Override
    public String toString() {
        return algorithms + ", refusing " + refused + ", rekeying after " + show(rekeyAfter) + " s or "
                + rekeyAfterFrames + " frames";
    }
}
