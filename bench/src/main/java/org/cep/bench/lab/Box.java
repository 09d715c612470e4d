package org.cep.bench.lab;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.cep.appliance.status.AdminSocket;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Problem;

/** A host between a device and the bus, with a CEP on it or a kernel bridge. */
public final class Box {
    private static final int PORT = 61851;
    private static final Duration BETWEEN_QUESTIONS = Duration.ofMillis(100);
    private static final List<String> PORTS = List.of("device0", "bus0");
    private static final Pattern PROGRAM_ID = Pattern.compile(" id (\\d+)");

    /** What a CEP logs when it is warm and has keys with every peer that it knows of. */
    public static final String READY_LINE = "ready: keyed with every peer";

    private final Site site;
    private final Node node;
    private final String name;
    private final Cable deviceCable;
    private final Daemon daemon;
    private volatile BoxSettings settings;
    private volatile boolean bare = true;
    private volatile List<String> wrapper = List.of();

    Box(Site site, Node node, String name, BoxSettings settings) {
        this.site = site;
        this.node = node;
        this.name = name;
        this.settings = settings;
        deviceCable = new Cable(
                site,
                "dev" + node.number(),
                new Cable.Socket(node.host(), "device0", settings.deviceMtu(), null),
                null);
        daemon = node.host()
                .daemon(
                        "the CEP " + name,
                        () -> cep(settings().javaOptions(), "run").behind(wrapper));
        configure(settings);
    }

    public String name() {
        return name;
    }

    public Host host() {
        return node.host();
    }

    /** The process of "cep run". */
    public Daemon daemon() {
        return daemon;
    }

    public BoxSettings settings() {
        return settings;
    }

    public List<MacAddress> devices() {
        List<MacAddress> given = settings.devices();
        return given.isEmpty() ? List.of(new MacAddress(0x0200_0000_0000L | node.number())) : given;
    }

    public Endpoint endpoint() {
        return node.endpoint(PORT);
    }

    /** Plays the device: it sends into this box, and records what the box delivers. */
    public Tap device() {
        return deviceCable.tap();
    }

    /** Records what this box puts on the bus; what it sends reaches this box alone. */
    public Tap wire() {
        return node.bus().tap();
    }

    public Cable deviceCable() {
        return deviceCable;
    }

    public Cable busCable() {
        return node.bus();
    }

    /** The bus cable, unless the lab has a management network. */
    public Cable controlCable() {
        return node.control();
    }

    /**
     * Puts a host with a real IP stack in the device's place, on eth0 with the first device address. The device tap
     * and cable cannot be used afterwards. It needs ethtool.
     *
     * @param address such as 203.0.113.1/24
     */
    public Host attachDeviceHost(String address) {
        Host device = site.addHost("d" + node.number());
        deviceCable.closeTap();
        Invocation.ip(
                List.of("link set dev %s netns %s name eth0".formatted(deviceCable.outerEnd(), device.namespace())));
        // A veth leaves checksums to hardware that is not there.
        device.run("ethtool", "-K", "eth0", "tx", "off", "tso", "off", "gso", "off");
        device.ip("link set dev eth0 address " + devices().getFirst() + " up", "address add " + address + " dev eth0");
        Cable.awaitForwarding(List.of("ip", "-n", device.namespace()), "eth0");
        return device;
    }

    public Path config() {
        return host().folder().resolve("cep.yaml");
    }

    public Path state() {
        return host().folder().resolve("state");
    }

    /** Writes the configuration file, for the next start or reload. */
    public void configure(BoxSettings next) {
        settings = next;
        try {
            Files.writeString(config(), next.yaml(state(), endpoint()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** From the next start on, runs the CEP through a command such as env, which must exec its remaining words. */
    public void launchThrough(String... words) {
        wrapper = List.of(words);
    }

    /** Any cep command, with the configuration file added. */
    public Invocation command(Object... words) {
        return cep(Node.QUICK_START, words);
    }

    /** Tries again, as an operator would, when a busy machine makes the authority answer too late. */
    public void enroll(String token, String... options) {
        Invocation enrol = command("enroll", token).with((Object[]) options);
        Await.until("an answer from the authority", () -> {
            Invocation.Result result = enrol.attempt();
            if (result.exitCode() != 0 && !result.errors().contains("no answer in")) {
                throw new Problem("could not enrol " + name + ": " + result.errors());
            }
            return result.exitCode() == 0;
        });
        bare = false;
    }

    /** Asks the running CEP. */
    public Status status() {
        daemon.requireAlive();
        return Status.parse(name, command("status", "--json").attempt());
    }

    /** Waits until the CEP is warm and keyed with every peer. */
    public void awaitReady() {
        // The log is cheap to watch, but the line may date from a directory that lacked some peers.
        daemon.awaitLog(READY_LINE);
        daemon.await("be ready", this::isReady);
    }

    /** Ends the process and the kernel path, as a loss of power does. Killing the process ends only the first. */
    public void cutPower() {
        daemon.kill();
        // There is nothing to delete on a port that has never had the program.
        PORTS.forEach(port ->
                host().command("tc", "qdisc", "del", "dev", port, "clsact").attempt());
        host().removePins();
    }

    /** Makes the pinned program pass for another release's, so that the next process replaces it as after an upgrade. */
    public void outdateKernelProgram() {
        host().pins().stream()
                .filter(pin -> String.valueOf(pin.getFileName()).startsWith("program-"))
                .forEach(pin -> Invocation.of("mv", pin, pin + "-old").output());
    }

    /** The ids of the programs on the ports, the device port's first. */
    public List<String> kernelPrograms() {
        return PORTS.stream()
                .flatMap(port -> PROGRAM_ID
                        .matcher(host().run("tc", "filter", "show", "dev", port, "ingress"))
                        .results())
                .map(found -> found.group(1))
                .toList();
    }

    /** For a measurement that is to be of the kernel path, and would be of another if it had not loaded. */
    public void requireKernelPath() {
        Status status = status();
        if (!status.offload()) {
            throw new Problem(
                    "the kernel path is off: " + status.whyNoOffload() + ". It needs root; --path af-packet does not");
        }
    }

    /** Joins the two ports with a kernel bridge in place of a CEP. */
    public void bridge() {

        host().ip(Stream.concat(
                        Stream.of(Switch.creation("bridge0")),
                        PORTS.stream().flatMap(port -> Switch.joining("bridge0", port).stream()))
                .toArray(String[]::new));
        PORTS.forEach(port -> Cable.awaitForwarding(List.of("ip", "-n", host().namespace()), port));
        bare = false;
    }

    /** Asks as "cep status" does, without the cost of a JVM for each question. */
    private boolean isReady() {
        try {
            return AdminSocket.ask(state(), AdminSocket.STATUS).status() == 0;
        } catch (Problem noAnswerYet) {
            return false;
        } finally {
            Await.pause(BETWEEN_QUESTIONS);
        }
    }

    boolean bare() {
        return bare;
    }

    private Invocation cep(String javaOptions, Object... words) {
        return host().product("cep", javaOptions).with(words).with("--config", config());
    }
}
