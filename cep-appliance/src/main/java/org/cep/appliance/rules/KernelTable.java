package org.cep.appliance.rules;

import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.appliance.port.Adapter;
import org.cep.appliance.port.PortSettings;
import org.cep.core.bypass.KernelShare;
import org.cep.core.bypass.Side;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.file.StateDirectory;

/**
 * The nftables table of one port pair. It outlives the process, so a note in the state directory says that there may
 * be one; with no note, nft is never run to look for it.
 */
final class KernelTable {
    private static final String NOTE = "kernel-table";
    private static final String NOTE_VERSION = "1 ";
    private static final Pattern TABLE = Pattern.compile("cep-\\w+-\\w+");
    private static final Pattern QUOTABLE = Pattern.compile("[\\w.+=-]+");

    private final StateDirectory state;
    private final PortSettings ports;
    private final String name;

    KernelTable(Path state, PortSettings ports) {
        this.state = new StateDirectory(state);
        this.ports = ports;
        name = "cep-" + escape(ports.device()) + "-" + escape(ports.bus());
    }

    String name() {
        return name;
    }

    /** The device's and the bus's, or none unless both exist. */
    List<Adapter> adapters() {
        List<Adapter> found = Stream.of(ports.device(), ports.bus())
                .flatMap(port -> Adapter.find(port).stream())
                .toList();
        return found.size() == 2 ? found : List.of();
    }

    boolean exists() {
        return Nft.hasTable(name);
    }

    /** Does all that can fail without effect, and returns the step that replaces the table. */
    Runnable prepare(KernelShare share, List<Adapter> adapters) {
        Optional<String> noted = noted();
        if (noted.isPresent() && !noted.get().equals(name)) {
            remove();
        }
        String script = deletion(name) + "table netdev " + name + " {\n"
                + (adapters.isEmpty() ? "" : chains(share, adapters)) + "}\n";
        Nft.check(script);
        if (!state.has(NOTE)) {
            state.write(NOTE, (NOTE_VERSION + name + "\n").getBytes(StandardCharsets.US_ASCII));
        }
        adapters.forEach(adapter -> adapter.setPromiscuous(true));
        return () -> Nft.apply(script);
    }

    void remove() {
        noted().ifPresent(table -> {
            try {
                Nft.apply(deletion(table));
            } catch (Problem problem) {
                throw new Problem(
                        "cannot remove the nftables table " + table + " (" + problem.getMessage()
                                + "); if it is gone, delete " + state.file(NOTE),
                        problem);
            }
            try {
                state.delete(NOTE);
                adapters().forEach(adapter -> adapter.setPromiscuous(false));
            } catch (Problem | UncheckedIOException harmless) {
                // The table is gone, and the caller must act on that. A stale note costs one run of nft.
            }
        });
    }

    private Optional<String> noted() {
        if (!state.has(NOTE)) {
            return Optional.empty();
        }
        String note = state.read(NOTE, bytes -> new String(bytes, StandardCharsets.US_ASCII))
                .strip();
        String table = note.startsWith(NOTE_VERSION) ? note.substring(NOTE_VERSION.length()) : "";
        return Optional.of(TABLE.matcher(table).matches() ? table : name);
    }

    /** The host gets its own unicast and a copy of the bus's group frames, as it does when the CEP forwards. */
    private static String chains(KernelShare share, List<Adapter> adapters) {
        String device = quote(adapters.getFirst());
        String bus = quote(adapters.getLast());
        Map<String, List<String>> chains = new LinkedHashMap<>();
        chains.put("from-device", List.of(hook(device), "goto " + KernelShare.entry(Side.DEVICE)));
        chains.put("from-bus", List.of(hook(bus), "meta pkttype host accept", "goto " + KernelShare.entry(Side.BUS)));
        chains.put(KernelShare.exit(Side.DEVICE), List.of("fwd to " + bus));
        chains.put(
                KernelShare.exit(Side.BUS),
                List.of("meta pkttype other fwd to " + device, "dup to " + device + " accept"));
        chains.putAll(share.chains());
        return chains.entrySet().stream()
                .map(chain -> "chain " + chain.getKey() + " {\n" + String.join("\n", chain.getValue()) + "\n}\n")
                .collect(Collectors.joining());
    }

    private static String hook(String port) {
        return "type filter hook ingress device " + port + " priority 0; policy accept;";
    }

    /** Adding it first makes this succeed whether or not there is one. */
    private static String deletion(String table) {
        return "add table netdev " + table + "\ndelete table netdev " + table + "\n";
    }

    private static String quote(Adapter adapter) {
        if (!QUOTABLE.matcher(adapter.name()).matches()) {
            throw new Problem("nftables cannot be given the interface name " + Text.quote(adapter.name()));
        }
        return "\"" + adapter.name() + "\"";
    }

    private static String escape(String port) {
        return Pattern.compile("[^A-Za-z0-9]")
                .matcher(port)
                .replaceAll(odd -> "_%02x".formatted((int) odd.group().charAt(0)));
    }
}
