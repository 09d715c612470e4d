package org.cep.bench.cli;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Pattern;
import org.cep.bench.speed.Rate;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.cli.Program;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the benchmarks' durations, counts and rates. */
final class Quantities {
    private static final Duration LONGEST = Duration.ofDays(2);
    private static final Pattern TIME = Pattern.compile("(?i)(\\d{1,9}) ?(us|ms|s|m|min|h)");

    private Quantities() {}

    /** A duration that may be zero. */
    static final class Pause implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            var parts = TIME.matcher(text.strip().equals("0") ? "0s" : text.strip());
            if (!parts.matches()) {
                throw new TypeConversionException(
                        Text.quote(text) + " is not a whole number with a unit (us, ms, s, m or h), such as 500ms");
            }
            Duration time = Duration.of(
                    Long.parseLong(parts.group(1)),
                    switch (parts.group(2).toLowerCase(Locale.ROOT)) {
                        case "us" -> ChronoUnit.MICROS;
                        case "ms" -> ChronoUnit.MILLIS;
                        case "s" -> ChronoUnit.SECONDS;
                        case "h" -> ChronoUnit.HOURS;
                        default -> ChronoUnit.MINUTES;
                    });
            if (time.compareTo(LONGEST) > 0) {
                throw new TypeConversionException(Text.quote(text) + " is longer than " + LONGEST.toHours() + "h");
            }
            return time;
        }
    }

    /** A duration that is long enough to measure in. */
    static final class Time implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            Duration time = new Pause().convert(text);
            if (time.toMillis() < 10) {
                throw new TypeConversionException(Text.quote(text) + " is shorter than 10ms");
            }
            return time;
        }
    }

    static final class Rates implements ITypeConverter<Rate> {
        @Override
        public Rate convert(String text) throws Exception {
            return Program.converter(Rate::parse).convert(text);
        }
    }

    static int within(String option, int value, int least, int most) {
        if (value < least || value > most) {
            throw new Problem(option + " must be from " + least + " to " + most + ", not " + value);
        }
        return value;
    }
}
