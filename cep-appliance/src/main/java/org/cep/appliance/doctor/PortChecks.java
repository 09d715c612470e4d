package org.cep.appliance.doctor;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.cep.appliance.port.Inspection;
import org.cep.appliance.port.Mtu;
import org.cep.appliance.port.PortSettings;
import org.cep.core.envelope.Envelope;
import org.cep.core.envelope.Sealer;
import org.cep.core.envelope.SubscriberTag;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Failures;

/** Checks the two interfaces. A running CEP has set them up, so what is still wrong then will stay so. */
record PortChecks(PortSettings ports, boolean running, Function<String, Optional<Inspection>> inspect) {
    List<Finding> check() {
        List<Finding> findings = new ArrayList<>();
        Optional<Inspection> device = port(ports.device(), findings);
        Optional<Inspection> bus = port(ports.bus(), findings);
        device.flatMap(Inspection::chatter)
                .ifPresent(flaw -> findings.add(Finding.warning("silence", ports.device() + " is not silent", flaw)));
        if (device.isPresent() && bus.isPresent()) {
            findings.addAll(mtu(device.get(), bus.get()));
        }
        return findings;
    }

    private Optional<Inspection> port(String name, List<Finding> findings) {
        try {
            Inspection port = inspect.apply(name).orElseThrow(() -> new Problem(name + " does not exist"));
            findings.add(link(name, port));
            findings.add(offloads(name, port.merging()));
            return Optional.of(port);
        } catch (Problem problem) {
            findings.add(Finding.fault(
                    "link", Failures.describe(problem), "plug the adapter in, or take a name from 'ip link'"));
            return Optional.empty();
        }
    }

    private Finding link(String name, Inspection port) {
        if (port.carrier()) {
            return Finding.ok("link", name + " has a link");
        }
        if (port.up()) {
            return Finding.fault("link", name + " has no link", "check the cable and the far end");
        }
        if (!running) {
            return Finding.warning(
                    "link", name + " is down, so its cable cannot be checked", "start the CEP, which brings it up");
        }
        return name.equals(ports.device()) && ports.followLink()
                ? Finding.fault(
                        "link",
                        name + " is down, as it is held while the bus is lost",
                        "restore the link of " + ports.bus())
                : Finding.fault("link", name + " is down", "ip link set " + name + " up");
    }

    private Finding offloads(String name, List<String> merging) {
        if (merging.isEmpty()) {
            return Finding.ok("offloads", name + " merges no frames");
        }
        String detail = name + " has " + String.join(" and ", merging) + " on";
        return running
                ? Finding.warning(
                        "offloads",
                        detail + ", so TCP through this box may stall",
                        "ethtool -K " + name + " gro off lro off rx-gro-hw off")
                : Finding.ok("offloads", detail + ", which the CEP turns off when it starts");
    }

    private List<Finding> mtu(Inspection devicePort, Inspection busPort) {
        int device = onceStarted(devicePort);
        int bus = onceStarted(busPort);
        List<Finding> flaws = new ArrayList<>();
        narrow(ports.device(), devicePort).ifPresent(flaws::add);
        narrow(ports.bus(), busPort).ifPresent(flaws::add);
        if (bus < device && device > Mtu.PRP) {
            flaws.add(Finding.warning(
                    "mtu",
                    ports.bus() + " (" + bus + ") is narrower than " + ports.device() + " (" + device
                            + "), so long plain or bypassed frames are lost",
                    "ip link set " + ports.bus() + " mtu " + device + ", or lower the device's"));
        }
        if (!flaws.isEmpty()) {
            return flaws;
        }
        return List.of(Finding.ok(
                "mtu",
                "device " + device + ", bus " + bus
                        + (device == devicePort.mtu() && bus == busPort.mtu() ? "" : " once the CEP has raised them")
                        + (Sealer.envelopeMtu(bus) > Mtu.STANDARD
                                ? "; every switch and CEP on the bus must carry that too"
                                : "")
                        + (Sealer.envelopeMtu(bus) < device + Envelope.overhead(SubscriberTag.GROUPS, true)
                                ? "; the longest frames may travel in two pieces"
                                : "")));
    }

    private int onceStarted(Inspection port) {
        return !running && port.fitsPrp() && Mtu.isOursToRaise(port.mtu()) ? Mtu.PRP : port.mtu();
    }

    private Optional<Finding> narrow(String name, Inspection port) {
        if (onceStarted(port) >= Mtu.PRP) {
            return Optional.empty();
        }
        boolean standard = port.mtu() >= Mtu.STANDARD;
        return Optional.of(Finding.warning(
                "mtu",
                name + " (" + port.mtu() + ") cannot carry a full-size frame" + (standard ? " with a PRP trailer" : ""),
                standard && !port.fitsPrp()
                        ? "its driver takes no more; with PRP, use an adapter that takes an MTU of " + Mtu.PRP
                        : "ip link set " + name + " mtu " + (port.fitsPrp() ? Mtu.PRP : Mtu.STANDARD)));
    }
}
