package org.cep.appliance.config;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.cep.core.bypass.Action;
import org.cep.core.bypass.Field;
import org.cep.core.bypass.Match;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.cli.Durations;
import org.cep.host.config.MatchSection;
import org.cep.host.config.Numbers;

/**
 * An exception for a test set: the plain GOOSE and SV that it lets in from the bus, and for how long.
 *
 * @param action what is done with frames from the bus
 * @param description the match in words, the same for the same match
 */
public record Allowance(Match match, Action action, String description, Duration time) {
    public static final String USUAL = "30m";
    public static final String LONGEST = "12h";

    /** Reads the options of {@code cep allow}, by their names without dashes. The keys are those of a rule's match. */
    public static Allowance of(Map<String, String> options) {
        if (!options.containsKey("src-mac")) {
            throw new Problem("an exception needs --src-mac, the address that the test set sends from");
        }
        if (options.containsKey("gocb-ref") && options.containsKey("sv-id")) {
            throw new Problem("no frame has both a gocbRef and an svID; open an exception for each");
        }
        List<Match> parts = new ArrayList<>();
        StringJoiner words = new StringJoiner(", ");
        new TreeMap<>(options).descendingMap().forEach((key, text) -> {
            if (!key.equals("for")) {
                Match test = test(key, text);
                parts.add(test);
                words.add(key + " " + (test instanceof Match.Mac mac ? mac.address() : text));
            }
        });
        parts.add(Match.any(Match.is(Field.ETHERTYPE, EtherType.GOOSE), Match.is(Field.ETHERTYPE, EtherType.SV)));
        return new Allowance(
                new Match.All(parts),
                options.containsKey("simulated") ? Action.BYPASS_AS_SIMULATED : Action.BYPASS,
                words.toString(),
                Durations.parse("--for", options.getOrDefault("for", USUAL), LONGEST));
    }

    private static Match test(String key, String text) {
        return switch (key) {
            case "src-mac" -> new Match.Mac(Match.End.SOURCE, sender(text), Match.Mac.EXACT);
            case "dst-mac" -> new Match.Mac(Match.End.DESTINATION, MacAddress.parse(text), Match.Mac.EXACT);
            case "appid" -> Numbers.appId(text.isBlank() ? "?" : text.strip());
            case "gocb-ref" -> MatchSection.streamName(EtherType.GOOSE, text);
            case "sv-id" -> MatchSection.streamName(EtherType.SV, text);
            case "simulated" -> Match.any(Match.is(Field.SIMULATED, 1), Match.is(Field.PDU_SIMULATED, 1));
            default -> throw new Problem("the running CEP does not know the option " + Text.quote(key));
        };
    }

    private static MacAddress sender(String text) {
        MacAddress address = MacAddress.parse(text);
        if (MacAddress.isGroup(address.bits())) {
            throw new Problem(address + " is a group address, which nothing sends from; give it as --dst-mac");
        }
        return address;
    }
}
