package org.cep.host.cli;

import java.time.Duration;
import java.util.Locale;
import java.util.regex.Pattern;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** Reads lengths of time such as {@code 90s} and {@code 1h30m}. */
public final class Durations {
    private static final Pattern AMOUNT = Pattern.compile(
            "(?i)(\\d{1,9}) ?(ms|s(?:ec(?:ond)?s?)?|(?-i:m)|min(?:ute)?s?|h(?:ours?|rs?)?|d(?:ays?)?)(?![a-z]) ?");
    private static final Duration BEYOND_EVERY_LIMIT = Duration.ofDays(10_000);

    private Durations() {}

    /**
     * Reads a time of at least a second.
     *
     * @param setting what to call the value in a message
     * @param longest the limit, written the same way
     */
    public static Duration parse(String setting, String text, String longest) {
        return parse(setting, text, "1s", longest);
    }

    /** Likewise, with a lower limit of its own. */
    public static Duration parse(String setting, String text, String shortest, String longest) {
        Duration total = sum(setting, text);
        if (total.compareTo(sum(setting, shortest)) < 0 || total.compareTo(sum(setting, longest)) > 0) {
            throw new Problem(setting + " must be from " + shortest + " to " + longest + ", not " + Text.quote(text));
        }
        return total;
    }

    /** The inverse of {@link #parse}, in whole seconds. */
    public static String format(Duration time) {
        return Duration.ofSeconds(time.toSeconds())
                .toString()
                .substring("PT".length())
                .toLowerCase(Locale.ROOT);
    }

    private static Duration sum(String setting, String text) {
        Duration total = Duration.ZERO;
        var amount = AMOUNT.matcher(text);
        for (int at = 0; at < text.length() && total.compareTo(BEYOND_EVERY_LIMIT) < 0; at = amount.end()) {
            if (!amount.region(at, text.length()).lookingAt()) {
                throw new Problem(
                        setting + " takes whole numbers with a unit (ms, s, m, h or d), such as 1h or 1h30m, not "
                                + Text.quote(text));
            }
            long count = Long.parseLong(amount.group(1));
            total = switch (Character.toLowerCase(amount.group(2).charAt(0))) {
                case 's' -> total.plusSeconds(count);
                case 'm' -> amount.group(2).equalsIgnoreCase("ms") ? total.plusMillis(count) : total.plusMinutes(count);
                case 'h' -> total.plusHours(count);
                default -> total.plusDays(count);
            };
        }
        return total;
    }
}
