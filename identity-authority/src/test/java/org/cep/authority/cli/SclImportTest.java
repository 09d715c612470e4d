package org.cep.authority.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.cep.core.directory.Stage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files with the traits of vendors' own, and the gaps that they leave in a policy. */
class SclImportTest {
    private static final Path CASES = Path.of(
            System.getProperty("cep.root", "."), "identity-authority/src/test/resources/org/cep/authority/cli/scl");
    private static final Path PUBLISHER = CASES.resolve("order-publisher.cid");
    private static final Path SUBSCRIBER = CASES.resolve("order-subscriber.cid");
    private static final String SUPERVISION =
            "<LN lnClass='LGOS' inst='1'><DOI name='GoCBRef'><DAI name='setSrcRef'><Val>%s</Val></DAI></DOI></LN>";

    private final Path folder;
    private final Operator operator;

    SclImportTest(@TempDir Path folder) {
        this.folder = folder;
        operator = new Operator(folder.resolve("state"));
        operator.does("init", "--listen", "192.0.2.254:61850", "--identity", "ml-dsa-44");
    }

    @Test
    void supervisionAloneSubscribes() {
        assertThat(operator.does("import-scl", CASES.resolve("supervision-only.scd"))
                        .errors())
                .isEmpty();
        assertThat(policy()).containsExactly("ALPHA/LD/Amps [BRAVO]", "ALPHA/LD/Trip [BRAVO]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ""           | srcLDInst='LD' srcCBName='Trip'
            ""           | doName='Tr'
            ""           | doName='Tr' srcCBName='Renamed'
            ""           | ALPHALD/LLN0.Trip
            ""           | ALPHALD/LLN0$GO$Trip
            ldName='Bay' | Bay/LLN0.GO.Trip
            """)
    void eitherOrderOfFilesGivesTheSamePolicy(String ldName, String input) throws IOException {
        Path publisher = edited(PUBLISHER, "<LDevice ", "<LDevice " + ldName + " ");
        Path subscriber = bravo(
                input.contains("=")
                        ? "<LN><Inputs><ExtRef iedName='ALPHA' ldInst='LD' lnClass='PTRC' lnInst='1' " + input
                                + "/></Inputs></LN>"
                        : SUPERVISION.formatted(input));

        operator.does("import-scl", subscriber);
        operator.does("import-scl", publisher);
        operator.does("import-scl", publisher, "--bus", "b");
        operator.does("import-scl", subscriber, "--bus", "b");

        assertThat(policy()).containsExactly("ALPHA/LD/Trip [BRAVO]");
        assertThat(operator.does("policy", "export", "--bus", "b").output())
                .isEqualTo(operator.does("policy", "export").output());
    }

    @Test
    void dryRunRemembersNothingAndALaterFileOfTheSameIedHasTheLastWord() throws IOException {
        operator.does("import-scl", SUBSCRIBER, "--dry-run");
        operator.does("import-scl", PUBLISHER);
        assertThat(policy()).containsExactly("ALPHA/LD/Trip []");

        operator.does("import-scl", SUBSCRIBER, "--bus", "b");
        operator.does("import-scl", bravo(SUPERVISION.formatted("OTHER/LLN0.Trip")), "--bus", "b");
        operator.does("import-scl", PUBLISHER, "--bus", "b");
        assertThat(operator.does("policy", "export", "--bus", "b").output())
                .contains("Trip")
                .doesNotContain("BRAVO");
    }

    @Test
    void waitingInputsAreInTheBackup() {
        operator.does("import-scl", SUBSCRIBER);
        operator.does("backup", folder.resolve("backup.db"));
        Operator restored = new Operator(folder.resolve("restored"));
        restored.does("restore", folder.resolve("backup.db"));

        restored.does("import-scl", PUBLISHER);

        assertThat(restored.stream("ALPHA/LD/Trip").subscribers()).containsExactly("BRAVO");
    }

    @Test
    void blocksThatNeverSendAreNoStreams() {
        assertThat(operator.does("import-scl", CASES.resolve("never-sent.scd")).errors())
                .hasLineCount(3)
                .contains("ALPHA/LD/Spare has no data set", "ALPHA/LD/Legacy is GSSE", "ALPHA/LD/Routed is routed");
        assertThat(policy()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void addressInAnotherIedsFileMakesNoStreamOfAnUnusedBlock(boolean addressFirst) throws IOException {
        Path addresses = edited(CASES.resolve("never-sent.scd"), "(?s)<IED .*</IED>", "");
        Path blocks = edited(CASES.resolve("never-sent.scd"), "(?s)<Communication>.*</Communication>", "");

        operator.does("import-scl", addressFirst ? addresses : blocks);
        operator.does("import-scl", addressFirst ? blocks : addresses, "--yes");

        assertThat(policy()).isEmpty();
    }

    @Test
    void unusedBlockPushesNoStreamOut() {
        assertThat(operator.does("import-scl", CASES.resolve("spare-evicts.scd"))
                        .errors())
                .hasLineCount(1)
                .contains("CHARLIE/LD/Spare has no data set");
        assertThat(policy()).containsExactly("ALPHA/LD/Amps [BRAVO]", "ALPHA/LD/Volts [BRAVO]");
    }

    @Test
    void everyWayToEnforceNamesTheGapsUntilTheyAreClosed() throws IOException {
        String[] gaps = {
            "ALPHA/LD/Trip has no subscriber", "BRAVO has an input from DELTALD/LLN0.Block, which matches no stream"
        };
        operator.does("import-scl", PUBLISHER);
        operator.does("import-scl", bravo(SUPERVISION.formatted("DELTALD/LLN0.Block") + SUPERVISION.formatted("")));
        assertThat(operator.does("invite", "BRAVO", "--stage", "enforce", "--device", "02:00:00:00:01:01")
                        .errors())
                .contains(gaps);
        operator.does("revoke", "BRAVO");
        operator.enrols(Stage.MONITOR, "ALPHA", "BRAVO");

        assertThat(operator.does("stage", "permissive", "--all", "--yes").errors())
                .doesNotContain(gaps);
        assertThat(operator.does("stage", "enforce", "--cep", "BRAVO", "--dry-run")
                        .errors())
                .contains(gaps);
        assertThat(operator.does("stage", "enforce", "--all", "--yes").errors()).contains(gaps);
        operator.does("stage", "monitor", "--stream", "ALPHA/LD/Trip", "--yes");
        assertThat(operator.does("stage", "enforce", "--stream", "ALPHA/LD/Trip", "--dry-run")
                        .errors())
                .contains(gaps);

        operator.does("import-scl", SUBSCRIBER);
        assertThat(operator.does("stage", "enforce", "--all", "--dry-run").errors())
                .doesNotContain("has an input", "has no subscriber");

        String yaml = operator.does("policy", "export").output().replace("BRAVO", "");
        operator.does("policy", "apply", Files.writeString(folder.resolve("policy.yaml"), yaml), "--yes");
        assertThat(operator.does("stage", "enforce", "--all", "--dry-run").errors())
                .contains("BRAVO has an input from ALPHA/LD/Trip, but is not among its subscribers");
    }

    @Test
    void inputFromAnotherSubnetworkIsNoGap() throws IOException {
        Path file = edited(
                CASES.resolve("supervision-only.scd"),
                "<SMV ",
                "</ConnectedAP></SubNetwork><SubNetwork name='Process'><ConnectedAP iedName='ALPHA'><SMV ");
        operator.does("import-scl", file, "--subnetwork", "Bus");
        operator.enrols(Stage.MONITOR, "ALPHA", "BRAVO");

        assertThat(operator.does("stage", "enforce", "--all", "--dry-run").errors())
                .doesNotContain("has an input");
        assertThat(policy()).containsExactly("ALPHA/LD/Trip [BRAVO]");
    }

    private List<String> policy() {
        return operator.directory().streams().stream()
                .map(stream -> stream.name() + " " + stream.subscribers())
                .sorted()
                .toList();
    }

    private Path bravo(String nodes) throws IOException {
        return Files.writeString(
                folder.resolve("bravo.cid"),
                "<SCL><IED name='BRAVO'><AccessPoint>" + nodes + "</AccessPoint></IED></SCL>");
    }

    private Path edited(Path file, String pattern, String replacement) throws IOException {
        return Files.writeString(
                Files.createTempFile(folder, "edited", ".cid"),
                Files.readString(file).replaceAll(pattern, replacement));
    }
}
