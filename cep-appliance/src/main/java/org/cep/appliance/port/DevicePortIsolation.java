package org.cep.appliance.port;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.function.Consumer;
import org.cep.core.wire.Text;

/** Keeps the host's own network stack off the device port. The settings outlast the process, as the silence should. */
final class DevicePortIsolation {
    private static final Path SETTINGS = Path.of("/proc/sys/net");

    private DevicePortIsolation() {}

    static void impose(String name, Consumer<String> log) {
        LinkControl.setFlag(name, Link.IFF_NOARP, true);
        if (Files.exists(SETTINGS.resolve("ipv6"))) {
            turnOn("ipv6/conf/" + name + "/disable_ipv6", log);
        }
        // On an interface with no address, either mode of the reverse-path filter refuses every source.
        turnOn("ipv4/conf/" + name + "/rp_filter", log);
        flaw(name).ifPresent(log);
    }

    /** An address is the operator's to remove: with the two ports swapped by mistake, it would be the box's only one. */
    static Optional<String> flaw(String name) {
        return LinkControl.hasIpv4Address(name)
                ? Optional.of(
                        "the host has an IPv4 address there, so the device can hear it. Unless the two ports are swapped, keep DHCP clients off this"
                                + " port and run: ip -4 address flush dev " + Text.printable(name))
                : Optional.empty();
    }

    private static void turnOn(String setting, Consumer<String> log) {
        Path file = SETTINGS.resolve(setting);
        // Only the first read of such a file yields anything, so it is read through a buffer.
        try (var current = Files.newBufferedReader(file)) {
            if ("0".equals(current.readLine())) {
                Files.writeString(file, "1", StandardOpenOption.WRITE);
            }
        } catch (IOException e) {
            log.accept("cannot write " + Text.printable(file.toString()) + ", so the device may hear the host."
                    + " Run on the host: sysctl -w net/" + Text.printable(setting) + "=1");
        }
    }
}
