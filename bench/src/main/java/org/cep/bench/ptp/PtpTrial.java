package org.cep.bench.ptp;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.BoxSettings;
import org.cep.bench.lab.Daemon;
import org.cep.bench.lab.DataPath;
import org.cep.bench.lab.Host;
import org.cep.bench.lab.Invocation;
import org.cep.bench.lab.Lab;
import org.cep.core.wire.Problem;

/** A ptp4l master and slave in the places of two devices, with one kind of path between them. */
public enum PtpTrial {
    BRIDGE(BoxSettings.DEFAULT),
    PCAP4J(BoxSettings.DEFAULT.withPath(DataPath.PCAP4J).withBypass("{preset: ptp}")),
    AF_PACKET(BoxSettings.DEFAULT.withPath(DataPath.AF_PACKET).withBypass("{preset: ptp}")),
    KERNEL(BoxSettings.DEFAULT.withBypass("{preset: ptp}"));

    /** Running free, ptp4l logs only once a second, so it is asked for each offset. The loop ends with its pipe. */
    private static final String POLL =
            "exec pmc -u -b 0 -s \"$1\" -i \"$1.pmc\" < <(while echo GET TIME_STATUS_NP; do sleep 0.025; done)";

    /** With free_running, ptp4l only reports. Sync goes out 32 times a second. */
    private static final String SETTINGS = """
            [global]
            free_running 1
            clock_servo nullf
            network_transport L2
            delay_mechanism P2P
            time_stamping software
            tx_timestamp_timeout 1000
            fault_reset_interval ASAP
            logAnnounceInterval -2
            announceReceiptTimeout 4
            logSyncInterval -5
            logMinPdelayReqInterval -4
            freq_est_interval 0
            summary_interval -5
            use_syslog 0
            verbose 1
            """;

    @SuppressWarnings("ImmutableEnumChecker") // A record of immutable values.
    private final BoxSettings settings;

    PtpTrial(BoxSettings settings) {
        this.settings = settings;
    }

    public static void requirePtp4l() {
        if (Invocation.of("sh", "-c", "command -v ptp4l").attempt().exitCode() != 0) {
            throw new Problem("ptp4l is missing; install the package linuxptp");
        }
    }

    /** Those that this user's rights allow. */
    public static List<PtpTrial> possible() {
        return Stream.of(values())
                .filter(trial -> trial != KERNEL || DataPath.possible().contains(DataPath.KERNEL))
                .toList();
    }

    public Readings run(Duration time) {
        try (Lab lab = Lab.withManagementNetwork()) {
            Box near = lab.addBox("master", settings);
            Box far = lab.addBox("slave", settings);
            Daemon master = ptp4l(near.attachDeviceHost("203.0.113.1/24"), "masterOnly 1");
            Host device = far.attachDeviceHost("203.0.113.2/24");
            Daemon slave = ptp4l(device, "slaveOnly 1");
            Daemon asker = device.daemon("pmc", () -> device.command("bash", "-c", POLL, "poll", socket(device)));
            if (this == BRIDGE) {
                lab.bridge();
            } else {
                lab.protect();
            }
            if (this == KERNEL) {
                lab.boxes().forEach(Box::requireKernelPath);
            }
            master.start();
            slave.start();
            // By its first report, the delay filter is full.
            slave.await("hear its master", () -> !Readings.delays(slave.log()).isEmpty());
            asker.start();
            asker.await("report an offset", () -> !Readings.offsets(asker.log()).isEmpty());
            Await.pause(time);
            List.of(master, slave, asker).forEach(Daemon::requireAlive);
            return Readings.of(toString(), Readings.delays(slave.log()), Readings.offsets(asker.log()));
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static Path socket(Host host) {
        return host.folder().resolve("ptp4l.sock");
    }

    /** A time namespace does not cover the wall clock, so ptp4l also loses the capability to set it. */
    private static Daemon ptp4l(Host host, String role) {
        host.bridgeNewLink("ptp0", "eth0");
        Path file = host.folder().resolve("ptp4l.conf");
        try {
            Files.writeString(file, SETTINGS + role + "\nuds_address " + socket(host) + "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return host.daemon(
                "ptp4l",
                () -> host.command(
                        "setpriv",
                        "--bounding-set=-sys_time",
                        "--inh-caps=-sys_time",
                        "ptp4l",
                        "-f",
                        file,
                        "-i",
                        "ptp0"));
    }
}
