package org.cep.appliance.doctor;

import java.nio.file.Path;
import java.util.List;

/** Checks the capabilities of the running CEP. Under systemd the service has them, and whoever asks does not. */
final class CapabilityChecks {
    private static final String CHECK = "capabilities";

    private record Need(String name, int bit, boolean vital, String purpose) {}

    private static final List<Need> NEEDS = List.of(
            new Need("NET_RAW", 13, true, "send and receive frames"),
            new Need("NET_ADMIN", 12, true, "set up the interfaces"),
            new Need("IPC_LOCK", 14, false, "keep its keys out of swap"),
            new Need("SYS_NICE", 23, false, "take real-time priority"));

    private CapabilityChecks() {}

    /** This process's effective set, or none if {@code proc} does not tell. */
    static long effective(Path proc) {
        return HardwareChecks.read(proc.resolve("self/status"))
                .lines()
                .filter(line -> line.matches("CapEff:\\s*\\p{XDigit}{1,16}"))
                .mapToLong(line -> Long.parseUnsignedLong(
                        line.substring("CapEff:".length()).strip(), 16))
                .findFirst()
                .orElse(0);
    }

    /** With no CEP running, the set is the caller's, and a service may well have more. */
    static List<Finding> check(long effective, boolean running) {
        String who = running ? "the running CEP" : "this user";
        List<Finding> lacking = NEEDS.stream()
                .filter(need -> (effective >>> need.bit & 1) == 0)
                // A running CEP says itself whether it got its priority and its lock, which limits can also allow.
                .filter(need -> need.vital || !running)
                .map(need -> new Finding(
                        running ? Finding.Level.FAULT : Finding.Level.WARNING,
                        CHECK,
                        who + " lacks CAP_" + need.name + ", needed to " + need.purpose,
                        running
                                ? "grant it (systemd: AmbientCapabilities=CAP_" + need.name + "; Docker: --cap-add "
                                        + need.name + ")"
                                : "start the CEP as its service, which has it, or as root"))
                .toList();
        return lacking.isEmpty() ? List.of(Finding.ok(CHECK, who + " has those that a CEP needs")) : lacking;
    }
}
