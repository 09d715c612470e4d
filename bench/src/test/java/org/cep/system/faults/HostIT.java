package org.cep.system.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cep.system.faults.Observed.QUICK;
import static org.cep.system.faults.Observed.status;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cep.appliance.status.AdminSocket;
import org.cep.appliance.tuning.Scheduling;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.BoxSettings;
import org.cep.bench.lab.Daemon;
import org.cep.bench.lab.DataPath;
import org.cep.bench.lab.Invocation;
import org.cep.bench.lab.Lab;
import org.cep.bench.lab.Status;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What the running programs take from Linux, as /proc shows it, and what they say when it is refused. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class HostIT {
    private static final int HELD = 20;
    private static final short EXPERIMENTAL_TYPE = (short) 0x88B5;
    private static final String ORDINARY = "TS -";
    private static final String REAL_TIME = "FF " + Scheduling.USUAL_PRIORITY;
    private static final String NO_TRACING = "--bounding-set=-sys_ptrace";

    private final Lab lab = Lab.withManagementNetwork();

    /** Its algorithm makes the kernel path hand its frames over, so that they wait for the process. */
    private final Box allowed = lab.addBox(
            "allowed",
            QUICK.withAlgorithm("AES-256-GCM")
                    .withJavaOptions(
                            QUICK.javaOptions() + " -XX:ActiveProcessorCount=2 -XX:ZCollectionIntervalMinor=2"));

    private final Box refused = lab.addBox("refused", QUICK.withPath(DataPath.PCAP4J));

    @BeforeAll
    void protect() {
        allowed.launchThrough("setpriv", NO_TRACING);
        refused.launchThrough("prlimit", "--rtprio=0", "--memlock=0", "setpriv", "--bounding-set=-sys_nice,-ipc_lock");
        lab.protect();
    }

    @AfterAll
    void close() {
        lab.close();
    }

    @Test
    void framesThatWaitedInAPausedPublisherAreStaleAndFreshOnesPass() {
        pause(allowed, refused);
        pause(refused, allowed);
    }

    private static void pause(Box publisher, Box subscriber) {
        subscriber.device().recordOnly(frame -> (short) frame.etherType() == EXPERIMENTAL_TYPE);
        Status before = status(subscriber);
        long limitMillis = before.json().requiredAt("/peers/0/delayLimitMillis").asLong();
        publisher.daemon().signal("STOP");
        Await.until(
                "every thread to stop",
                () -> threads(publisher.daemon(), "state=").allMatch("T"::equals));
        IntStream.range(0, HELD).forEach(_ -> publisher.device().send(frame(publisher, "held")));
        Await.pause(Duration.ofMillis(limitMillis + 750));
        publisher.daemon().signal("CONT");
        Observed.awaitDrops(subscriber, before, "stale", HELD);

        List<byte[]> delivered = new ArrayList<>();
        Await.until("a fresh frame to pass", () -> {
            publisher.device().send(frame(publisher, "fresh"));
            return delivered.addAll(subscriber.device().take());
        });
        assertThat(delivered).containsOnly(frame(publisher, "fresh"));
    }

    @Test
    void dataThreadIsRealTimeExceptDuringAFloodAndWorkersNever() {
        assumeRealTime();
        assertThat(status(allowed).json().required("realTime").asText()).isEqualTo("on");
        Await.until("real-time priority", () -> scheduling("frames").equals(REAL_TIME));
        assertThat(List.of(scheduling("signer"), scheduling("verifier"), scheduling("watchdog")))
                .containsOnly(ORDINARY);
        // Any of them can hold up a pause, and with it the data thread.
        assertThat(threads(allowed.daemon(), "class=,ni="))
                .contains("TS -10")
                .allMatch(line -> line.matches("TS -10|FF -"));

        // A thread that never sleeps is the worst flood, and needs no sender that is faster than the CEP.
        BoxSettings usual = allowed.settings();
        restart(usual.with("tuning", "{busy-poll: true, realtime-priority: 1}"));
        Await.until("ordinary scheduling", () -> scheduling("frames").equals(ORDINARY));
        assertThat(status(allowed).json().required("realTime").asText()).isEqualTo("on");
        restart(usual);
    }

    @Test
    void twoRealTimeThreadsWaitForTheFramesOnDifferentCores() {
        assumeRealTime();
        assumeTrue(Runtime.getRuntime().availableProcessors() > 1);
        Await.until("real-time priority", () -> scheduling("frames-2").equals(REAL_TIME));
        assertThat(cores("frames").and(cores("frames-2"))).isZero();
    }

    private BigInteger cores(String name) {
        String thread = threads(allowed.daemon(), "comm=,tid=")
                .filter(line -> line.startsWith(name + " "))
                .findFirst()
                .orElseThrow()
                .substring(name.length() + 1);
        return new BigInteger(
                Invocation.of("taskset", "--pid", thread)
                        .output()
                        .replaceFirst(".*: ", "")
                        .strip(),
                16);
    }

    @Test
    void rehearsalIsRepeatedAfterCollections() {
        allowed.daemon().awaitLog("the data path is warm");
        Invocation loopback = Invocation.of("grep", "lo:", proc(allowed.daemon(), "net/dev"));
        String before = loopback.output();
        Await.until("frames on the loopback interface", () -> !loopback.output().equals(before));
    }

    private static void assumeRealTime() {
        assumeTrue(Invocation.of("chrt", "--fifo", Scheduling.USUAL_PRIORITY, "true")
                        .attempt()
                        .exitCode()
                == 0);
    }

    private void restart(BoxSettings settings) {
        allowed.daemon().kill();
        allowed.configure(settings);
        allowed.daemon().start();
        lab.boxes().forEach(Observed::awaitReady);
    }

    @Test
    void refusalsAreNamedWithTheirFix() {
        assertThat(status(refused).json().required("realTime").asText()).isEqualTo("refused");
        assertThat(AdminSocket.ask(refused.state(), AdminSocket.STATUS).out()).contains("CAP_SYS_NICE");
        assertThat(refused.daemon().log()).contains("CAP_SYS_NICE", "LimitMEMLOCK=infinity");
        assertThat(refused.command("doctor").attempt().output()).contains("CAP_SYS_NICE", "LimitMEMLOCK=infinity");
    }

    @Test
    void neitherProgramCanBeDumped() throws IOException {
        for (Daemon daemon : List.of(allowed.daemon(), lab.authority().daemon())) {
            assertThat(proc(daemon, "limits")).content().containsPattern("Max core file size +0 +0 ");
            assertThat(proc(daemon, "cmdline"))
                    .content()
                    .contains("+SuppressFatalErrorMessage", "+DisableAttachMechanism");
        }
        // The reader has the CEP's own user and capabilities, which would do for a process that can be dumped.
        Invocation read = Invocation.of("setpriv", NO_TRACING, "readlink", proc(allowed.daemon(), "cwd"));
        assertThat(read.attempt().exitCode()).isOne();
    }

    @Test
    void everyWritableMappingOfBothProgramsIsLocked() throws IOException {
        assumeTrue(Files.readString(Path.of("/proc/self/uid_map")).contains("4294967295"), "needs the host's own root");
        for (Daemon daemon : List.of(allowed.daemon(), lab.authority().daemon())) {
            // The receive rings are the kernel's own memory, marked mm.
            assertThat(Files.readAllLines(proc(daemon, "smaps")))
                    .filteredOn(line -> line.startsWith("VmFlags:") && line.contains(" wr ") && !line.contains(" mm "))
                    .isNotEmpty()
                    .allMatch(flags -> flags.contains(" lo "));
        }
    }

    private String scheduling(String thread) {
        return threads(allowed.daemon(), "comm=,class=,rtprio=")
                .filter(line -> line.startsWith(thread + " "))
                .map(line -> line.substring(thread.length() + 1))
                .collect(Collectors.joining());
    }

    private static Stream<String> threads(Daemon daemon, String columns) {
        return Invocation.of("ps", "-Lp", daemon.pid(), "-o", columns)
                .output()
                .lines()
                .map(line -> line.strip().replaceAll(" +", " "));
    }

    private static Path proc(Daemon daemon, String file) {
        return Path.of("/proc", Long.toString(daemon.pid()), file);
    }

    private static byte[] frame(Box from, String text) {
        return ByteBuffer.allocate(60)
                .put(HexFormat.of()
                        .parseHex("010ccd010001"
                                + from.devices().getFirst().toString().replace(":", "")))
                .putShort(EXPERIMENTAL_TYPE)
                .put(text.getBytes(StandardCharsets.US_ASCII))
                .array();
    }
}
