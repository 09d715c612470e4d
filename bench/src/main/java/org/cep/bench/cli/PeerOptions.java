package org.cep.bench.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.cep.bench.speed.Baseline;
import picocli.CommandLine.Option;

/** What runs beside the CEPs for comparison. */
final class PeerOptions {
    private enum Choice {
        BRIDGE,
        FASTD,
        OPENVPN,
        NONE
    }

    @Option(
            names = "--peers",
            paramLabel = "NAME",
            split = ",",
            description =
                    "Any of bridge (the control group), fastd and openvpn, or none. Default: all that are installed.")
    private List<Choice> choices = new ArrayList<>();

    boolean given() {
        return !choices.isEmpty();
    }

    List<Baseline> baselines() {
        return Stream.of(Baseline.values())
                .filter(baseline -> !given() || choices.contains(Choice.valueOf(baseline.name())))
                .toList();
    }
}
