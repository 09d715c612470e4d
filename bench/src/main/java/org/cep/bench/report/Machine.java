package org.cep.bench.report;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Where figures were taken.
 *
 * @param loadAverage over the minute before the run, which shows whether the machine was quiet
 */
public record Machine(String processor, int cores, long memoryMiB, String system, String java, double loadAverage) {
    public static Machine here() {
        var system = (com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        return new Machine(
                processorName(),
                system.getAvailableProcessors(),
                system.getTotalMemorySize() >> 20,
                system.getName() + " " + system.getVersion() + " " + system.getArch(),
                System.getProperty("java.vm.vendor") + " " + Runtime.version(),
                system.getSystemLoadAverage());
    }

    /** An x86 names its processor, and a Raspberry Pi its board. */
    private static String processorName() {
        try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
            return lines.filter(line -> line.matches("(model name|Model)\\s*:.*"))
                    .map(line -> line.substring(line.indexOf(':') + 1).strip())
                    .reduce((_, later) -> later)
                    .orElse("unknown processor");
        } catch (IOException e) {
            return "unknown processor";
        }
    }

    String summary() {
        return String.format(
                Locale.ROOT,
                "%s, %d cores, %d MiB; %s; Java: %s; load %.2f at the start",
                processor,
                cores,
                memoryMiB,
                system,
                java,
                loadAverage);
    }
}
