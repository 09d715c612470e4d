package org.cep.system.field;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.cep.system.faults.Observed.QUICK;
import static org.cep.system.faults.Observed.status;

import java.util.HexFormat;
import java.util.List;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.BoxSettings;
import org.cep.bench.lab.Daemon;
import org.cep.bench.lab.Host;
import org.cep.bench.lab.Lab;
import org.cep.bench.lab.Tap;
import org.cep.core.frame.EtherType;
import org.cep.system.faults.Observed;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** One real CEP, with taps in the places of its device and its bus. */
class FieldToolsIT {
    private static final int PTP = 0x88F7;
    private static final BoxSettings BYPASSING =
            QUICK.withBypass("{preset: ptp}").withBypass("{preset: arp}");

    private static @Nullable Lab lab;

    private final Box box = requireNonNull(lab).boxes().getFirst();

    @BeforeAll
    static void start() {
        lab = Lab.open();
        // The host must answer ARP on its bus port to reach the authority.
        lab.addBox("relay", BYPASSING);
        lab.protect();
    }

    @AfterAll
    static void stop() {
        requireNonNull(lab).close();
    }

    @Test
    void bypassOutlastsTheLossOfAPortOrOfTheProgramAndTheHostStillAnswers() {
        awaitCrossing();
        assertThat(box.host().run("ip", "link", "show", "bus0")).contains("PROMISC");
        Observed.await(
                box,
                "count the hits",
                status -> status.json().at("/rules/0/hits").asLong() > 0);

        box.deviceCable().unplug();
        box.deviceCable().plug();
        awaitCrossing();
        List<String> programs = box.kernelPrograms();
        box.host().command("tc", "qdisc", "del", "dev", "bus0", "clsact").attempt();
        Await.until("the program to be back", () -> box.kernelPrograms().equals(programs));
        awaitCrossing();

        box.host().ip("neigh flush all");
        Host neighbour = requireNonNull(lab).authority().host();
        neighbour.ip("neigh flush all");
        neighbour.run(
                "bash",
                "-c",
                ": </dev/tcp/" + box.endpoint().host() + "/" + box.endpoint().port());
    }

    @Test
    void exceptionLetsATestSetInUntilItExpires() {
        Tap device = recording(box.device(), EtherType.GOOSE);
        box.command("allow", "--src-mac", "02:00:00:00:00:99").output();
        box.command("reload").output();
        box.wire().send(frame(EtherType.GOOSE, 1));
        assertThat(device.take(1)).containsExactly(frame(EtherType.GOOSE, 1));
        assertThat(status(box).alarms()).contains("exception-open");

        box.command("allow", "--src-mac", "02:00:00:00:00:99", "--for", "1s").output();
        box.daemon().awaitLog("exception #1 expired after 1 hits");
        box.wire().send(frame(EtherType.GOOSE, 2));
        box.daemon().awaitLog("last from 02:00:00:00:00:99");
        assertThat(device.take()).isEmpty();
    }

    @Test
    void learnHearsALivePort() {
        Daemon learn = box.host()
                .daemon(
                        "learn",
                        () -> box.host()
                                .product("cep", "")
                                .with("learn", "--interface", "device0", "--duration", "2s"));
        learn.start();
        Await.until("cep learn to end", () -> {
            box.device().send(frame(EtherType.SV, 1));
            return !learn.alive();
        });
        assertThat(learn.log()).contains("--device 02:00:00:00:00:99 --stage monitor");
    }

    private void awaitCrossing() {
        Tap device = recording(box.device(), PTP);
        Await.until("a frame to cross", () -> {
            box.wire().send(frame(PTP, 0));
            return !device.take().isEmpty();
        });
    }

    private static Tap recording(Tap tap, int etherType) {
        tap.recordOnly(frame -> frame.etherType() == etherType);
        tap.take();
        return tap;
    }

    private static byte[] frame(int etherType, int serial) {
        return HexFormat.of()
                .parseHex("0180c200000e02000000009981008000%04x00020040%08x%s"
                        .formatted(etherType, serial, "00".repeat(56)));
    }
}
