package org.cep.bench.lab;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.cep.core.wire.Problem;

/** What one lab owns of the machine: a prefix for names, a folder in memory, and the things to undo. */
final class Site implements AutoCloseable {
    private static final Pattern DOCUMENTATION_ADDRESS =
            Pattern.compile("(192\\.0\\.2|198\\.51\\.100|203\\.0\\.113)\\..*");
    private static final List<String> QUIET_SETTINGS = List.of(
            "ipv6/conf/default/disable_ipv6=1",
            // With these on, a bridge trims the padding from IP frames and drops those that it dislikes.
            "bridge/bridge-nf-call-iptables=0",
            "bridge/bridge-nf-call-ip6tables=0",
            "bridge/bridge-nf-call-arptables=0");

    private static int lastNumber;

    private final int number;
    private final Path folder;
    private final Path distribution;
    private final Deque<Runnable> undo = new ArrayDeque<>();
    private final List<String> namespaces = new ArrayList<>();

    private Site(int number, Path folder, Path distribution) {
        this.distribution = distribution;
        this.number = number;
        this.folder = folder;
    }

    static synchronized Site claim(Path distribution) {
        try {
            requireIsolation();
            Invocation.of("sh", "-ec", quietScript()).output();
            while (true) {
                Path folder = Path.of("/run/cep-lab-" + ++lastNumber);
                if (!Files.exists(folder)) {
                    return new Site(lastNumber, Files.createDirectory(folder), distribution);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void requireIsolation() throws SocketException {
        boolean connected = NetworkInterface.networkInterfaces()
                .flatMap(NetworkInterface::inetAddresses)
                .anyMatch(address -> !address.isLoopbackAddress()
                        && !address.isLinkLocalAddress()
                        && !DOCUMENTATION_ADDRESS
                                .matcher(address.getHostAddress())
                                .matches());
        if (connected) {
            throw new Problem("the lab needs a private network namespace; start it with cep-bench or ./run lab");
        }
    }

    /** Keeps the kernel of a namespace from sending or changing frames. It applies to interfaces made afterwards. */
    private static String quietScript() {
        return QUIET_SETTINGS.stream()
                .map(setting -> setting.split("=", 2))
                .map(pair -> "f=/proc/sys/net/%s; [ ! -e $f ] || echo %s >$f".formatted(pair[0], pair[1]))
                .collect(Collectors.joining("\n"));
    }

    /** A name that no other lab has; a suffix of up to eight characters leaves it short enough for an interface. */
    String name(String suffix) {
        return "l" + number + "-" + suffix;
    }

    /** The folder with the programs that each host starts out with. */
    Path distribution() {
        return distribution;
    }

    /** The link group of all this lab's interfaces in our own namespace. */
    int group() {
        return number;
    }

    Host addHost(String suffix) {
        String namespace = name(suffix);
        synchronized (Site.class) {
            // The first one also sets up /run/netns, which must not happen twice at once.
            Invocation.ip(List.of("netns add " + namespace));
        }
        namespaces.add(namespace);
        try {
            Host host = new Host(this, namespace, Files.createDirectory(folder.resolve(suffix)));
            host.run("sh", "-ec", quietScript() + "\nip link set lo up");
            return host;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    synchronized void onClose(Runnable action) {
        undo.push(action);
    }

    @Override
    public synchronized void close() {
        if (!Files.exists(folder)) {
            return;
        }
        while (!undo.isEmpty()) {
            undo.pop().run();
        }
        // The group is empty if the lab failed before its first link.
        Invocation.of("ip", "link", "del", "group", number).attempt();
        Invocation.ip(
                namespaces.stream().map(namespace -> "netns del " + namespace).toList());
        Invocation.of("rm", "-rf", folder).output();
    }
}
