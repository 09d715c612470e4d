package org.cep.appliance.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import org.cep.appliance.cipher.HostCiphers;
import org.cep.appliance.port.Capture;
import org.cep.appliance.port.PortSettings;
import org.cep.appliance.tuning.Tuning;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Text;
import org.cep.host.config.BypassSection;
import org.cep.host.config.ProtectionChoices;
import org.cep.host.log.EventSettings;
import org.cep.host.yaml.Locations;
import org.cep.host.yaml.Mapping;
import org.cep.host.yaml.Node;
import org.cep.host.yaml.Yaml;

/** Reads a {@link Config}, or throws a {@link Problem} that names the file, the line and the cause. */
public final class ConfigFile {
    private static final int VERSION = 1;
    private static final int MAX_CPU = 1023;
    private static final int MIN_MEGABITS = 10;
    private static final int MAX_MEGABITS = 25_000;

    // What Linux's dev_valid_name() allows, kept to ASCII and without the quotes that would need care in scripts.
    private static final Pattern INTERFACE = Pattern.compile("(?!\\.{1,2}$|-)[\\w.+=-]{1,15}");

    private ConfigFile() {}

    public static Config read(Path file) {
        return read(Yaml.read(file), file);
    }

    /** Reads these bytes as if they were the contents of {@code file}, which is not opened. */
    public static Config read(byte[] bytes, Path file) {
        return read(Yaml.parse(bytes, file.toString()), file);
    }

    /** The {@code state} setting alone, so that a running CEP can be found while a later part of its file is wrong. */
    public static Path stateDirectory(Path file) {
        return state(Yaml.readKey(file, "state"), file);
    }

    private static Config read(Node root, Path file) {
        // Before the other keys, which a later version may have added to.
        root.peek("version").ifPresent(ConfigFile::checkVersion);
        Mapping settings = root.mapping(
                "state",
                "ports",
                "control",
                "protection",
                "bypass",
                "central-bypass",
                "tuning",
                "metrics",
                "events",
                "version");
        Path state = state(settings.require("state"), file);
        PortSettings ports = ports(settings.require("ports"));
        Endpoint control =
                settings.require("control").mapping("listen").require("listen").as(Endpoint::parseReachable);
        return new Config(
                state,
                ports,
                control,
                ProtectionSection.read(settings.section("protection"), HostCiphers.HOST, file),
                BypassSection.read(settings.section("bypass")),
                tuning(settings.section("tuning")),
                metrics(settings.section("metrics"), control),
                EventSettings.read(settings.section("events"), file),
                new Config.Own(
                        ProtectionChoices.read(
                                ProtectionChoices.settings(settings.section("protection")), HostCiphers.TABLE),
                        settings.get("central-bypass").map(Node::flag).orElse(true)));
    }

    private static void checkVersion(Node version) {
        if (!version.text().matches(VERSION + "(\\.0)?")) {
            throw version.problem(
                    "this program reads version " + VERSION + " of the file, not " + Text.quote(version.text()));
        }
    }

    private static Path state(Node node, Path file) {
        return Locations.read(node, file, "/var/lib/cep");
    }

    private static Optional<Endpoint> metrics(Node node, Endpoint control) {
        return node.mapping("listen").get("listen").map(listen -> {
            Endpoint endpoint = listen.as(Endpoint::parse);
            if (endpoint.equals(control)
                    || (endpoint.port() == control.port() && endpoint.address().isAnyLocalAddress())) {
                throw listen.problem("the metrics need another port than 'control', such as 9851");
            }
            return endpoint;
        });
    }

    private static PortSettings ports(Node node) {
        Mapping ports = node.mapping("device", "bus", "capture", "follow-link", "offload", "device-speed", "bus-speed");
        String device = interfaceName(ports.require("device"));
        String bus = interfaceName(ports.require("bus"));
        if (device.equals(bus)) {
            throw ports.require("bus")
                    .problem("the device and the bus need a port each, but both are " + Text.quote(bus));
        }
        return new PortSettings(
                device,
                bus,
                ports.get("capture")
                        .map(name -> name.oneOf("capture", List.of(Capture.values()), Capture::toString))
                        .orElse(Capture.AF_PACKET),
                ports.get("follow-link").map(Node::flag).orElse(true),
                ports.get("offload").map(Node::flag).orElse(true),
                megabits(ports, "device-speed"),
                megabits(ports, "bus-speed"));
    }

    private static OptionalInt megabits(Mapping ports, String key) {
        return ports.get(key).stream()
                .mapToInt(speed -> (int) speed.integer(MIN_MEGABITS, MAX_MEGABITS))
                .findAny();
    }

    private static String interfaceName(Node node) {
        if (!INTERFACE.matcher(node.text()).matches()) {
            throw node.problem(
                    Text.quote(node.text())
                            + " is not an interface name: up to 15 letters, digits and . _ - + =, as 'ip link' shows before any @");
        }
        return node.text();
    }

    private static Tuning tuning(Node node) {
        Mapping tuning = node.mapping("cpus", "realtime-priority", "busy-poll", "spin-microseconds");
        List<Integer> cpus = tuning.get("cpus").map(ConfigFile::cpus).orElse(List.of());
        OptionalInt priority = tuning.get("realtime-priority")
                .map(value -> OptionalInt.of((int) value.integer(0, 99)))
                .orElse(OptionalInt.empty());
        Duration spin = tuning.get("spin-microseconds")
                .map(value -> Duration.ofNanos(1000 * value.integer(0, 1000)))
                .orElse(Duration.ZERO);
        boolean busyPoll = tuning.get("busy-poll").map(Node::flag).orElse(false);
        return new Tuning(cpus, priority, busyPoll ? Tuning.BUSY_POLL : spin);
    }

    private static List<Integer> cpus(Node node) {
        if (node.isList() && node.items().isEmpty()) {
            return List.of();
        }
        List<Node> cores = node.oneOrMore(2);
        return List.of((int) cores.getFirst().integer(0, MAX_CPU), (int)
                cores.getLast().integer(0, MAX_CPU));
    }
}
