package org.cep.appliance.doctor;

import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.cep.appliance.cipher.HostCiphers;
import org.cep.appliance.config.Config;
import org.cep.appliance.port.Adapter;
import org.cep.appliance.port.Driver;
import org.cep.appliance.port.Inspection;
import org.cep.appliance.state.CepState;
import org.cep.appliance.status.AdminSocket;
import org.cep.core.alarm.Alarm;
import org.cep.core.control.Membership;
import org.cep.core.control.Misplacement;
import org.cep.core.crypto.Algorithms;
import org.cep.core.directory.Directory;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Failures;
import org.cep.host.net.Reply;

/** Runs every check, whether or not the CEP is running. */
public record Doctor(Config config, Path sys, Path proc) {
    public List<Finding> examine() {
        List<Finding> findings = new ArrayList<>();
        Optional<ProcessRights> service = askService(findings);
        boolean running = service.isPresent();
        findings.addAll(KernelPathChecks.check(config, running));
        findings.addAll(service.map(ProcessRights::check)
                .orElseGet(() -> CapabilityChecks.check(CapabilityChecks.effective(proc), false)));
        try {
            Inspection.requireLibrary(config.ports().capture());
        } catch (Problem problem) {
            findings.add(Finding.fault(
                    "capture", Failures.describe(problem), "install libpcap, or set 'capture: af-packet'"));
        }
        findings.add(
                HostCiphers.nettleIsInstalled()
                        ? Finding.ok("ciphers", "Nettle is installed")
                        : Finding.warning(
                                "ciphers",
                                "without Nettle 3.8 or later, AES-GCM, AES-GMAC and ChaCha20 are slower, whether this CEP or a peer chooses them",
                                "apt install libnettle8"));
        Optional<String[]> swapped =
                SwappedPorts.find(config.ports(), config.listen()).map(words -> words.split("; ", 2));
        swapped.ifPresent(words -> findings.add(Finding.fault("ports", words[0], words[1])));
        new PortChecks(config.ports(), running, Inspection::of)
                .check().stream()
                        .filter(finding -> swapped.isEmpty() || !finding.check().equals("silence"))
                        .forEach(findings::add);
        findings.addAll(new DriverChecks(config.ports(), running, Driver::of).check());
        if (running) {
            findings.addAll(placement());
        }
        HardwareChecks hardware = new HardwareChecks(sys, proc);
        for (String name : List.of(config.ports().device(), config.ports().bus())) {
            if (Adapter.find(name).isPresent()) {
                findings.addAll(hardware.adapter(name));
            }
        }
        findings.add(hardware.governor());
        if (service.filter(ProcessRights::memoryLocked).isEmpty()) {
            findings.add(hardware.swap());
        }
        findings.add(
                ReachabilityChecks.isLocal(config.listen())
                        ? Finding.ok(
                                "address", "this host has " + config.listen().host())
                        : Finding.fault(
                                "address",
                                "this host does not have " + config.listen().host() + ", so no peer can give it keys",
                                "give the bus or management port that address, or correct control.listen"));
        findings.addAll(reach());
        return findings;
    }

    private Optional<ProcessRights> askService(List<Finding> findings) {
        try {
            Reply reply = AdminSocket.ask(config.state(), AdminSocket.RIGHTS);
            if (reply.status() != 0) {
                throw new Problem(reply.err().strip());
            }
            findings.add(Finding.ok("service", "the CEP is running"));
            return Optional.of(ProcessRights.parse(reply.out()));
        } catch (Problem problem) {
            findings.add(Finding.warning(
                    "service", "no CEP answers, so the host is checked without it", Failures.describe(problem)));
            return Optional.empty();
        }
    }

    /** The reply is the kind, then the evidence and the mending. A process of an earlier release gives none. */
    private List<Finding> placement() {
        Reply reply = AdminSocket.ask(config.state(), AdminSocket.PLACEMENT);
        if (reply.status() != 0) {
            return List.of();
        }
        if (reply.out().isEmpty()) {
            return List.of(Finding.ok("device", "what the ports hear agrees with the binding"));
        }
        String[] parts = reply.out().split("\n|; ", 3);
        return List.of(
                Misplacement.Kind.valueOf(parts[0]) == Misplacement.Kind.NOT_IN_CABLE
                        ? Finding.warning("device", parts[1], parts[2])
                        : Finding.fault("device", parts[1], parts[2]));
    }

    private List<Finding> reach() {
        CepState.Stored stored;
        try {
            stored = CepState.at(config.state()).load(Algorithms.standard(), new SecureRandom());
        } catch (Problem | UncheckedIOException e) {
            return List.of(Finding.fault(
                    "enrolment",
                    "without its state, the authority and the peers cannot be tried",
                    Failures.describe(e)));
        }
        Membership membership = stored.membership();
        Directory directory = stored.directory().directory();
        if (directory.byCepId(membership.cepId()).isEmpty()) {
            return List.of(Finding.fault("enrolment", membership.name() + " was revoked", Alarm.Kind.REVOKED.advice()));
        }
        SortedMap<String, Endpoint> peers = new TreeMap<>();
        directory.peersOf(membership.cepId()).forEach(binding -> peers.put(binding.name(), binding.control()));
        return Stream.concat(
                        Stream.of(Finding.ok("enrolment", membership.name() + " on bus " + membership.bus())),
                        ReachabilityChecks.check(membership.authorityEndpoints(), peers).stream())
                .toList();
    }
}
