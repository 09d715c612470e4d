package org.cep.appliance.doctor;

import java.util.List;
import org.cep.appliance.config.Config;
import org.cep.appliance.kernel.Unloading;
import org.cep.appliance.status.AdminSocket;

/** Says whether frames take the kernel path, which only the running CEP knows for certain. */
final class KernelPathChecks {
    private static final String CHECK = "kernel-path";

    private KernelPathChecks() {}

    static List<Finding> check(Config config, boolean running) {
        if (!running) {
            return Unloading.isForwarding(config.ports())
                    ? List.of(Finding.warning(CHECK, "forwarding, no process", "start the CEP, or run cep unload"))
                    : List.of();
        }
        List<String> lines =
                AdminSocket.ask(config.state(), AdminSocket.PATHS).out().lines().toList();
        String whyOff = lines.getFirst();
        if (!whyOff.isEmpty()) {
            return List.of(
                    config.ports().offload()
                            ? Finding.warning(
                                    CHECK,
                                    "it is off, so frames stop when the process does: " + whyOff,
                                    "run the CEP as its service, on Linux 6.1 or later with libbpf1 installed")
                            : Finding.ok(CHECK, "ports.offload turns it off"));
        }
        return lines.size() == 1
                ? List.of(Finding.ok(CHECK, "it carries every stream, and goes on without the process"))
                : lines.stream()
                        .skip(1)
                        .map(line -> Finding.warning(
                                CHECK,
                                line,
                                "to have a stream outlast the process, use HMAC-SHA256 or ChaCha20-Poly1305"))
                        .toList();
    }
}
