package org.cep.bench.cli;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.cep.bench.live.Forwarder;
import org.cep.bench.live.LiveStation;
import org.cep.bench.live.Prompt;
import org.cep.core.wire.Problem;
import picocli.CommandLine.Option;

/** {@code demo --live}. The process outside the namespaces holds the page's port, and the one inside runs the station. */
final class LiveOptions {
    private static final int MAX_PORT = 65_535;

    @Option(
            names = "--live",
            required = true,
            description = "Leave a station running instead, to disturb from this terminal and watch in a browser.")
    boolean live;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "With --live, the page's port on 127.0.0.1. Default: any that is free.")
    private int port;

    @Option(names = "--page-socket", hidden = true)
    private Path socket = Path.of("");

    @Option(names = "--page-port", hidden = true)
    private int boundPort;

    /** Opens the port, and returns the options that tell the process inside about it. */
    List<String> prepareOutside() throws IOException {
        if (port < 0 || port > MAX_PORT) {
            throw new Problem("--port takes a number up to " + MAX_PORT);
        }
        Path folder = Files.createTempDirectory("cep-live");
        Path path = folder.resolve("page");
        folder.toFile().deleteOnExit();
        path.toFile().deleteOnExit();
        var bound = (InetSocketAddress) Forwarder.start(
                new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), port),
                () -> SocketChannel.open(UnixDomainSocketAddress.of(path)));
        return List.of("--page-socket=" + path, "--page-port=" + bound.getPort());
    }

    void run(ProtectionOptions protection, PrintWriter out) throws IOException {
        out.println("Starting the authority; enrolling, starting and keying four CEPs\n");
        try (LiveStation station = new LiveStation(protection.algorithm(), protection.path())) {
            new Prompt(station, station.offerPage(socket, boundPort))
                    .run(new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)), out);
        }
    }
}
