package org.cep.appliance.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.appliance.config.EffectiveConfig;
import org.cep.appliance.config.PlainConfig;
import org.cep.appliance.port.PortState;
import org.cep.appliance.status.Reports;
import org.cep.appliance.status.Status;
import org.cep.appliance.status.StatusMetrics;
import org.cep.appliance.status.StatusText;
import org.cep.appliance.tuning.RealTime;
import org.cep.core.alarm.Alarm;
import org.cep.core.control.Health;
import org.cep.core.directory.Revocation;
import org.cep.core.directory.Stage;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Passed;
import org.cep.core.frame.MacAddress;
import org.cep.core.frame.Packets;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.KeyHolder;
import org.cep.core.rig.Rig;
import org.cep.host.log.Event;
import org.junit.jupiter.api.Test;

/** What the status, the metrics, the events and the authority are told of a stream that is lost. */
class LostStreamTest {
    private static final long SECOND = 1_000_000_000L;
    private static final int LIFETIME_MILLIS = 100;
    private static final Path ROOT = Path.of(System.getProperty("cep.root"));

    private final Rig rig = new Rig();
    private final Cep relay = rig.enrol("relay");
    private final Cep publisher = rig.enrol("unit");
    private final List<Event> events = new ArrayList<>();
    private final StatusChangeLog changeLog = new StatusChangeLog(_ -> {}, events::add);

    private final TrafficMonitor monitor;
    private boolean busLink = true;
    private long kernelDrops;

    LostStreamTest() {
        publisher.choices().algorithms("AES-256-GCM");
        rig.start();
        monitor = new TrafficMonitor(relay.bridge(), _ -> {}, () -> "this is a test");
        relay.plug((_, _) -> true, (_, _) -> true);
        for (int i = 0; i < 4; i++) {
            rig.skipNanos(SECOND);
            arrive(publisher.seal(Frames.goose(publisher, 1, LIFETIME_MILLIS)));
        }
    }

    @Test
    void flowingStreamShowsItsRateAlgorithmAndKeys() {
        assertThat(StatusText.of(status()))
                .containsPattern("IED/LLN0\\$GO\\$trip +in +0x0001 +flowing +1.00 +0 ms ago +enforce +AES-256-GCM")
                .containsPattern("multicast +opens from unit +AES-256-GCM +\\d+ m?s")
                .doesNotContain("NOT FLOWING", "ALARM");
        assertThat(Reports.flows(status()))
                .containsExactly(new Health.Flow(0, "IED/LLN0$GO$trip", false, "AES-256-GCM", 1, 0, ""));
    }

    @Test
    void wrongAddressIsAnAlarmWithItsMendingUntilItIsBound() {
        MacAddress real = new MacAddress(0x0200_0000_0077L);
        byte[] trip = Frames.withAddresses(Frames.goose(relay, 2, 0), Frames.MULTICAST, real.bits());
        relay.fromDevice(trip);
        assertThat(StatusText.of(status())).contains("wrong-device", "cep-authority assign relay --device " + real);

        rig.tell(
                relay,
                rig.change(directory -> directory.with(
                        relay.binding().withRole(relay.binding().role().withDevices(List.of(real))))));
        assertThat(alarms()).doesNotContain(Alarm.Kind.WRONG_DEVICE);
    }

    @Test
    void strangerBesideADeviceThatSpeaksIsNoWrongAddress() {
        relay.fromDevice(Frames.unicast(relay, publisher, 60));
        relay.fromDevice(Frames.of(Frames.MULTICAST, 0x0200_0000_0077L, "0806", 60));

        assertThat(alarms()).isEmpty();
    }

    @Test
    void ownStreamIsNotMissedOnTheBusOnceTheCableIsMoved() {
        rig.tell(
                relay,
                rig.change(directory -> directory.with(
                        relay.binding().withRole(relay.binding().role().withStage(Stage.MONITOR)))));
        byte[] own = Frames.of(Frames.MULTICAST + 1, relay.address(), Packets.goose(2, false, "relay/LLN0$GO$own"));
        for (int second = 0; second < 12; second++) {
            rig.skipNanos(SECOND);
            arrive(publisher.seal(Frames.goose(publisher, 1, LIFETIME_MILLIS)));
            assertThat(second < 4 ? relay.fromBus(own) : relay.fromDevice(own)).isInstanceOf(Passed.class);
        }

        assertThat(StatusText.of(status())).doesNotContain("NOT FLOWING", "ALARM");
    }

    @Test
    void causeFollowsTheEvidenceAndEachIsToldOnce() {
        rig.skipNanos(10 * SECOND);
        assertThat(cause())
                .isEqualTo(
                        "nothing arrives; its publisher's CEP unit answers, so see cep status there, then the switches");
        rig.wires().kill(publisher.control());
        rig.passMillis(100);
        assertThat(cause()).endsWith("unit does not answer either");
        forge();
        assertThat(cause()).startsWith("frames from 02:00:00:00:00:02 are dropped as bad-tag");
        forge();
        assertThat(cause()).contains("bad-tag");
        rig.tell(relay, rig.change(directory -> directory.with(Revocation.of(publisher.binding()))));
        assertThat(cause()).isEqualTo("its publisher's CEP was revoked");
        busLink = false;
        assertThat(cause()).isEqualTo("the port eth0 has no link");

        assertThat(events)
                .filteredOn(event -> event.type().equals("stream-lost"))
                .hasSize(5);
        assertThat(events)
                .filteredOn(event -> event.message().startsWith("alarm stream-silent"))
                .hasSize(1);
        assertThat(events).extracting(Event::type).contains("peer-removed");
        monitor.forgetSilent(rig.now());
        assertThat(alarms()).doesNotContain(Alarm.Kind.STREAM_SILENT);
    }

    @Test
    void failedTagsAndKernelDropsRaiseAnAlarmForAMinute() {
        forge();
        kernelDrops = 7;
        assertThat(alarms())
                .containsExactly(Alarm.Kind.STREAM_ATTACKED, Alarm.Kind.TAGS_FAILING, Alarm.Kind.KERNEL_DROPS);
        rig.skipNanos(59 * SECOND);
        kernelDrops++;
        assertThat(alarms()).contains(Alarm.Kind.TAGS_FAILING);
        rig.skipNanos(SECOND);
        assertThat(alarms()).contains(Alarm.Kind.KERNEL_DROPS).doesNotContain(Alarm.Kind.TAGS_FAILING);
    }

    @Test
    void forgedNameShowsInTheStatusAsTextAndNowhereElse() {
        arrive(Frames.of(Frames.MULTICAST, publisher.address(), Packets.goose(9, false, "evil\033[2J\n")));

        assertThat(StatusText.of(status())).containsPattern("evil\\?\\[2J\\? +frames from .* dropped as unprotected");
        assertThat(StatusMetrics.of(status()).toString()).doesNotContain("evil");
        assertThat(Reports.flows(status())).hasSize(1);
        assertThat(alarms()).isEmpty();
    }

    @Test
    void namesThatPrintAlikeMakeOneSeries() {
        for (String name : List.of("a\"\1", "a\"\2")) {
            arrive(publisher.seal(Frames.of(Frames.MULTICAST, publisher.address(), Packets.goose(9, false, name))));
        }
        assertThat(StatusMetrics.of(status()).toString().lines().map(line -> line.replaceAll(" [^ ]+$", "")))
                .doesNotHaveDuplicates()
                .anyMatch(line -> line.startsWith("cep_stream_lost{stream=\"a\\\"?\""));
    }

    @Test
    void manualHasEveryAlarmDropReasonAndMetric() throws IOException {
        List<String> rows = Files.readAllLines(ROOT.resolve("docs/operations.md")).stream()
                .map(line -> line.replace("`", "").toLowerCase(Locale.ROOT))
                .toList();
        Map<String, String> advice = new HashMap<>();
        Stream.of(Alarm.Kind.values()).forEach(kind -> advice.put(kind.label(), kind.advice()));
        Stream.of(Drop.values()).forEach(reason -> advice.put(reason.label(), reason.advice()));
        advice.forEach((label, text) -> assertThat(rows)
                .as("a row for %s that ends with its advice", label)
                .anyMatch(row ->
                        row.startsWith("| " + label + " |") && row.endsWith(text.toLowerCase(Locale.ROOT) + " |")));
        assertThat(matches("\\bcep_\\w+", String.join("\n", rows))).isEqualTo(matches("\\bcep_\\w+", metrics()));
    }

    @Test
    void alertRulesNameOnlyWhatACepExports() throws IOException {
        String rules = Files.readString(ROOT.resolve("config/alerts.yaml"));
        assertThat(matches("\\bcep_(?!authority_cep)\\w+", rules))
                .isNotEmpty()
                .isSubsetOf(matches("\\bcep_\\w+", metrics()));
        assertThat(matches("(?<=(kind|reason)(=|=~|!~)\"|\\|)[a-z-]+", rules))
                .isNotEmpty()
                .isSubsetOf(matches("(?<=(kind|reason)=\")[a-z-]+", metrics()));
    }

    private static Set<String> matches(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(found -> found.group())
                .collect(Collectors.toSet());
    }

    private String metrics() {
        return StatusMetrics.of(status()).toString();
    }

    private String cause() {
        changeLog.observe(status(), rig.now());
        return Reports.flows(status()).getFirst().trouble();
    }

    private List<Alarm.Kind> alarms() {
        return status().alarms().stream().map(Alarm::kind).toList();
    }

    private void forge() {
        byte[] envelope = publisher.seal(Frames.goose(publisher, 1, LIFETIME_MILLIS));
        arrive(Frames.flipped(envelope, 8 * KeyHolder.body(envelope)));
    }

    private void arrive(byte[] frame) {
        relay.fromBus(frame);
    }

    private Status status() {
        List<PortState> ports = List.of(
                new PortState("eth1", true, true, false, 1500, -1, 0),
                new PortState("eth0", true, busLink, false, 1500, -1, kernelDrops));
        return Status.of(
                relay.self().membership(),
                true,
                RealTime.ON,
                relay.status(),
                rig.directory(),
                relay.bridge(),
                ports,
                monitor.observe(ports, rig.now()),
                List.of(),
                EffectiveConfig.of(PlainConfig.of("")));
    }
}
