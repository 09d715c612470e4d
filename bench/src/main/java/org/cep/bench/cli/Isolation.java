package org.cep.bench.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.cep.bench.lab.Invocation;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/**
 * Runs cep-bench again as the first process of new network, mount and PID namespaces. The kernel then ends every
 * process and removes every interface and file of the lab when that one ends, and that one ends with this one.
 */
final class Isolation {
    /** Tells the launcher to give the new namespaces a private /run. */
    private static final String MARK = "CEP_BENCH_ISOLATED";

    private static final Map<String, String> PACKAGES =
            Map.of("unshare", "util-linux", "setpriv", "util-linux", "mount", "mount", "ip", "iproute2");

    /** What the lab will ask of the kernel. */
    private static final String REHEARSAL = "mount -t tmpfs none /run; ip netns add trial; ip netns exec trial true;"
            + " ip link add name trial0 type bridge; ip link add name trial1 type veth peer name trial2";

    private Isolation() {}

    static boolean entered() {
        return System.getenv(MARK) != null && ProcessHandle.current().pid() == 1;
    }

    /** Whether a file is out of sight inside. The launcher keeps two folders of /run. */
    static boolean hides(Path file) {
        return file.startsWith("/run") && !file.startsWith("/run/media") && !file.startsWith("/run/user");
    }

    /** Returns the exit code. */
    static int rerun(List<String> arguments) throws IOException, InterruptedException {
        PACKAGES.forEach((tool, debianPackage) -> {
            if (Invocation.of("sh", "-c", "command -v " + tool).attempt().exitCode() != 0) {
                throw new Problem("the lab needs " + tool + ". As root, run: apt-get install " + debianPackage);
            }
        });
        boolean root = Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0);
        Invocation unshare = Invocation.of("setpriv", "--pdeathsig", "KILL", "unshare", root ? "-nmpf" : "-Urnmpf")
                .with("--kill-child", "--mount-proc");
        Invocation.Result rehearsal = unshare.with("sh", "-ec", REHEARSAL).attempt();
        if (rehearsal.exitCode() != 0) {
            throw new Problem("cannot make the lab's namespaces ("
                    + Text.printable(rehearsal.errors().replace('\n', ' ')) + ").\n"
                    + advice(rehearsal.errors(), root, Path.of("/proc/sys")));
        }
        ProcessBuilder again = new ProcessBuilder(unshare.with(Invocation.program("cep-bench"))
                .with(arguments.toArray())
                .words());
        again.environment().put(MARK, "1");
        return again.inheritIO().start().waitFor();
    }

    /** What to do about a failed rehearsal, given the kernel's settings. */
    static String advice(String errors, boolean root, Path settings) throws IOException {
        if (errors.contains("Unknown device type")) {
            return "The kernel lacks a driver. As root, run: modprobe -a veth bridge";
        }
        record Setting(String name, String forbids, String allows) {}
        for (Setting setting : List.of(
                new Setting("kernel.apparmor_restrict_unprivileged_userns", "1", "0"),
                new Setting("kernel.unprivileged_userns_clone", "0", "1"),
                new Setting("user.max_user_namespaces", "0", "1000"))) {
            Path file = settings.resolve(setting.name().replace('.', '/'));
            if (!root && Files.isReadable(file) && Files.readAllLines(file).contains(setting.forbids())) {
                return "This system keeps namespaces from ordinary users. Run this command with sudo, or allow them until"
                        + " the next boot:\n  sudo sysctl " + setting.name() + "=" + setting.allows();
            }
        }
        return (root ? "" : "Run this command with sudo. ") + "In a container, start the container with --privileged.";
    }
}
