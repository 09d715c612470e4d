package org.cep.bench.lab;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.authority.cli.CepAuthority;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Problem;

/** The lab's identity authority. */
public final class Authority {
    private static final int PORT = 61850;

    /** A row of /proc/net/tcp for a listener on our port. */
    private static final Pattern LISTENING = Pattern.compile(":%04X 0+:0000 0A ".formatted(PORT));

    private final Node node;
    private final Daemon daemon;

    Authority(Node node) {
        this.node = node;
        daemon = node.host()
                .daemon(
                        "the authority",
                        () -> node.host().product("cep-authority", "").with("serve", "--state", state()));
        command("init", "--listen", endpoint()).output();
    }

    public Host host() {
        return node.host();
    }

    /** The process of "cep-authority serve". */
    public Daemon daemon() {
        return daemon;
    }

    public Cable controlCable() {
        return node.control();
    }

    public Endpoint endpoint() {
        return node.endpoint(PORT);
    }

    public Path state() {
        return node.host().folder().resolve("state");
    }

    /** Any cep-authority command, with the state folder added. */
    public Invocation command(Object... words) {
        return node.host()
                .product("cep-authority", Node.QUICK_START)
                .with(words)
                .with("--state", state());
    }

    /** Returns the token. */
    public String invite(String name, List<MacAddress> devices) {
        Stream<Object> options = devices.stream().flatMap(device -> Stream.<Object>of("--device", device));
        return command("invite", name).with(options.toArray()).output();
    }

    /** As {@link #invite}, but always with this build's code, which spares a JVM's start for each box. */
    String inviteInProcess(Box box) {
        StringWriter token = new StringWriter();
        StringWriter errors = new StringWriter();
        String devices = box.devices().stream().map(MacAddress::toString).collect(Collectors.joining(","));
        int exitCode = CepAuthority.commandLine()
                .setOut(new PrintWriter(token))
                .setErr(new PrintWriter(errors))
                .execute("invite", box.name(), "--device", devices, "--state", state().toString());
        if (exitCode != 0) {
            throw new Problem("could not invite " + box.name() + ": " + errors);
        }
        return token.toString().strip();
    }

    public void revoke(String name) {
        command("revoke", name).output();
    }

    public void awaitListening() {
        daemon.await("listen", () -> listens("tcp") || listens("tcp6"));
    }

    private boolean listens(String table) {
        try {
            Path process = Path.of("/proc", Long.toString(daemon.pid()));
            // Until it has entered its namespace, the process shows our own sockets.
            return !Files.isSameFile(process.resolve("ns/net"), Path.of("/proc/self/ns/net"))
                    && LISTENING
                            .matcher(Files.readString(process.resolve("net").resolve(table)))
                            .find();
        } catch (IOException e) {
            // The kernel has no IPv6, or the process is gone, which the caller notices.
            return false;
        }
    }
}
