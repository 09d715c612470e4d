package org.cep.bench.scale;

import java.time.Duration;
import org.cep.bench.lab.Daemon;
import org.cep.bench.report.Row;
import org.cep.bench.soak.Footprint;
import org.cep.core.wire.Problem;

/** What the authority's process uses from now until {@link #finish}. */
record Phase(String name, Daemon daemon, long beganNanos, Duration cpuBefore) {
    Phase(String name, Daemon daemon) {
        this(name, daemon, System.nanoTime(), cpu(daemon));
    }

    Row finish(long reports, int lostConnections) {
        double seconds = (System.nanoTime() - beganNanos) / 1e9;
        Footprint footprint = Footprint.of(daemon);
        return new Row()
                .text("phase", "Phase", name)
                .figure("seconds", "Seconds", seconds, 1)
                .figure(
                        "cpuSeconds",
                        "CPU seconds",
                        cpu(daemon).minus(cpuBefore).toNanos() / 1e9,
                        1)
                .figure("residentMegabytes", "Resident MB", footprint.residentBytes() / 1e6, 0)
                .figure("peakMegabytes", "Peak MB", footprint.peakResidentBytes() / 1e6, 0)
                .count("descriptors", "Descriptors", footprint.descriptors())
                .figure("reportsPerSecond", "Reports/s", reports / seconds, 0)
                .count("lostConnections", "Connections lost", lostConnections);
    }

    private static Duration cpu(Daemon daemon) {
        daemon.requireAlive();
        return ProcessHandle.of(daemon.pid())
                .flatMap(process -> process.info().totalCpuDuration())
                .orElseThrow(() -> new Problem("cannot read the authority's CPU time"));
    }
}
