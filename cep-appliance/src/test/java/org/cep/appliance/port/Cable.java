package org.cep.appliance.port;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A veth pair: the code under test has the near end, and the test the far one. */
record Cable(String near, String far) implements AutoCloseable {
    private static final AtomicInteger SERIAL = new AtomicInteger();

    /** Only the names. */
    static Cable unplugged() {
        int serial = SERIAL.incrementAndGet();
        return new Cable("near" + serial, "far" + serial);
    }

    /** Up at both ends, with neither host saying anything. */
    static Cable quiet(int mtu) {
        Cable cable = unplugged();
        cable.plug("mtu " + mtu);
        sh("sysctl -eqw net.ipv6.conf.%1$s.disable_ipv6=1; ip link set %1$s up", cable.near);
        cable.awaitCarrier();
        return cable;
    }

    /** Leaves the near end as a new adapter comes: down, and with the kernel's defaults. */
    void plug(String options) {
        sh(
                "ip link add %1$s %3$s type veth peer name %2$s; sysctl -eqw net.ipv6.conf.%2$s.disable_ipv6=1;"
                        + " ip link set %2$s mtu $(ip -o link show %1$s | cut -d' ' -f5) up",
                near, far, options);
    }

    void awaitCarrier() {
        await(() -> Stream.of(near, far)
                .allMatch(end -> Link.find(end).orElseThrow().hasCarrier()));
    }

    boolean farEndSeesCarrier() {
        return sh("ip link show %s", far).contains("LOWER_UP");
    }

    @Override
    public void close() {
        sh("ip link delete %s 2>/dev/null || true", far);
    }

    static void await(BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            assertThat(Duration.ofNanos(System.nanoTime() - start))
                    .as("time waited")
                    .isLessThan(Duration.ofSeconds(30));
            LockSupport.parkNanos(2_000_000);
        }
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not among our dependencies.
    static String sh(String script, Object... words) {
        try {
            Process shell = new ProcessBuilder("sh", "-ec", script.formatted(words))
                    .redirectErrorStream(true)
                    .start();
            String output = new String(shell.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertThat(shell.waitFor()).as(output).isZero();
            return output;
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
