package org.cep.authority.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.cep.authority.registry.StreamLearning;
import org.cep.authority.store.Database;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Publication;
import org.cep.core.directory.Stage;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StreamsCommandTest {
    private static final String TRIP = "Q1/LLN0$GO$Trip";
    private static final String SAMPLES = "MU%20+1@0x4000";

    @TempDir
    Path folder;

    private Operator operator;

    @BeforeEach
    void learn() {
        operator = new Operator(folder.resolve("state"));
        operator.does("init", "--listen", "192.0.2.250:61850", "--identity", "ml-dsa-44");
        operator.enrols(Stage.ENFORCE, "relay", "other");
        Binding relay = operator.directory().byName("relay").orElseThrow();
        try (Database database = operator.open()) {
            StreamLearning.store(
                    database,
                    "default",
                    Stream.of(TRIP, SAMPLES)
                            .map(Publication::parse)
                            .map(named -> new StreamLearning.Claim(
                                    relay.cepId(),
                                    new Publication(
                                            named.address(),
                                            named.text(),
                                            relay.devices().getFirst()),
                                    true))
                            .toList());
        }
    }

    @Test
    void streamIsListedMovedWithConsentAndForgotten() {
        assertThat(rows(operator))
                .containsExactly(
                        SAMPLES + " SV default learned relay 02:00:00:00:00:01",
                        TRIP + " GOOSE default learned relay 02:00:00:00:00:01");

        assertThat(operator.isAsked("streams", "move", TRIP, "--to", "other"))
                .contains("CEP relay could no longer publish " + TRIP);
        assertThat(operator.does("streams", "move", TRIP, "--to", "OTHER", "--yes")
                        .output())
                .contains("publisher relay -> other");
        operator.does("streams", "forget", SAMPLES);

        assertThat(rows(operator)).containsExactly(TRIP + " GOOSE default learned other -");
        assertThat(operator.does("streams", "list", "--json").output()).contains("\"name\" : \"" + TRIP + "\"");
        assertThat(operator.does("audit").output())
                .contains("~ learned stream " + TRIP + ": CEP relay -> other", "- learned stream " + SAMPLES);
        operator.does("audit", "--verify");
    }

    @Test
    void unknownOrMisspeltStreamIsRefusedWithTheReason() {
        assertThat(operator.attempts("streams", "forget", "Q2").errors()).contains("no learned stream is named Q2");
        assertThat(operator.attempts("streams", "move", "Q2", "--to", "other").errors())
                .contains("add --new");
        assertThat(operator.attempts("streams", "move", TRIP, "--to", "nobody").errors())
                .contains("no CEP or invitation");
        assertThat(operator.attempts("streams", "forget", "MU@here").errors()).contains("svID@");
        assertThat(operator.attempts("streams", "forget", "50%").errors()).contains("two hexadecimal digits");
        assertThat(operator.attempts("streams", "forget", "").errors()).contains("from 1 to 255 bytes");

        operator.does("streams", "move", "Q2", "--to", "other", "--new");
        assertThat(rows(operator)).contains("Q2 GOOSE default learned other -");
    }

    @Test
    void policyAndRevocationShowInTheList() throws IOException {
        Path file = Files.writeString(folder.resolve("policy.yaml"), """
                version: 1
                streams:
                  - {name: trip, type: goose, mac: '01:0c:cd:01:00:01', appid: 1, reference: %s, publisher: other, subscribers: [relay]}
                """.formatted(TRIP));
        assertThat(operator.isAsked("policy", "apply", file)).contains("CEP relay could no longer publish " + TRIP);
        operator.does("policy", "apply", file, "--yes");
        operator.does("revoke", "relay");

        assertThat(rows(operator))
                .containsExactly(
                        SAMPLES + " SV default void - 02:00:00:00:00:01",
                        TRIP + " GOOSE default policy other 02:00:00:00:00:01");
        assertThat(operator.attempts("streams", "move", TRIP, "--to", "other").errors())
                .contains("the policy decides");
    }

    @Test
    void laterOfTwoStatesWinsARestore() {
        Path early = folder.resolve("early.db");
        Path late = folder.resolve("late.db");
        operator.does("backup", early);
        operator.does("streams", "move", TRIP, "--to", "other", "--yes");
        operator.does("streams", "forget", SAMPLES);
        operator.does("backup", late);
        List<String> latest = rows(operator);

        operator.does("restore", early);
        assertThat(rows(operator)).isEqualTo(latest);

        Operator rebuilt = new Operator(folder.resolve("rebuilt"));
        rebuilt.does("restore", early);
        assertThat(rows(rebuilt)).hasSize(2);
        assertThat(rebuilt.does("restore", late).output()).contains("the learned streams are again");
        assertThat(rows(rebuilt)).isEqualTo(latest);
    }

    private static List<String> rows(Operator at) {
        return at.does("streams", "list")
                .output()
                .lines()
                .skip(1)
                .map(row -> row.strip().replaceAll(" +", " "))
                .toList();
    }
}
