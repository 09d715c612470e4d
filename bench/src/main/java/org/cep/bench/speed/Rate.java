package org.cep.bench.speed;

import java.time.Duration;
import java.util.regex.Pattern;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** The shape of one SV stream. */
public record Rate(int framesPerSecond, int asdus) {
    /** The busiest of the standard streams. */
    static final Rate FASTEST = new Rate(4800, 1);

    private static final Pattern FORM = Pattern.compile("(?i)([1-9]\\d{0,4})(?:x([1-8]))?");

    /** Reads {@code 4800}, or {@code 2400x2} for two ASDUs in each frame. */
    public static Rate parse(String text) {
        var parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            throw new Problem(
                    Text.quote(text) + " is not a rate such as 4800 or 2400x2: up to 99999 frames/s, of up to 8 ASDUs");
        }
        return new Rate(
                Integer.parseInt(parts.group(1)), parts.group(2) == null ? 1 : Integer.parseInt(parts.group(2)));
    }

    long ticksIn(Duration time) {
        return Math.max(1, time.toMillis() * framesPerSecond / 1000);
    }

    @Override
    public String toString() {
        return framesPerSecond + "x" + asdus;
    }
}
