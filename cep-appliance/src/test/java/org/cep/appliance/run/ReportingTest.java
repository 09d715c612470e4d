package org.cep.appliance.run;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.cep.appliance.config.EffectiveConfig;
import org.cep.appliance.config.PlainConfig;
import org.cep.appliance.port.PortState;
import org.cep.appliance.status.Status;
import org.cep.appliance.status.StatusJson;
import org.cep.appliance.status.StatusText;
import org.cep.appliance.tuning.RealTime;
import org.cep.core.alarm.Alarm;
import org.cep.core.directory.Revocation;
import org.cep.core.envelope.Drop;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.Rig;
import org.cep.host.log.Event;
import org.junit.jupiter.api.Test;

/** What the operator reads of a CEP, in its status and its log. */
class ReportingTest {
    private final Rig rig = new Rig();
    private final Cep relay = rig.enrol("relay");
    private final Cep cepId = rig.enrol("unit");
    private final List<String> log = new ArrayList<>();
    private final List<Event> events = new ArrayList<>();
    private final StatusChangeLog changeLog = new StatusChangeLog(log::add, events::add);
    private final List<Alarm> alarms = new ArrayList<>();
    private boolean warm = true;
    private boolean portOpen = true;

    @Test
    void statusFailsWithTheReasonUntilKeyedWarmAndOpen() {
        relay.boot();
        assertThat(text()).contains("relay on bus default: not ready (no keys yet with unit)");
        rig.start();
        warm = false;
        assertThat(text()).contains("not ready (warming up)");
        assertThat(status().reply(StatusJson::of).status()).isOne();
        warm = true;
        assertThat(text()).contains("relay on bus default: ready").doesNotContain("DROPPED", "ALARM");
        assertThat(status().reply(StatusJson::of).status()).isZero();
        portOpen = false;
        assertThat(text()).contains("not ready (a port is not open)");
    }

    @Test
    void revokedCepIsNotReadyThoughItLacksNoPeersKey() {
        rig.start();
        rig.tell(relay, rig.change(directory -> directory.with(Revocation.of(relay.binding()))));
        alarms.addAll(relay.status().alarms());

        assertThat(text()).contains("not ready (revoked)", "run cep enroll");
    }

    @Test
    void everyDropShowsWithItsReasonAndSource() throws IOException {
        rig.start();
        relay.fromBus(cepId.seal(Frames.goose(cepId)));
        forge(3);
        JsonNode json = new ObjectMapper().readTree(StatusJson.of(status()));

        assertThat(text()).containsPattern("bad-tag +3 +02:00:00:00:00:02 +the frame was forged or altered");
        assertThat(json.get("ready").booleanValue()).isTrue();
        assertThat(json.get("rekeys").isIntegralNumber()).isTrue();
        assertThat(json.at("/frames/opened").intValue()).isOne();
        assertThat(json.at("/dropped/bad-tag").intValue()).isEqualTo(3);
        assertThat(json.get("dropped").fieldNames())
                .toIterable()
                .containsExactlyElementsOf(
                        Stream.of(Drop.values()).map(Drop::label).toList());
    }

    @Test
    void logTellsOfEachChangeOnce() {
        rig.start();
        observe(0);
        observe(1);
        alarms.add(new Alarm(Alarm.Kind.PORT_DOWN, "eth0 has no link"));
        observe(2);
        observe(3);
        alarms.clear();
        observe(4);

        assertThat(log)
                .containsExactly(
                        "directory 2 of bus default is in force, with 1 peers",
                        "ready: keyed with every peer",
                        "alarm port-down: eth0 has no link",
                        "cleared port-down: eth0 has no link");
        assertThat(events)
                .extracting(Event::type)
                .containsExactly("directory-changed", "ready", "alarm-raised", "alarm-cleared");
    }

    @Test
    void floodCostsALineEveryTenSecondsAndNoDropGoesUnreported() {
        rig.start();
        for (int second = 0; second <= 40; second++) {
            forge(second < 15 ? 100 : 0);
            observe(second);
        }
        assertThat(log)
                .filteredOn(line -> line.startsWith("dropped"))
                .map(line -> line.substring(0, line.indexOf(',')))
                .containsExactly("dropped 100 as bad-tag", "dropped 1000 as bad-tag", "dropped 400 as bad-tag");
    }

    private void forge(int count) {
        relay.receive(Collections.nCopies(count, Frames.flipped(cepId.seal(Frames.goose(cepId)), 8 * 40)));
    }

    private void observe(int second) {
        changeLog.observe(status(), second * 1_000_000_000L);
    }

    private String text() {
        return StatusText.of(status());
    }

    private Status status() {
        List<PortState> ports = List.of(new PortState("eth0", portOpen, true, false, 1500, -1, 0));
        return Status.of(
                relay.self().membership(),
                warm,
                RealTime.ON,
                relay.status(),
                rig.directory(),
                relay.bridge(),
                ports,
                new Status.Traffic(List.of(), 0, List.of(), List.of(), ""),
                List.copyOf(alarms),
                EffectiveConfig.of(PlainConfig.of("")));
    }
}
