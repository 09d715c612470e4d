package org.cep.authority.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.cep.authority.server.SessionState.Answer;
import org.cep.core.control.Health;
import org.cep.core.control.Message.Report;
import org.cep.core.control.Message.RollCall;
import org.cep.core.directory.Abilities;
import org.cep.core.directory.Binding;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.wire.Bytes;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SessionStateTest {
    @AutoClose
    private final Station station = new Station();

    private final Cep relay = station.relay;

    @BeforeEach
    void start() {
        station.start();
    }

    @Test
    void everyCepIsCalledUnasked() {
        assertThat(station.authority.presences())
                .hasSize(3)
                .allMatch(cep -> cep.connected() && cep.rollCall() == Answer.IDENTIFIED);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void alteredPassEndsTheConnectionAndIsNotBlamedOnTheCep(int pass) {
        station.rig
                .wires()
                .tamper(passage -> List.of(
                        passage.message() instanceof RollCall call && call.pass() == pass
                                ? new RollCall(
                                        pass,
                                        Bytes.of(Frames.flipped(call.content().array(), 7)))
                                : passage.message()));

        assertThat(identify()).containsExactly(Answer.SILENT);

        assertThat(station.rig.wires().complaints()).startsWith("a control message was forged, replayed or lost");
        assertThat(presence().connected()).isFalse();
        station.rig.wires().tamper(passage -> List.of(passage.message()));
        station.run(4000);
        station.assertCalm();
        assertThat(presence().rollCall()).isEqualTo(Answer.IDENTIFIED);
    }

    @Test
    void cepThatLacksTheKeyInItsBindingFailsTheRollCall() {
        Binding bound = relay.binding();
        Abilities own = bound.abilities();
        Abilities foreign = new Abilities(
                own.choices(),
                own.accepts(),
                station.breaker.binding().abilities().rollCall());

        station.database.put(station.directory().with(bound.withAbilities(foreign)));
        station.authority.poll();

        assertThat(identify()).containsExactly(Answer.WRONG);

        Bytes response =
                ((RollCall) station.rig.wires().sent(RollCall.class).getLast().message()).content();
        assertThat(response.length())
                .as("withheld after a challenge that it cannot check")
                .isZero();
    }

    @Test
    void unansweredRollCallEndsAsSilent() {
        station.rig
                .wires()
                .tamper(passage -> passage.message() instanceof RollCall ? List.of() : List.of(passage.message()));

        List<Answer> answers = identify();
        station.run(4500);

        assertThat(answers).containsExactly(Answer.SILENT);
    }

    @Test
    void reportArrivesCutToFitAndAnAlteredOneDoesNot() {
        relay.keying().report(health("é".repeat(200)), station.rig.now());
        station.run(50);
        assertThat(presence().health().notReady()).isEqualTo("é".repeat(127));

        station.rig
                .wires()
                .tamper(passage ->
                        List.of(passage.message() instanceof Report ? new Report(health("")) : passage.message()));
        relay.keying().report(health("on fire"), station.rig.now());
        station.rig.wires().flush();

        assertThat(presence().health().notReady()).startsWith("é");
        assertThat(presence().connected()).isFalse();
    }

    @Test
    void reportWithNoNewsIsSentOnlyOnceAPeriod() {
        for (int second = 0; second < 7; second++) {
            relay.keying().report(health(""), station.rig.now());
            station.run(1000);
        }

        assertThat(station.rig.wires().sent(Report.class)).hasSize(2);
    }

    private static Health health(String notReady) {
        return new Health("1", notReady, 0, List.of(), List.of(), List.of());
    }

    private SessionState presence() {
        return station.authority.presences().stream()
                .filter(cep -> cep.cepId() == relay.binding().cepId())
                .findFirst()
                .orElseThrow();
    }

    private List<Answer> identify() {
        List<Answer> answers = new ArrayList<>();
        station.authority.identify(relay.binding().cepId(), answers::add, station.rig.now());
        station.rig.wires().flush();
        return answers;
    }
}
