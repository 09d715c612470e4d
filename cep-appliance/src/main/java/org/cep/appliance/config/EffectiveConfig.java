package org.cep.appliance.config;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.cep.appliance.cipher.HostCiphers;
import org.cep.core.alarm.Alarm;
import org.cep.core.bypass.Rule;
import org.cep.core.bypass.Rules;
import org.cep.core.control.RulesReport;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.directory.RulesText;
import org.cep.core.plan.Protection;
import org.cep.core.wire.Problem;
import org.cep.host.config.BypassSection;
import org.cep.host.config.CentralRules;
import org.cep.host.config.CentralSettings;
import org.cep.host.config.ProtectionChoices;

/**
 * A CEP's file joined with the central rules. The file comes first: its rules are tried first, and its keys stand.
 *
 * @param config the file's, with the rules and the protection that are to be in force
 * @param origins for each key of {@code protection} that is not at its default, {@code file} or the central part
 * @param declined the number of central rules that the file keeps out
 * @param unfit the frame algorithms that the processor cannot run safely
 */
public record EffectiveConfig(
        Config file, RulesText central, Config config, Map<String, String> origins, int declined, List<String> unfit) {
    /** The origin of what the CEP's own file says. */
    public static final String FILE = "file";

    /** A key under {@code protection}, in words. */
    public record Setting(String key, String value, String origin) {}

    public static EffectiveConfig of(Config file) {
        return of(file, RulesText.NONE, "", HostCiphers.HOST);
    }

    /** Throws a {@code Problem} if this CEP cannot read the central rules, or cannot follow them. */
    public static EffectiveConfig of(Config file, RulesText text, String cep, HostCiphers host) {
        CentralSettings central = CentralRules.parse(text).forCep(cep);
        Map<String, String> origins = new HashMap<>(central.origins());
        file.own().protection().words().keySet().forEach(key -> origins.put(key, FILE));
        List<Rule> taken = file.own().centralBypass() ? central.rules() : List.of();
        List<Rule> rules =
                Stream.concat(file.rules().list().stream(), taken.stream()).toList();
        try {
            if (rules.size() > BypassSection.MAX_RULES) {
                throw new Problem("with the file's there would be " + rules.size() + " rules, and the limit is "
                        + BypassSection.MAX_RULES);
            }
            Protection protection = file.own()
                    .protection()
                    .before(central.protection())
                    .runBy(host.table())
                    .withDefaults(host.table(), file.protection().psk());
            return new EffectiveConfig(
                    file,
                    text,
                    file.with(protection, taken.isEmpty() ? file.rules() : Rules.of(rules)),
                    origins,
                    central.rules().size() - taken.size(),
                    Algorithms.standard().frames().stream()
                            .filter(row -> host.refusal(row).isPresent())
                            .map(FrameAlgorithm::name)
                            .toList());
        } catch (Problem problem) {
            throw new Problem("central rules " + text.version() + ": " + problem.getMessage(), problem);
        }
    }

    /** Where a rule of this name comes from: {@code file}, a central part, or {@code cep allow}. */
    public static String originOf(String rule) {
        return CentralSettings.originOf(rule).orElse(rule.contains("#") ? "cep allow" : FILE);
    }

    public List<Setting> protection() {
        return ProtectionChoices.of(config.protection()).words().entrySet().stream()
                .map(key -> new Setting(key.getKey(), key.getValue(), origins.getOrDefault(key.getKey(), "default")))
                .toList();
    }

    /** For the authority, given the hits of each rule and the alarms that stand. */
    public RulesReport report(Map<String, Long> hits, List<Alarm> alarms) {
        return new RulesReport(
                central.version(),
                alarms.stream().anyMatch(alarm -> alarm.kind() == Alarm.Kind.RULES_REFUSED),
                file.own().centralBypass(),
                file.rules().list().size(),
                List.copyOf(file.own().protection().words().keySet()),
                unfit,
                hits.entrySet().stream()
                        .filter(rule -> rule.getValue() > 0
                                && CentralSettings.originOf(rule.getKey()).isPresent())
                        .map(Map.Entry::getKey)
                        .toList());
    }

    /** One line on the central rules, or none if there are none. */
    public Optional<String> summary() {
        int taken = config.rules().list().size() - file.rules().list().size();
        return central.isEmpty()
                ? Optional.empty()
                : Optional.of("Central rules " + central.version() + ": "
                        + (declined > 0
                                ? declined + " kept out by 'central-bypass: false'"
                                : taken + " after the file's "
                                        + file.rules().list().size()));
    }
}
