package org.cep.bench.speed;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.cep.bench.lab.BoxSettings;
import org.cep.bench.lab.DataPath;
import org.cep.core.crypto.FrameAlgorithm;

/**
 * What a run compares. Only one lab is open at a time, so that no idle process disturbs another's tail.
 *
 * @param settings the CEPs' tuning and JVM options
 */
public record Comparison(
        List<Baseline> baselines, List<DataPath> paths, List<FrameAlgorithm> algorithms, BoxSettings settings) {
    /** Says which rivals cannot take part, and how to read the paths. */
    List<String> notes() {
        List<String> notes = new ArrayList<>();
        baselines.forEach(baseline -> baseline.absence().ifPresent(notes::add));
        if (paths.stream().anyMatch(path -> path != DataPath.KERNEL)) {
            notes.add("Rows that name only af-packet or pcap4j are of the Java path, with the kernel path off.");
        }
        if (paths.contains(DataPath.KERNEL)) {
            notes.add(
                    "On veth a kernel path runs in the sender's context, with no interrupt or wake-up. That flatters it and the kernel bridge alike.");
        } else if (!DataPath.possible().contains(DataPath.KERNEL)) {
            notes.add("The kernel path is left out, because it needs root.");
        }
        return notes;
    }

    Comparison with(UnaryOperator<BoxSettings> change) {
        return new Comparison(baselines, paths, algorithms, change.apply(settings));
    }

    /** Gives each entrant its turn. One pair of CEPs serves all algorithms, by reloading. */
    void eachInTurn(Consumer<String> progress, BiConsumer<MeasuredSetup, Testbed> measure) {
        for (Baseline baseline : baselines) {
            if (baseline.absence().isEmpty()) {
                progress.accept("Setting up " + baseline.entrant());
                try (Testbed testbed = Testbed.with(baseline)) {
                    measure.accept(baseline.entrant(), testbed);
                }
            }
        }
        for (DataPath path : paths) {
            try (Testbed testbed = protect(path, algorithms.getFirst(), progress)) {
                for (FrameAlgorithm algorithm : algorithms) {
                    testbed.switchTo(algorithm);
                    measure.accept(MeasuredSetup.of(path, algorithm), testbed);
                }
            }
        }
    }

    /** Gives each path and algorithm a pair of CEPs that has done nothing else. */
    void eachAfresh(Consumer<String> progress, BiConsumer<MeasuredSetup, Testbed> measure) {
        for (DataPath path : paths) {
            for (FrameAlgorithm algorithm : algorithms) {
                try (Testbed testbed = protect(path, algorithm, progress)) {
                    measure.accept(MeasuredSetup.of(path, algorithm), testbed);
                }
            }
        }
    }

    private Testbed protect(DataPath path, FrameAlgorithm algorithm, Consumer<String> progress) {
        progress.accept("Setting up two CEPs on the " + path + " path");
        return Testbed.with(settings.withAlgorithm(algorithm.name()), path);
    }
}
