package org.cep.appliance.doctor;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** Checks the adapters, the processor and the memory, as {@code /sys} and {@code /proc} show them. */
record HardwareChecks(Path sys, Path proc) {
    private static final int MAX_FILE_BYTES = 64 << 10;
    private static final Set<String> BATCHING = Set.of("cdc_ncm", "cdc_mbim");
    private static final Set<String> BELOW_USB_3 = Set.of("1.5", "12", "480");

    List<Finding> adapter(String name) {
        Path port = sys.resolve("class/net").resolve(name);
        Optional<Path> driver = real(port.resolve("device/driver"));
        if (driver.isEmpty()) {
            return List.of(Finding.ok("driver", name + " has no hardware that /sys shows"));
        }
        String module = String.valueOf(driver.get().getFileName());
        Path timer = port.resolve("cdc_ncm/tx_timer_usecs");
        List<Finding> findings = new ArrayList<>();
        if (BATCHING.contains(module) && !read(timer).equals("0")) {
            findings.add(Finding.warning(
                    "driver",
                    name + " uses " + module + ", which holds frames back to batch them",
                    "use the chip's own driver (r8152, ax88179_178a), or: echo 0 > " + timer));
        }
        // A network function is one interface of a USB device, whose folder is the parent.
        real(port.resolve("device"))
                .map(Path::getParent)
                .filter(device -> Files.exists(device.resolve("idVendor")))
                .ifPresent(device -> findings.addAll(usb(name, device)));
        return findings.isEmpty() ? List.of(Finding.ok("driver", name + " uses " + module)) : findings;
    }

    private static List<Finding> usb(String name, Path device) {
        List<Finding> findings = new ArrayList<>();
        String speed = read(device.resolve("speed"));
        if (BELOW_USB_3.contains(speed)) {
            findings.add(Finding.warning(
                    "usb",
                    name + " is on USB at " + speed + " Mbit/s",
                    "use a USB 3 adapter in a USB 3 socket, with no hub"));
        }
        Path power = device.resolve("power/control");
        if (read(power).equals("auto")) {
            findings.add(Finding.warning("usb", name + " may be suspended when it is idle", "echo on > " + power));
        }
        return findings;
    }

    Finding governor() {
        Path policies = sys.resolve("devices/system/cpu/cpufreq");
        SortedSet<String> governors = new TreeSet<>();
        try (DirectoryStream<Path> folders = Files.newDirectoryStream(policies, "policy*")) {
            folders.forEach(policy -> governors.add(read(policy.resolve("scaling_governor"))));
        } catch (IOException noScaling) {
            governors.clear();
        }
        governors.remove("");
        if (governors.isEmpty()) {
            return Finding.ok("governor", "this kernel does not scale the processor's speed");
        }
        return governors.equals(Set.of("performance"))
                ? Finding.ok("governor", "every core runs at full speed")
                : Finding.warning(
                        "governor",
                        "under " + String.join(" and ", governors) + ", a trip may find a core at low speed",
                        "echo performance | tee " + policies + "/policy*/scaling_governor");
    }

    Finding swap() {
        return read(proc.resolve("swaps")).lines().count() > 1
                ? Finding.warning(
                        "swap",
                        "swap is on, and a CEP that cannot lock its memory may write keys to it",
                        "swapoff -a, and keep it off at boot")
                : Finding.ok("swap", "there is none");
    }

    /** Empty if the file is missing or unreadable. */
    static String read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(MAX_FILE_BYTES), StandardCharsets.ISO_8859_1).strip();
        } catch (IOException absent) {
            return "";
        }
    }

    private static Optional<Path> real(Path link) {
        try {
            return Optional.of(link.toRealPath());
        } catch (IOException absent) {
            return Optional.empty();
        }
    }
}
