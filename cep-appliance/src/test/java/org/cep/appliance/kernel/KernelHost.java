package org.cep.appliance.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.cep.appliance.port.Adapter;
import org.cep.appliance.port.Capture;
import org.cep.appliance.port.Port;
import org.cep.appliance.port.Ports;
import org.cep.core.bypass.Side;

/** A BPF file system and two veth pairs, for a test inside the lab's namespaces. */
final class KernelHost implements AutoCloseable {
    /** Tests that have one take turns. */
    static final String PORTS = "k-device and k-bus";

    private final Path mount;

    /** Skips the test where no program can be loaded, unless this is CI and we are root. */
    KernelHost() throws IOException {
        mount = Files.createTempDirectory("bpf");
        boolean root = Files.readString(Path.of("/proc/self/uid_map")).strip().matches("0 +0 +4294967295")
                && Files.getAttribute(mount, "unix:uid").equals(0);
        boolean possible = Libbpf.isInstalled() && sh("mount -t bpf none " + mount);
        if (!possible) {
            Files.delete(mount);
        }
        assumeTrue(possible || (root && "true".equals(System.getenv("CI"))), "this user cannot load eBPF programs");
        assertThat(possible).as("a BPF file system and libbpf").isTrue();
        assertThat(sh("""
                        for end in k-device k-bus; do
                          ip link add name $end mtu 9300 type veth peer name $end-far mtu 9300
                          for port in $end $end-far; do
                            sysctl -eqw net.ipv6.conf.$port.disable_ipv6=1; ip link set dev $port up
                          done
                          for port in $end $end-far; do
                            until ip link show dev $port | grep -q 'state UP'; do sleep 0.05; done
                          done
                        done""")).isTrue();
    }

    Pins pins() {
        return new Pins(mount.resolve("cep"));
    }

    static Adapter near(Side side) {
        return Adapter.find(side == Side.BUS ? "k-bus" : "k-device").orElseThrow();
    }

    static Port far(Side side) {
        return Ports.open(near(side).name() + "-far", Capture.AF_PACKET);
    }

    @Override
    public void close() throws IOException {
        assertThat(sh("ip link del k-device; ip link del k-bus; umount " + mount))
                .isTrue();
        Files.delete(mount);
    }

    private static boolean sh(String script) throws IOException {
        return new ProcessBuilder("timeout", "60", "sh", "-ec", script)
                        .start()
                        .onExit()
                        .join()
                        .exitValue()
                == 0;
    }
}
