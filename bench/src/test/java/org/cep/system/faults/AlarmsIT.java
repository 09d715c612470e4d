package org.cep.system.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cep.system.faults.Observed.QUICK;

import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.cep.authority.history.AlarmRecord;
import org.cep.bench.devices.Goose;
import org.cep.bench.devices.StreamAddress;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.DataPath;
import org.cep.bench.lab.Invocation;
import org.cep.bench.lab.Lab;
import org.cep.bench.lab.Tap;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * One station goes through a bad night, and the authority's history has it all in the morning. Faults that do not
 * disturb each other happen together. A busy machine may add alarms of its own, so only those that must be there are sought.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AlarmsIT {
    private static final String TRIP = "Q1/LLN0$GO$Trip";
    private static final String POSITION = "Q2/LLN0$GO$Position";
    private static final MacAddress STRANGER = MacAddress.parse("02:00:00:00:00:66");
    private static final int COPIES = 100;

    private final Lab lab = Lab.withManagementNetwork();
    private final Box relay = lab.addBox("relay", QUICK);
    private final Box breaker = lab.addBox("breaker", QUICK.withProtection("accept: [HMAC-SHA256, AES-256-GCM]"));
    private final Box other = lab.addBox("other", QUICK);
    private final ScheduledExecutorService device = Executors.newSingleThreadScheduledExecutor();
    private volatile boolean muted;

    @BeforeAll
    @SuppressWarnings("FutureReturnValueIgnored") // the tests notice if the trip stops
    void start() {
        lab.protect();
        Tap port = relay.device();
        byte[] trip = goose(relay.devices().getFirst(), TRIP);
        byte[] position = goose(breaker.devices().getFirst(), POSITION);
        device.scheduleWithFixedDelay(
                () -> {
                    if (!muted) {
                        port.send(trip, trip.length);
                    }
                    breaker.device().send(position, position.length);
                },
                0,
                50,
                TimeUnit.MILLISECONDS);
        Observed.await(breaker, "get the trip for long enough to miss it", status -> status.frames("opened") > 50);
        Await.until(
                "the streams to be learned",
                () -> Stream.of(TRIP, POSITION)
                        .allMatch(lab.authority().command("streams", "list").output()::contains));
    }

    @AfterAll
    void close() {
        device.close();
        lab.close();
    }

    @Test
    @Order(1)
    void whatHappensWhileTheAuthorityIsDownIsHandedOver() {
        Recorded history = new Recorded(lab);
        Map<Box, Integer> logged = Map.of(
                relay,
                relay.daemon().log().length(),
                breaker,
                breaker.daemon().log().length());
        lab.authority().daemon().kill();
        muted = true;
        List.of(breaker, other)
                .forEach(box -> box.device().send(goose(box.devices().getFirst(), "Twice")));
        awaitJournal(logged, "alarm stream-silent");
        muted = false;
        awaitJournal(logged, "cleared stream-silent");
        awaitJournal(logged, "alarm authority-unreachable");
        lab.authority().daemon().start();

        AlarmRecord down = history.await("", "authority-down", _ -> true);
        history.await(relay, "authority-unreachable", alarm -> alarm.cause() == down.id());
        AlarmRecord silent = history.await(
                relay,
                "stream-silent",
                alarm -> alarm.raised().isBefore(down.cleared().orElseThrow()) && !alarm.isStanding());
        assertThat(silent.detail()).isEqualTo(TRIP + ": the device does not send it");
        history.await(breaker, "stream-silent", alarm -> alarm.cause() != 0);
        history.await(other, "stream-contested");
    }

    @Test
    @Order(2)
    void hungCepsAreTheCauseOfTheirPeersAlarmsAndHideNoSilenceOrAttack() {
        Recorded history = new Recorded(lab);
        muted = true;
        AlarmRecord silent = history.await(relay, "stream-silent", AlarmRecord::isStanding);
        relay.daemon().signal("STOP");
        breaker.daemon().signal("STOP");
        Collections.nCopies(COPIES, goose(STRANGER, POSITION)).forEach(relay.wire()::send);
        AlarmRecord hung =
                history.await(relay, "not-reporting", alarm -> alarm.detail().endsWith("streams are lost"));
        String fate = DataPath.usual() == DataPath.KERNEL ? "but its streams still flow" : "streams are lost";
        history.await(breaker, "not-reporting", alarm -> alarm.detail().contains(fate));
        history.await(other, "peer-unreachable", alarm -> alarm.cause() == hung.id());
        assertThat(lab.authority().command("alarms").output())
                .containsPattern("(?s)relay +not-reporting .*\\+ peer-unreachable");

        breaker.daemon().signal("CONT");

        relay.daemon().kill();
        relay.daemon().start();
        history.await(relay, "restarted", alarm -> alarm.cause() == hung.id());
        if (DataPath.usual() == DataPath.KERNEL) {
            history.await(
                    relay,
                    "stream-attacked",
                    alarm -> alarm.attack().orElseThrow().frames() == COPIES);
        }
        history.await(relay, "not-reporting", alarm -> alarm.id() == hung.id() && !alarm.isStanding());
        history.await(relay, "stream-silent", alarm -> alarm.id() == silent.id() && alarm.isStanding());

        muted = false;
        history.await(relay, "stream-silent", alarm -> alarm.id() == silent.id() && !alarm.isStanding());
    }

    @Test
    @Order(3)
    void everyForgeryOfTheTripIsOneAlarmWithASample() throws IOException {
        Recorded history = new Recorded(lab);
        Observed.awaitReady(relay);
        relay.wire().recordOnly(Frame::isStream);
        byte[] delivered = relay.wire().take(Observed.FRAMES_PER_SECOND).getLast();
        relay.busCable().block();
        relay.wire().take();
        List<byte[]> held = relay.wire().take(20);
        relay.busCable().mend();

        byte[] plain = goose(STRANGER, TRIP);
        byte[] altered = held.get(3).clone();
        altered[altered.length - 1] ^= 1;
        Stream.concat(Collections.nCopies(COPIES, plain).stream(), Stream.of(delivered, altered, held.get(2)))
                .forEach(breaker.wire()::send);
        other.device().send(goose(other.devices().getFirst(), TRIP));

        AlarmRecord attack = history.await(
                breaker,
                "stream-attacked",
                alarm -> alarm.attack().orElseThrow().frames() >= COPIES + 3
                        && alarm.attack()
                                .orElseThrow()
                                .reasons()
                                .containsAll(List.of("unprotected", "replay", "bad-tag", "stale")));
        assertThat(attack.subject()).isEqualTo(TRIP);
        assertThat(attack.attack().orElseThrow().sources()).contains(STRANGER.toString());
        history.await(breaker, "tags-failing", alarm -> alarm.cause() == attack.id());
        history.await(other, "stream-attacked", alarm -> alarm.detail().contains("foreign-stream"));
        history.await(other, "stream-imitated");

        Await.until(
                "the samples",
                () -> history.read(stored -> stored.alarms().samples(attack.id()))
                                .size()
                        >= 4);
        Path file = lab.authority().host().folder().resolve("attack.pcapng");
        lab.authority().command("samples", attack.id(), file).output();
        assertThat(Invocation.of(
                                "tshark",
                                "-r",
                                file,
                                "-T",
                                "fields",
                                "-e",
                                "eth.src",
                                "-e",
                                "goose.gocbRef",
                                "-e",
                                "frame.comment")
                        .output())
                .containsPattern(STRANGER + "\t\\Q" + TRIP + "\\E\t.*at breaker.*unprotected");
    }

    @Test
    @Order(4)
    void faultsOfOneHostAndItsSettingsAreEachOnRecord() throws IOException {
        Recorded history = new Recorded(lab);
        other.daemon().kill();
        other.configure(QUICK.withAlgorithm("ML-DSA-44").with("metrics", "listen: '203.0.113.9:9851'"));
        Files.writeString(other.state().resolve("evidence"), "in the way");
        try (ServerSocket _ =
                other.host().inside(() -> new ServerSocket(other.endpoint().port()))) {
            other.daemon().start();
            history.await(other, "control-down");
        }
        other.deviceCable().cut();
        other.command("allow", "--src-mac", STRANGER, "--for", "1h").output();
        other.configure(QUICK.withBypass("{preset: ptpp}"));
        other.daemon().signal("HUP");
        Stream.of(
                        "monitoring-failed",
                        "evidence-unwritable",
                        "algorithm-refused",
                        "port-down",
                        "exception-open",
                        "config-refused")
                .forEach(kind -> history.await(other, kind));

        lab.authority()
                .command("algorithms", "--withdraw", "HMAC-SHA256", "--yes")
                .output();
        history.await(relay, "algorithm-withdrawn");

        Path file = lab.authority().host().folder().resolve("report.html");
        lab.authority().command("report", file).output();
        assertThat(file)
                .content()
                .contains("bypassed by exception #1", "src-mac " + STRANGER, "HMAC-SHA256", "exception-open");
    }

    @Test
    @Order(5)
    void revokedCepIsTheCauseOfItsLostStream() {
        Recorded history = new Recorded(lab);
        lab.authority().revoke("relay");

        AlarmRecord revoked = history.await(relay, "revoked");
        Await.until(
                "the lost trip to be put down to it",
                () -> history.read(stored -> stored.alarms().standing()).stream()
                        .anyMatch(alarm -> alarm.cep().equals("breaker")
                                && alarm.subject().equals(TRIP)
                                && alarm.cause() == revoked.id()));
    }

    /** A CEP logs an alarm as it enters it in its journal. {@code logged} has the length of each log so far. */
    private static void awaitJournal(Map<Box, Integer> logged, String text) {
        logged.forEach((box, length) -> box.daemon()
                .await("log " + text, () -> box.daemon().log().substring(length).contains(text)));
    }

    private static byte[] goose(MacAddress source, String name) {
        StreamAddress address = new StreamAddress(MacAddress.parse("01:0c:cd:01:00:01"), source, 0x8000, 1);
        return new Goose(new Goose.ControlBlock(address, name, "set", "id", 1), 100, Instant.EPOCH, 1, 0, List.of(true))
                .encode();
    }
}
