package org.cep.authority.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.cep.authority.policy.Review;
import org.cep.authority.registry.Proposal;
import org.cep.core.control.RulesReport;
import org.cep.core.crypto.Algorithms;
import org.cep.core.directory.Abilities;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Identity;
import org.cep.core.directory.LearnedStream;
import org.cep.core.directory.Publication;
import org.cep.core.directory.Role;
import org.cep.core.directory.RulesText;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamAddress;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.directory.Suite;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Endpoint;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The relay trips the breaker; the unit's samples are only learned. */
class RulesReviewTest {
    private static final Suite CHOICES = new Suite(List.of("HMAC-SHA256"), List.of("ML-KEM-768"), List.of("ML-DSA-65"));

    private final Map<String, RulesReport> reports = new HashMap<>();
    private Directory directory = Directory.empty("default");

    RulesReviewTest() {
        for (String name : List.of("relay", "breaker", "unit")) {
            int number = reports.size() + 1;
            reports.put(name, RulesReport.PLAIN);
            directory = directory.with(new Binding(
                            name,
                            number,
                            Role.of(name, List.of(new MacAddress(0x0200_0000_0000L | number))),
                            new Identity("ML-DSA-65", Bytes.EMPTY),
                            new Endpoint("192.0.2." + number, 61851))
                    .withAbilities(
                            new Abilities(CHOICES, Suite.of(Algorithms.standard()), Abilities.UNSTATED.rollCall())));
        }
        directory = directory
                .withStreams(List.of(trip("breaker")))
                .withLearned(List.of(new LearnedStream(
                        new Publication(
                                new StreamAddress(EtherType.SV, MacAddress.parse("01:0c:cd:04:00:01"), 0x4000),
                                Bytes.of("MU01".getBytes(StandardCharsets.US_ASCII)),
                                new MacAddress(0x0200_0000_0003L)),
                        "unit")));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "bypass: [{action: drop, match: {gocb-ref: R*}}] | would drop frames at relay, which would stop Trip",
                "ceps: [{name: breaker, bypass: [{action: drop, match: {vlan: 7, appid: 1}}]}] | would drop frames at breaker, which would stop Trip",
                "ceps: [{name: relay, bypass: [{action: drop, match: {sv-id: MU01}}]}] | at relay, which would stop MU01@0x4000",
                "bypass: [{from: device, match: {src-mac: 02:00:00:00:00:01}}] | no central rule lets in at breaker, which would stop Trip",
                "protection: {algorithm: ML-DSA-44} | at breaker, relay, unit, ML-DSA-44 would sign each frame",
                "protection: {algorithm: AES-256-GCM, accept: [AES-256-GCM]} | would exclude HMAC-SHA256, which is in use",
                "ceps: [{name: unit, protection: {accept: [HQC-192]}}] | relay would move to ML-KEM-768, which protection.accept excludes at unit"
            })
    void changeThatWouldStopAStreamIsALoss(String rules, String loss) {
        assertThat(review("", rules).losses()).anyMatch(line -> line.contains(loss));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "bypass: [ptp, mms, {match: {src-mac: 02:00:00:00:00:99}}]",
                "bypass: [{action: drop, match: {gocb-ref: Test*}}]",
                "bypass: [{match: {ethertype: goose}}]",
                "protection: {algorithm: AES-256-GCM, kem: HQC-192}"
            })
    void harmlessChangeIsNone(String rules) {
        assertThat(review("", rules).losses()).isEmpty();
    }

    @Test
    void onlyARuleThatIsInUseIsMissed() {
        reports.put("relay", new RulesReport("", false, true, 0, List.of(), List.of(), List.of("ptp (central: bus)")));

        assertThat(review("bypass: [ptp, ntp]", "bypass: [{name: clock, preset: ptp}]")
                        .losses())
                .isEmpty();
        assertThat(review("bypass: [ptp, ntp]", "bypass: [ntp]").losses())
                .containsExactly(
                        "at relay, the rule ptp (central: bus) has been passing frames, and would be removed or changed");
        assertThat(review("bypass: [ptp]", "bypass: [{action: protect, match: {vlan: 3}}, ptp]")
                        .losses())
                .singleElement()
                .asString()
                .contains("rule-1 (central: bus) would come first");
    }

    @Test
    void whatAFileOverridesOrAProcessorCannotRunIsShown() {
        reports.put(
                "breaker",
                new RulesReport("none", false, false, 0, List.of("algorithm"), List.of("AES-256-GCM"), List.of()));
        reports.put("unit", new RulesReport("none", false, true, 0, List.of(), List.of("AES-256-GCM"), List.of()));
        directory = directory.withStreams(List.of(trip("breaker", "bare")));

        Review review = review("", "{bypass: [{match: {appid: 1}}], protection: {algorithm: AES-256-GCM}}");
        assertThat(review.changes())
                .containsSequence(
                        "breaker:",
                        "  = bypass: its file has 'central-bypass: false'",
                        "  = protection.algorithm: its file sets this");
        assertThat(review.warnings())
                .singleElement()
                .asString()
                .startsWith("at relay, the rule rule-1 (central: bus) lets plain GOOSE and SV in");
        assertThat(String.join("\n", review.losses()))
                .contains(
                        "at unit, the whole change would be refused",
                        "at relay, AES-256-GCM would wrap Trip",
                        "lets in at breaker, which would stop Trip");
    }

    private Review review(String before, String after) {
        Directory now = directory.with(RulesText.of(before));
        return RulesReview.of(new Proposal(now, now.with(RulesText.of(after))), reports, List.of());
    }

    private static StreamPolicy trip(String... subscribers) {
        return new StreamPolicy(
                "Trip",
                new StreamAddress(EtherType.GOOSE, MacAddress.parse("01:0c:cd:01:00:01"), 1),
                "RELAY/LLN0$GO$Trip",
                "relay",
                List.of(subscribers),
                Stage.ENFORCE,
                false,
                "");
    }
}
