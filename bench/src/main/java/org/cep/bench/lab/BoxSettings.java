package org.cep.bench.lab;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.cep.appliance.port.Capture;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Endpoint;

/**
 * How one box is set up. Start from {@link #DEFAULT}; each method returns a changed copy.
 *
 * @param devices the addresses bound to it; with none, box number N gets 02:00:00:00:00:N
 * @param entries further lines of the configuration file, by section
 */
public record BoxSettings(
        String algorithm,
        Capture capture,
        List<MacAddress> devices,
        int deviceMtu,
        String javaOptions,
        List<Entry> entries) {
    public static final BoxSettings DEFAULT =
            new BoxSettings("HMAC-SHA256", Capture.AF_PACKET, List.of(), Node.MTU, "", List.of());

    /** A line of YAML under a top-level key, or at the top level if the section is empty. */
    public record Entry(String section, String yaml) {}

    /** One name, or a YAML list of them. */
    public BoxSettings withAlgorithm(String name) {
        return new BoxSettings(name, capture, devices, deviceMtu, javaOptions, entries);
    }

    public BoxSettings withCapture(Capture path) {
        return new BoxSettings(algorithm, path, devices, deviceMtu, javaOptions, entries);
    }

    public BoxSettings withPath(DataPath path) {
        BoxSettings capturing = withCapture(path.capture());
        return path == DataPath.KERNEL ? capturing : capturing.with("ports", "offload: false");
    }

    public BoxSettings withDevices(List<MacAddress> addresses) {
        return new BoxSettings(algorithm, capture, List.copyOf(addresses), deviceMtu, javaOptions, entries);
    }

    /** The bus stays at 1500 bytes. */
    public BoxSettings withDeviceMtu(int mtu) {
        return new BoxSettings(algorithm, capture, devices, mtu, javaOptions, entries);
    }

    /** For the JVM of "cep run". */
    public BoxSettings withJavaOptions(String options) {
        return new BoxSettings(algorithm, capture, devices, deviceMtu, options, entries);
    }

    /** Adds a setting such as {@code rekey-after: 1s}. */
    public BoxSettings withProtection(String yaml) {
        return with("protection", yaml);
    }

    /** Adds a rule such as {@code {preset: ptp}}. */
    public BoxSettings withBypass(String rule) {
        return with("bypass", "- " + rule);
    }

    /** Adds a line to any section, or with an empty section name to the top level. */
    public BoxSettings with(String section, String yaml) {
        List<Entry> more = Stream.concat(entries.stream(), Stream.of(new Entry(section, yaml)))
                .toList();
        return new BoxSettings(algorithm, capture, devices, deviceMtu, javaOptions, more);
    }

    String yaml(Path state, Endpoint control) {
        Map<String, String> sections = new LinkedHashMap<>();
        sections.put("", "state: " + state + "\n");
        sections.put("ports", "device: device0\nbus: bus0\ncapture: " + capture + "\n");
        sections.put("control", "listen: '" + control + "'\n");
        sections.put("protection", "algorithm: " + algorithm + "\n");
        entries.forEach(entry -> sections.merge(entry.section(), entry.yaml() + "\n", String::concat));
        StringBuilder file = new StringBuilder();
        sections.forEach((key, lines) -> file.append(key.isEmpty() ? lines : key + ":\n" + lines.indent(2)));
        return file.toString();
    }
}
