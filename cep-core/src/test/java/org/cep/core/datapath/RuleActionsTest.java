package org.cep.core.datapath;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.cep.core.bypass.Action;
import org.cep.core.bypass.Field;
import org.cep.core.bypass.Match;
import org.cep.core.bypass.Preset;
import org.cep.core.bypass.Rule;
import org.cep.core.bypass.Rules;
import org.cep.core.bypass.Side;
import org.cep.core.directory.Stage;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Passed;
import org.cep.core.frame.EtherType;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.Rig;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RuleActionsTest {
    private static final Match GOOSE = Match.is(Field.ETHERTYPE, EtherType.GOOSE);

    private final Rig rig = new Rig();
    private final Cep sender = rig.enrol("sender");
    private final Cep receiver = rig.enrol("receiver");
    private final byte[] goose = Frames.goose(sender);

    @BeforeEach
    void start() {
        rig.start();
    }

    @ParameterizedTest
    @CsvSource({"BYPASS, BYPASSED, BYPASSED, OPENED", "PROTECT, SEALED, UNPROTECTED, OPENED", "DROP, RULE, RULE, RULE"})
    void eachActionHasItsVerdicts(Action action, String outbound, String plainInbound, String sealedInbound) {
        byte[] envelope = sender.seal(goose);
        load(sender, rule("goose", action));
        load(receiver, rule("goose", action));

        assertThat(sender.fromDevice(goose)).hasToString(outbound);
        assertThat(receiver.fromBus(goose)).hasToString(plainInbound);
        assertThat(receiver.fromBus(envelope)).hasToString(sealedInbound);
    }

    @ParameterizedTest
    @EnumSource(Stage.class)
    void pauseCrossesInNoStageAndByNoRule(Stage stage) {
        for (Cep cep : List.of(sender, receiver)) {
            rig.change(directory ->
                    directory.with(cep.binding().withRole(cep.binding().role().withStage(stage))));
        }
        rig.tell(sender, rig.signed());
        rig.passMillis(3000);
        for (List<Rule> rules :
                List.of(List.<Rule>of(), List.of(new Rule("all", Rule.BOTH_SIDES, Action.BYPASS, Match.EVERYTHING)))) {
            load(sender, rules.toArray(Rule[]::new));
            load(receiver, rules.toArray(Rule[]::new));
            for (String start : List.of("88080001ffff", "88080101", Frames.PRIORITY_4 + "88080001ffff")) {
                byte[] pause = Frames.of(0x0180_C200_0001L, sender.address(), start, 60);
                assertThat(sender.fromDevice(pause)).isEqualTo(Drop.MAC_CONTROL);
                assertThat(receiver.fromBus(pause)).isEqualTo(Drop.MAC_CONTROL);
            }
        }
        assertThat(sender.takeSent()).isEmpty();
        assertThat(receiver.takeDelivered()).isEmpty();
    }

    @Test
    void bypassIsByteForByteAndOnlyFromItsSide() {
        load(sender, new Rule("out", Set.of(Side.DEVICE), Action.BYPASS, GOOSE));

        assertThat(sender.send(goose)).containsExactly(goose);
        assertThat(sender.fromBus(goose)).isEqualTo(Drop.UNPROTECTED);
    }

    @Test
    void bypassRuleDoesNotLetInAForgedEnvelope() {
        byte[] envelope = sender.seal(goose);
        load(receiver, new Rule("all", Rule.BOTH_SIDES, Action.BYPASS, Match.EVERYTHING));

        assertThat(receiver.fromBus(Frames.flipped(envelope, 8 * 40))).isEqualTo(Drop.BAD_TAG);
    }

    @Test
    void ruleKeepsItsHitsThroughAReloadByName() {
        load(sender, rule("kept", Action.DROP), rule("shadowed", Action.BYPASS));
        sender.fromDevice(goose);
        sender.fromBus(goose);
        assertThat(sender.bridge().snapshots().rules().hits())
                .containsExactly(Map.entry("kept", 2L), Map.entry("shadowed", 0L));

        load(sender, Preset.PTP.rule(), rule("kept", Action.PROTECT));
        assertThat(sender.fromDevice(goose)).isEqualTo(Passed.SEALED);
        assertThat(sender.bridge().snapshots().rules().hits())
                .containsExactly(Map.entry("ptp", 0L), Map.entry("kept", 3L));
    }

    @Test
    void framesForTheHostNeverReachTheDevice() {
        long host = 0x0200_0000_0077L;
        receiver.bridge().snapshots().setBusPort(1500, host);
        load(receiver, rule("goose", Action.BYPASS));

        assertThat(receiver.fromBus(Frames.withAddresses(goose, host, sender.address())))
                .isEqualTo(Passed.HOST);
        assertThat(receiver.takeDelivered()).isEmpty();
    }

    private static Rule rule(String name, Action action) {
        return new Rule(name, Rule.BOTH_SIDES, action, GOOSE);
    }

    private static void load(Cep cep, Rule... rules) {
        cep.bridge().snapshots().setRules(Rules.of(List.of(rules)));
    }
}
