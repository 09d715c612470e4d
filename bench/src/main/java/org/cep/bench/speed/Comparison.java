package org.cep.bench.speed;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.cep.appliance.port.Capture;
import org.cep.bench.lab.BoxSettings;
import org.cep.core.crypto.FrameAlgorithm;

/**
 * What a run compares. Only one lab is open at a time, so that no idle process disturbs another's tail.
 *
 * @param settings the CEPs' tuning and JVM options
 */
public record Comparison(
        List<Baseline> baselines, List<Capture> captures, List<FrameAlgorithm> algorithms, BoxSettings settings) {
    /** Says which rivals cannot take part, and why. */
    public List<String> absences() {
        return baselines.stream()
                .flatMap(baseline -> baseline.absence().stream())
                .toList();
    }

    Comparison with(UnaryOperator<BoxSettings> change) {
        return new Comparison(baselines, captures, algorithms, change.apply(settings));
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
        for (Capture capture : captures) {
            try (Testbed testbed = protect(capture, algorithms.getFirst(), progress)) {
                for (FrameAlgorithm algorithm : algorithms) {
                    testbed.switchTo(algorithm);
                    measure.accept(new MeasuredSetup(capture.toString(), algorithm.name()), testbed);
                }
            }
        }
    }

    /** Gives each capture path and algorithm a pair of CEPs that has done nothing else. */
    void eachAfresh(Consumer<String> progress, BiConsumer<MeasuredSetup, Testbed> measure) {
        for (Capture capture : captures) {
            for (FrameAlgorithm algorithm : algorithms) {
                try (Testbed testbed = protect(capture, algorithm, progress)) {
                    measure.accept(new MeasuredSetup(capture.toString(), algorithm.name()), testbed);
                }
            }
        }
    }

    private Testbed protect(Capture capture, FrameAlgorithm algorithm, Consumer<String> progress) {
        progress.accept("Setting up two CEPs with " + capture);
        return Testbed.with(settings.withCapture(capture).withAlgorithm(algorithm.name()));
    }
}
