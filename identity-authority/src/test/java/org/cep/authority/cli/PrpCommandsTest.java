package org.cep.authority.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.cep.authority.registry.Registrar;
import org.cep.authority.registry.StreamLearning;
import org.cep.authority.store.Database;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Lan;
import org.cep.core.directory.Publication;
import org.cep.core.directory.Role;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamAddress;
import org.cep.core.directory.StreamPublishers;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Bytes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Both PRP LANs on one bus. */
class PrpCommandsTest {
    private static final MacAddress DEVICE = MacAddress.parse("02:00:00:00:01:01");

    @TempDir
    Path folder = Path.of("");

    private Operator operator;

    @BeforeEach
    void init() {
        operator = new Operator(folder.resolve("state"));
        operator.does("init", "--listen", "192.0.2.250:61850");
    }

    @Test
    void deviceGetsOneCepOnEachLan() {
        operator.does("invite", "a", "--device", DEVICE, "--ied", "Q1", "--lan", "A");
        assertThat(operator.attempts("invite", "b", "--device", DEVICE).errors())
                .contains("already belongs to a", "--lan b");
        operator.does("invite", "b", "--device", DEVICE, "--ied", "Q1", "--lan", "b");
        operator.does("invite", "b", "--replace");
        assertThat(operator.does("list").output()).contains("default/a", "default/b");

        operator.does("invite", "c", "--device", "02:00:00:00:01:02", "--ied", "Q2", "--lan", "a");
        assertThat(operator.attempts("invite", "b", "--replace", "--ied", "Q1", "--ied", "Q2")
                        .errors())
                .contains("with a and c", "one partner");
    }

    @Test
    void lanOutlastsOtherChangesAndIsChangedOnlyWithConsent() {
        enrol("a", "Q1", Lan.BOTH, Stage.MONITOR);
        assertThat(operator.isAsked("assign", "a", "--lan", "a")).contains("CEPs on LAN B");
        operator.does("assign", "a", "--lan", "a", "--yes");
        operator.does("assign", "a", "--ied", "Q2", "--yes");
        operator.does("stage", "permissive", "--all", "--yes");
        assertThat(operator.directory().byName("a").map(Binding::lan)).contains(Lan.A);
    }

    @Test
    void lossOnOneLanIsNamed() {
        operator.does("import-scl", Path.of(System.getProperty("cep.root"), "config/three-bays.scd"));
        enrol("mu-a", "Q1_MU", Lan.A, Stage.PERMISSIVE);
        enrol("mu-b", "Q1_MU", Lan.B, Stage.MONITOR);
        operator.enrols(Stage.PERMISSIVE, "Q1_RELAY");
        assertThat(operator.isAsked("stage", "enforce", "--cep", "Q1_RELAY"))
                .contains("on LAN B, its CEP enforces, and Q1_MU is in monitor");
    }

    @Test
    void partnersLearnAStreamTogether() {
        enrol("a", "Q1", Lan.A, Stage.ENFORCE);
        enrol("b", "Q1", Lan.B, Stage.ENFORCE);
        var trip = new Publication(
                new StreamAddress(EtherType.GOOSE, MacAddress.parse("01:0c:cd:01:00:01"), 1),
                Bytes.of(new byte[] {'t'}),
                DEVICE);
        List<StreamLearning.Claim> claims = operator.directory().bindings().stream()
                .map(cep -> new StreamLearning.Claim(cep.cepId(), trip, true))
                .toList();
        try (Database database = operator.open()) {
            assertThat(StreamLearning.store(database, Registrar.DEFAULT_BUS, claims))
                    .isTrue();
        }
        StreamPublishers.Entry entry = StreamPublishers.of(operator.directory()).get(trip.name());
        assertThat(entry.words()).isEqualTo("a or b");
        assertThat(entry.settled()).isTrue();
    }

    private void enrol(String name, String ied, Lan lan, Stage stage) {
        operator.enrols(name, Registrar.DEFAULT_BUS, new Role(List.of(DEVICE), List.of(ied), stage, lan));
    }
}
