package org.cep.bench.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.cep.bench.speed.Rival;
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

    List<Rival> rivals() {
        return Stream.of(Rival.values())
                .filter(rival -> !given() || choices.contains(Choice.valueOf(rival.name())))
                .toList();
    }
}
