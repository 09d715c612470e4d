package org.cep.bench.cli;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.cep.core.wire.Text;
import picocli.CommandLine;

/** Reads how long a run lasts, as in 90s, 20m or 1h30m. */
final class RunLength implements CommandLine.ITypeConverter<Duration> {
    private static final Pattern FORM =
            Pattern.compile("(?:(\\d{1,6})d)?(?:(\\d{1,6})h)?(?:(\\d{1,6})m)?(?:(\\d{1,6})s)?");
    private static final List<Integer> UNIT_SECONDS = List.of(86_400, 3600, 60, 1);
    private static final Duration LONGEST = Duration.ofDays(7);

    @Override
    public Duration convert(String text) {
        Matcher parts = FORM.matcher(text.replace(" ", "").toLowerCase(Locale.ROOT));
        Duration length = Duration.ZERO;
        if (parts.matches()) {
            for (int i = 0; i < UNIT_SECONDS.size(); i++) {
                String number = Objects.requireNonNullElse(parts.group(i + 1), "0");
                length = length.plusSeconds(Long.parseLong(number) * UNIT_SECONDS.get(i));
            }
        }
        if (length.isZero() || length.compareTo(LONGEST) > 0) {
            throw new CommandLine.TypeConversionException(
                    Text.quote(text) + " is not a time from 1s to 7d, such as 90s, 20m or 1h30m");
        }
        return length;
    }
}
