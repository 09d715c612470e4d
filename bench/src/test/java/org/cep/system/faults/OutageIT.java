package org.cep.system.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cep.system.faults.Observed.FRAMES_PER_SECOND;
import static org.cep.system.faults.Observed.QUICK;
import static org.cep.system.faults.Observed.SOME;
import static org.cep.system.faults.Observed.await;
import static org.cep.system.faults.Observed.awaitAlarm;
import static org.cep.system.faults.Observed.awaitCalm;
import static org.cep.system.faults.Observed.awaitDrops;
import static org.cep.system.faults.Observed.losslessly;
import static org.cep.system.faults.Observed.restart;
import static org.cep.system.faults.Observed.revive;
import static org.cep.system.faults.Observed.serial;
import static org.cep.system.faults.Observed.status;

import java.io.IOException;
import java.util.List;
import java.util.function.LongSupplier;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.BoxSettings;
import org.cep.bench.lab.DataPath;
import org.cep.bench.lab.Lab;
import org.cep.bench.lab.Status;
import org.cep.bench.soak.Flow;
import org.cep.bench.soak.Traffic;
import org.cep.core.alarm.Alarm;
import org.cep.core.frame.Frame;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** Three CEPs that rekey every second, and lose their authority, their control network or each other. One has only the Java path. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OutageIT {
    private static final BoxSettings REKEYING = QUICK.withProtection("rekey-after: 1s");

    private final Lab lab = Lab.withManagementNetwork();
    private final Box a = lab.addBox("a", REKEYING);
    private final Box b = lab.addBox("b", REKEYING);
    private final Box c = lab.addBox("c", REKEYING.withPath(DataPath.AF_PACKET));
    private final List<Box> all = List.of(a, b, c);

    @BeforeAll
    void protect() {
        lab.protect();
    }

    @AfterAll
    void close() {
        lab.close();
    }

    @Test
    void trafficRekeysAndAPowerCutNeedNoAuthority() throws IOException {
        losslessly(all, traffic -> {
            lab.authority().daemon().kill();
            restart(b, traffic);
            awaitRekey(a);
            awaitAlarm(a, "authority-unreachable");

            all.forEach(traffic::down);
            all.forEach(Box::cutPower);
            all.forEach(box -> box.daemon().start());
            all.forEach(box -> box.daemon().awaitLog(Box.READY_LINE));
            all.forEach(traffic::up);
            awaitRekey(c);

            lab.authority().daemon().start();
            for (Box box : all) {
                await(
                        box,
                        "find the authority",
                        status -> status.json().required("authorityConnected").asBoolean());
            }
            awaitCalm(a);
        });
    }

    @Test
    void cutControlNetworkRaisesAnAlarmAndCostsNoFrame() throws IOException {
        losslessly(all, traffic -> {
            b.controlCable().block();
            try {
                awaitAlarm(a, "peer-unreachable");
                awaitAlarm(a, "rekey-overdue");
                awaitAlarm(b, "authority-unreachable");
                traffic.advance(SOME);
            } finally {
                b.controlCable().mend();
            }
            all.forEach(Observed::awaitCalm);
            awaitRekey(a);
        });
    }

    @Test
    void frozenOrDeadSubscriberHoldsUpNeitherFramesNorFirstKeys() throws IOException {
        losslessly(all, traffic -> {
            traffic.down(c);
            c.daemon().signal("STOP");
            restartWithoutC(traffic);
            c.daemon().kill();
            restartWithoutC(traffic);
            revive(c, traffic);
        });
    }

    /** It cannot be ready, but it must have keys with b, and frames must flow between the two. */
    private void restartWithoutC(Traffic traffic) {
        traffic.advance(SOME);
        traffic.down(a);
        a.cutPower();
        a.daemon().start();
        a.daemon().awaitLog("the data path is warm");
        await(
                a,
                "have keys with b",
                status -> status.json()
                        .required("peers")
                        .valueStream()
                        .anyMatch(peer -> peer.required("name").asText().equals("b")
                                && peer.required("sending").asBoolean()
                                && peer.required("receiving").asBoolean()));
        traffic.up(a);
        traffic.advance(SOME);
        assertThat(status(a).ready()).isFalse();
    }

    /** Late in the order, because the alarm stands for a minute. */
    @Test
    @Order(Integer.MAX_VALUE - 1)
    void thiefOfOneSubscribersKeysCannotForgeToAnotherAndRaisesAnAlarm() throws IOException {
        losslessly(all, traffic -> {
            traffic.down(c);
            c.daemon().kill();
            Status before = status(b);
            assertThat(before.alarms()).doesNotContain("insider-forging");
            try (Insider insider = new Insider(c)) {
                a.wire().recordOnly(Frame::isStream);
                await(b, "drop a forgery", status -> {
                    insider.forge(a.wire().take(1).getLast()).ifPresent(b.wire()::send);
                    return status.droppedSince(before).containsKey("bad-subscriber-tag");
                });
            }
            a.busCable().closeTap();
            b.busCable().closeTap();
            assertThat(b.command("status").attempt().output())
                    .contains("insider-forging", Alarm.Kind.INSIDER_FORGING.advice(), "bad-subscriber-tag");
            revive(c, traffic);
        });
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void revocationThatIsKeptFromACepRaisesAnAlarmAndSpreadsThroughAPeer() throws IOException {
        Box spare = lab.addBox("spare", REKEYING.withDevices(c.devices()));
        try (AnnounceLoser relay = new AnnounceLoser(b, lab.authority())) {
            await(b, "subscribe through the relay", status -> relay.carriedReports() && status.ready());
            losslessly(all, traffic -> {
                traffic.down(c);
                c.controlCable().block();
                b.host().ip("route add blackhole " + a.endpoint().host());
                Status beforeAtB = status(b);
                Status beforeAtC = status(c);

                spare.enroll(lab.authority().command("invite", "c", "--replace").output());

                awaitAlarm(b, "directory-behind");
                Await.until("b to end a connection that lacked a message", relay::wasHungUpOnAfterALoss);
                assertThat(serial(status(b))).isEqualTo(serial(beforeAtB));
                assertThat(status(b).ready()).isFalse();

                b.host().ip("route del blackhole " + a.endpoint().host());
                await(b, "get the directory from a", status -> serial(status) > serial(beforeAtC));
                assertThat(status(b).alarms()).doesNotContain("directory-behind");

                // The spare is bound to the same device, so it is the old CEP's key that must be gone.
                awaitDrops(b, beforeAtB, "no-key", SOME);
                awaitDrops(c, beforeAtC, "no-key", SOME);
                awaitCutOff(traffic);
                assertThat(status(c).alarms()).doesNotContain("revoked");
            });

            spare.daemon().start();
            List.of(spare, a, b).forEach(Observed::awaitReady);
            losslessly(List.of(a, b, spare), _ -> awaitRekey(spare));
        }
    }

    /** Until a stretch of traffic passes in which nothing crosses to or from c, though c goes on sealing. */
    private void awaitCutOff(Traffic traffic) {
        List<Flow> flows = List.of(traffic.flow(a, c), traffic.flow(b, c), traffic.flow(c, a), traffic.flow(c, b));
        LongSupplier crossed = () ->
                flows.stream().mapToLong(flow -> flow.totals().delivered()).sum();
        Await.until("c to be cut off", () -> {
            long before = crossed.getAsLong();
            Status status = status(c);
            traffic.advance(FRAMES_PER_SECOND);
            await(c, "go on sealing", now -> now.frames("sealed") > status.frames("sealed") + SOME);
            return crossed.getAsLong() == before;
        });
    }

    private static void awaitRekey(Box box) {
        // A rollover of the group key and of each pair's key makes one round.
        long before = status(box).rekeys();
        await(box, "rekey", status -> status.rekeys() > before + 3);
    }
}
