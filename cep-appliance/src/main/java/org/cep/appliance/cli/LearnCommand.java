package org.cep.appliance.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.cep.appliance.config.ConfigFile;
import org.cep.appliance.port.Capture;
import org.cep.appliance.port.Port;
import org.cep.appliance.port.Ports;
import org.cep.appliance.survey.Proposal;
import org.cep.appliance.survey.Survey;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.capture.CaptureReader;
import org.cep.host.capture.CapturedFrame;
import org.cep.host.cli.Durations;
import org.cep.host.cli.Subcommand;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "learn",
        sortOptions = false,
        description =
                "List the devices, streams and other protocols in a capture or on a port, and propose a configuration"
                        + " and an invitation. Sends nothing.")
final class LearnCommand extends Subcommand {
    private static final String LONGEST = "24h";

    @Parameters(paramLabel = "CAPTURE", arity = "0..1", description = "A pcap or pcapng file.")
    private @Nullable Path capture;

    @Option(names = "--interface", paramLabel = "NAME", description = "Listen on this interface instead.")
    private @Nullable String port;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            description = "How long to listen (default: 70s; at most " + LONGEST + ").")
    private @Nullable String duration;

    @Option(
            names = "--device",
            paramLabel = "MAC",
            split = ",",
            description = "An address behind this CEP. Repeat for each.")
    private List<MacAddress> devices = new ArrayList<>();

    @Option(
            names = "--ied",
            paramLabel = "NAME",
            description = "The name that the SCD file gives an IED behind this CEP. Repeat for each.")
    private List<String> ieds = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write the configuration to this new file, instead of printing it.")
    private @Nullable Path output;

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "The CEP's name (default: made from its device's address).")
    private @Nullable String name;

    @Option(names = "--state", paramLabel = "DIR", description = "The file's state (default: ${DEFAULT-VALUE}).")
    private Path state = Path.of("/var/lib/cep");

    @Option(
            names = "--device-port",
            paramLabel = "NAME",
            description = "The file's ports.device (default: ${DEFAULT-VALUE}).")
    private String devicePort = "eth1";

    @Option(
            names = "--bus-port",
            paramLabel = "NAME",
            description = "The file's ports.bus (default: ${DEFAULT-VALUE}).")
    private String busPort = "eth0";

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            description = "The file's control.listen (default: ${DEFAULT-VALUE}, to be replaced).")
    private Endpoint listen = new Endpoint("192.0.2.11", 61851);

    @Override
    public Integer call() throws IOException {
        checkOptions();
        Survey survey = new Survey();
        try {
            if (capture != null) {
                read(capture, survey);
            } else {
                listenOn(requireNonNull(port), survey);
            }
        } finally {
            // What came before a fault in the file is still worth seeing.
            if (survey.frames() > 0) {
                out().println(survey.report());
            }
        }
        if (survey.frames() == 0) {
            throw new Problem(
                    capture != null
                            ? Text.printable(capture + " holds no frames")
                            : "no frame arrived; check the cable, or listen for longer");
        }
        Proposal proposal = propose(chooseDevices(survey.devices()), survey);
        if (output == null) {
            out().println(proposal.yaml());
        } else {
            Files.writeString(output, proposal.yaml(), StandardOpenOption.CREATE_NEW);
            out().println("Wrote " + Text.printable(output.toString()) + ".");
        }
        out().println("On the authority, with its state folder for DIR"
                + (ieds.isEmpty() ? " and the device's name in the SCD file for IED" : "") + ", run:\n  "
                + proposal.invitation());
        return 0;
    }

    /** Everything that can be refused is, before the wait. */
    private void checkOptions() {
        if ((capture == null) == (port == null)) {
            throw misuse("give either a capture file or --interface");
        }
        if (capture != null && duration != null) {
            throw misuse("--duration goes with --interface");
        }
        for (MacAddress device : devices) {
            if (MacAddress.isGroup(device.bits())) {
                throw misuse(device + " is a group address; --device takes the address that a device sends from");
            }
        }
        if (output != null && Files.exists(output, LinkOption.NOFOLLOW_LINKS)) {
            throw new Problem(Text.printable(output + " exists already, and is left as it is; name a new file"));
        }
        if (output != null
                && !Files.isDirectory(requireNonNull(output.toAbsolutePath().getParent()))) {
            throw new Problem(Text.printable(output + ": its folder does not exist"));
        }
        ConfigFile.read(
                propose(devices, new Survey()).yaml().getBytes(StandardCharsets.UTF_8), Path.of("the proposed file"));
    }

    private List<MacAddress> chooseDevices(List<MacAddress> seen) {
        if (!devices.isEmpty()) {
            devices.stream()
                    .filter(device -> !seen.contains(device))
                    .forEach(device -> err().println("Warning: no frame came from " + device + "."));
            return devices.stream().distinct().toList();
        }
        if (seen.size() == 1) {
            out().println("Only " + seen.getFirst()
                    + " was heard, so it is taken to be behind this CEP. If it is not, give --device.\n");
            return seen;
        }
        out().println(
                        "The traffic does not show which addresses are behind this CEP. Give each with --device, or put it in place of ADDRESS.\n");
        return List.of();
    }

    private Proposal propose(List<MacAddress> behind, Survey survey) {
        String made = behind.isEmpty()
                ? "NAME"
                : "cep-" + behind.getFirst().toString().replace(":", "");
        return new Proposal(
                Objects.requireNonNullElse(name, made),
                behind,
                ieds,
                state.toAbsolutePath(),
                devicePort,
                busPort,
                listen,
                survey.presets(),
                survey.routedTo());
    }

    private static void read(Path file, Survey survey) throws IOException {
        try (CaptureReader reader = CaptureReader.open(file)) {
            for (CapturedFrame frame; (frame = reader.next()) != null; ) {
                survey.add(frame);
            }
        }
    }

    private void listenOn(String interfaceName, Survey survey) {
        // An idle GOOSE publisher may repeat itself as seldom as once a minute.
        Duration time = Durations.parse("--duration", Objects.requireNonNullElse(duration, "70s"), LONGEST);
        try (Port tap = Ports.open(interfaceName, Capture.AF_PACKET)) {
            err().println("Listening on " + Text.printable(interfaceName) + " for " + Durations.format(time) + ".");
            byte[] buffer = new byte[Frame.MAX_LENGTH];
            long start = System.nanoTime();
            while (System.nanoTime() - start < time.toNanos()) {
                int length = tap.receive(buffer);
                if (length > 0) {
                    survey.add(new CapturedFrame(
                            survey.frames() + 1, System.nanoTime() - start, Arrays.copyOf(buffer, length), false));
                }
            }
            if (tap.kernelDrops() > 0) {
                err().println("Warning: " + tap.kernelDrops() + " frames came too fast to be counted.");
            }
        }
    }
}
