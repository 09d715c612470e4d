package org.cep.authority.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import org.cep.authority.registry.Merger;
import org.cep.authority.registry.Proposal;
import org.cep.authority.registry.Registrar;
import org.cep.authority.store.Database;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Role;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.frame.MacAddress;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PolicyCommandsTest {
    private static final Path SCD = Path.of(System.getProperty("cep.root", "."), "config/three-bays.scd");
    private static final String TRIP = "Q2_RELAY/PROT/Trip";
    private static final String[] IEDS = {"Q1_MU", "Q1_RELAY", "Q2_RELAY", "Q3_RELAY"};

    private final Path folder;
    private final Operator operator;

    PolicyCommandsTest(@TempDir Path folder) {
        this.folder = folder;
        operator = new Operator(folder.resolve("state"));
        operator.does("init", "--listen", "192.0.2.254:61850");
    }

    @Test
    void dryRunPrintsJsonWithoutAnyState() throws IOException {
        JsonNode json = new ObjectMapper()
                .readTree(Operator.run("import-scl", SCD, "--dry-run", "--json").output());
        assertThat(json.fieldNames()).toIterable().containsExactly("streams", "warnings");
        assertThat(json.at("/streams/0").toString().replace('"', '\''))
                .isEqualTo(
                        "{'ied':'Q1_MU','ld':'MU01','controlBlock':'MSVCB01','type':'SV','mac':'01:0c:cd:04:00:01','appid':16385,'vlan':0,'subscribers':['Q1_RELAY']}");
        assertThat(json.get("warnings")).isEmpty();
    }

    @Test
    void importShowsItsChangesAndASecondMakesNone() {
        operator.enrols(Stage.ENFORCE, IEDS);
        assertThat(operator.does("import-scl", SCD, "--dry-run").output())
                .contains(
                        "+ " + TRIP
                                + ": GOOSE to 01:0c:cd:01:00:02, APPID 0x0002; publisher Q2_RELAY; subscribers Q1_RELAY, Q3_RELAY");
        assertThat(operator.directory().streams()).isEmpty();
        assertThat(operator.does("import-scl", SCD).errors()).isEmpty();
        assertThat(operator.does("import-scl", SCD).output())
                .contains("no change")
                .doesNotContain("Applied");
    }

    @Test
    void lostSubscriptionNeedsConfirmationAndSettingsAreKept() throws IOException {
        operator.does("import-scl", SCD);
        operator.does("stage", "monitor", "--stream", TRIP);
        assertThat(operator.does("policy", "set", TRIP, "--pairwise", "--algorithm", "ml-dsa-44")
                        .errors())
                .contains("exceeds a trip's budget");
        Path edited = edited("next.scd", "(?s)<ExtRef iedName=\"Q2_RELAY\".*?/>", "");
        assertThat(operator.isAsked("import-scl", edited))
                .contains("Q3_RELAY would lose " + TRIP + ": it is no longer a subscriber");
        operator.does("import-scl", edited, "--yes");
        assertThat(operator.stream(TRIP))
                .extracting(
                        StreamPolicy::subscribers, StreamPolicy::stage, StreamPolicy::pairwise, StreamPolicy::algorithm)
                .containsExactly(List.of(), Stage.MONITOR, true, "ML-DSA-44");
        operator.does("policy", "set", TRIP, "--no-pairwise", "--algorithm", "default");
        assertThat(operator.stream(TRIP))
                .extracting(StreamPolicy::pairwise, StreamPolicy::algorithm)
                .containsExactly(false, "");
    }

    @Test
    void cepThatTheFileDoesNotKnowNeedsConfirmation() {
        operator.enrols(Stage.ENFORCE, "recorder");
        assertThat(operator.isAsked("import-scl", SCD)).contains("CEP recorder would lose Q1_MU/MU01/MSVCB01");
    }

    @Test
    void partialFileAddsAndRemovesNothing() throws IOException {
        operator.does("import-scl", SCD);
        Path cid = Files.writeString(
                folder.resolve("new.cid"),
                "<SCL><IED name='TEMPLATE'><AccessPoint><LN><Inputs><ExtRef iedName='Q2_RELAY' ldInst='PROT' srcCBName='Trip'/></Inputs></LN></AccessPoint></IED></SCL>");
        operator.does("import-scl", cid, "--template", "Q4_RELAY");
        operator.does("import-scl", edited("outline.iid", "(?s)<Inputs>.*?</Inputs>", ""));
        assertThat(operator.directory().streams()).hasSize(5);
        assertThat(operator.stream(TRIP).subscribers()).containsExactly("Q1_RELAY", "Q3_RELAY", "Q4_RELAY");
    }

    @Test
    void streamsThatShareAnAddressAreToldApartByReferenceOrLeftOut() throws IOException {
        Path shared = edited("shared.scd", "01-00-03</P><P type=\"APPID\">0003", "01-00-02</P><P type=\"APPID\">0002");
        operator.does("import-scl", shared);
        assertThat(operator.directory().streams()).hasSize(5);
        Files.writeString(shared, Files.readString(shared).replace("inst=\"PROT\"", "inst=\"PROT\" ldName=\"SAME\""));
        assertThat(operator.does("import-scl", shared, "--yes").errors())
                .contains("cannot be told apart, so they stay out of the policy");
        assertThat(operator.directory().streams()).hasSize(3);
    }

    @Test
    void exportAppliesToAnotherBusUnchanged() throws IOException {
        operator.does("import-scl", SCD);
        String yaml = operator.does("policy", "export").output();
        Path file = Files.writeString(folder.resolve("policy.yaml"), yaml);
        operator.does("policy", "apply", file, "--bus", "b");
        assertThat(operator.does("policy", "export", "--bus", "B").output())
                .isEqualTo(yaml)
                .contains(TRIP);
        assertThat(operator.isAsked("policy", "apply", Files.writeString(file, "version: 1\nstreams: []")))
                .contains("no longer in the policy");
    }

    @Test
    void enforcingTooEarlyNeedsConfirmation() {
        operator.does("import-scl", SCD);
        operator.enrols(Stage.MONITOR, "Q1_MU", "Q1_RELAY", "Q2_RELAY");
        assertThat(operator.isAsked("stage", "permissive", "--cep", "q1_relay"))
                .contains("no authority is running", "any traffic may stop at Q1_RELAY,");
        operator.does("stage", "permissive", "--cep", "q1_relay", "--yes");
        assertThat(operator.isAsked("stage", "enforce", "--cep", "Q1_RELAY"))
                .contains(
                        "Q1_RELAY would lose " + TRIP + ": its CEP enforces, and Q2_RELAY is in monitor",
                        "Q1_RELAY would lose Q3_RELAY/PROT/Trip: its CEP enforces, and Q3_RELAY has no CEP",
                        "Q3_RELAY would lose Q1_RELAY/PROT/Events, Q1_RELAY/PROT/Trip: it has no CEP",
                        "such as MMS");
        operator.enrols(Stage.MONITOR, "Q3_RELAY");
        operator.does("stage", "monitor", "--stream", TRIP);
        assertThat(operator.does("stage", "enforce", "--all", "--yes").errors()).doesNotContain("would lose");
        assertThat(operator.directory().bindings()).extracting(Binding::stage).containsOnly(Stage.ENFORCE);
        assertThat(operator.stream(TRIP).stage()).isEqualTo(Stage.ENFORCE);
    }

    @Test
    void assignAsksBeforeAnIedLosesItsCepAndReachesTheSpare() {
        operator.does("import-scl", SCD);
        operator.enrols(Stage.PERMISSIVE, "Q1_RELAY", "Q2_RELAY");
        operator.does("invite", "Q1_RELAY", "--replace", "--device", "02:00:00:00:00:99");
        assertThat(operator.isAsked("assign", "Q1_RELAY", "--ied", "Q1_MU"))
                .contains("Q1_RELAY would lose its streams");
        assertThat(operator.attempts("assign", "Q1_RELAY", "--ied", "Q2_RELAY").errors())
                .contains("already belongs to Q2_RELAY");
        operator.does("assign", "Q1_RELAY", "--ied", "Q1_MU", "--ied", "Q1_RELAY");
        try (Database database = operator.open()) {
            assertThat(database.openInvitations().getFirst().role())
                    .isEqualTo(new Role(
                            List.of(MacAddress.parse("02:00:00:00:00:99")),
                            List.of("Q1_MU", "Q1_RELAY"),
                            Stage.PERMISSIVE));
        }
    }

    @Test
    void inviteWarnsOfWhatItWouldBlock() {
        operator.does("import-scl", SCD);
        assertThat(operator.does("invite", "mu", "--ied", "Q1_MU", "--device", "02:00:00:00:01:01")
                        .errors())
                .contains("once mu enrols, Q1_MU would lose Q1_RELAY/PROT/Trip");
        assertThat(operator.does(
                                "invite",
                                "relay",
                                "--ied",
                                "Q1_RELAY",
                                "--stage",
                                "monitor",
                                "--device",
                                "02:00:00:00:01:02")
                        .errors())
                .isEmpty();
        assertThat(operator.does("invite", "typo", "--ied", "Q2RELAY", "--device", "02:00:00:00:01:03")
                        .errors())
                .contains("which no stream of the policy names");
    }

    @Test
    void mixedPrpAttachmentIsWarnedOf() {
        operator.enrols(Stage.MONITOR, "Q1_MU", "Q1_RELAY");
        operator.enrols("mu-b", "Q1_MU", Stage.MONITOR, "lan-b");
        assertThat(operator.does("import-scl", SCD).errors())
                .contains("both default and lan-b (Q1_MU)", "only one (Q1_RELAY)", "defeats duplicate discard");
        operator.enrols("relay-b", "Q1_RELAY", Stage.MONITOR, "lan-b");
        assertThat(operator.does("import-scl", SCD).errors()).isEmpty();
    }

    @Test
    void changeIsRefusedWholeIfAnyDirectoryMovedOn() {
        operator.does("import-scl", SCD);
        Proposal stale = Proposal.of(operator.directory()).withStreams(List.of());
        operator.enrols(Stage.MONITOR, "Q1_MU");
        try (Database database = operator.open()) {
            Proposal other = Proposal.of(Directory.empty("other"))
                    .withStreams(stale.before().streams());
            assertThatThrownBy(() -> new Registrar(database, new SecureRandom()).adopt(List.of(other, stale)))
                    .hasMessageContaining("changed meanwhile");
            assertThat(database.serials()).containsOnlyKeys("default");
        }
    }

    @Test
    void restoredAuthorityTakesPolicyAndRolesFromANewerDirectoryOnly() {
        operator.enrols(Stage.MONITOR, IEDS);
        operator.does("backup", folder.resolve("old.db"));
        operator.does("import-scl", SCD);
        operator.does("stage", "enforce", "--all", "--yes");
        operator.does("assign", "Q1_MU", "--ied", "spare", "--yes");
        operator.enrols("new-mu", "Q1_MU", Stage.ENFORCE, Registrar.DEFAULT_BUS);
        Operator restored = new Operator(folder.resolve("restored"));
        restored.does("restore", folder.resolve("old.db"));
        try (Database database = restored.open()) {
            assertThat(Merger.merge(database, operator.directory()))
                    .anyMatch(change -> change.contains("stream policy"));
        }
        restored.does("restore", folder.resolve("old.db"));
        assertThat(restored.directory().entries())
                .isEqualTo(operator.directory().entries());
    }

    private Path edited(String name, String pattern, String replacement) throws IOException {
        return Files.writeString(folder.resolve(name), Files.readString(SCD).replaceAll(pattern, replacement));
    }
}
