package org.cep.bench.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.cep.bench.speed.Mirror;
import org.cep.bench.speed.Station;
import org.cep.core.wire.Endpoint;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "mirror",
        header = "Answers cep-bench rtt from the far end of a real network, until it is ended.",
        description = "It answers the benchmark's own frames and datagrams only.")
final class MirrorCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec spec;

    @Option(
            names = "--interface",
            paramLabel = "NAME",
            description = "Answer with GOOSE frames (01:0c:cd:01:01:ff, APPID 0x3FFF) on this interface.")
    private @Nullable String link;

    @Option(
            names = "--udp",
            paramLabel = "HOST:PORT",
            description = "Answer datagrams at this address of this machine.")
    private @Nullable Endpoint local;

    @Override
    public Integer call() throws IOException {
        List<Mirror> mirrors = new ArrayList<>();
        if (link != null) {
            mirrors.add(new Mirror(Station.onInterface(link)));
        }
        if (local != null) {
            mirrors.add(new Mirror(Station.listeningAt(local)));
        }
        if (mirrors.isEmpty()) {
            throw new CommandLine.ParameterException(
                    requireNonNull(spec).commandLine(), "give --interface, --udp or both");
        }
        requireNonNull(spec).commandLine().getErr().println("Mirroring. Ctrl-C ends it.");
        Mirror.serve(mirrors);
        return 1;
    }
}
