package org.cep.bench.speed;

import java.util.List;
import java.util.regex.Pattern;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** One stop of a JVM, as -Xlog:safepoint tells it. The total also holds the time taken to leave the safepoint. */
record Safepoint(String operation, long reachingNanos, long atNanos, long totalNanos) {
    private static final Pattern LINE = Pattern.compile(
            "Safepoint \"([^\"]*)\".*Reaching safepoint: (\\d{1,18}) ns.*At safepoint: (\\d{1,18}) ns.*Total: (\\d{1,18}) ns");

    /** A line that it cannot read is refused, since passing over it would report too few pauses. */
    static List<Safepoint> parse(String log) {
        // The last line may be still in the writing.
        return log.substring(0, log.lastIndexOf('\n') + 1)
                .lines()
                .filter(line -> line.contains("Safepoint \""))
                .map(Safepoint::parseLine)
                .toList();
    }

    private static Safepoint parseLine(String line) {
        var parts = LINE.matcher(line);
        if (!parts.find()) {
            throw new Problem("this JVM's safepoint log has a form that cep-bench does not know: " + Text.quote(line));
        }
        return new Safepoint(
                parts.group(1),
                Long.parseLong(parts.group(2)),
                Long.parseLong(parts.group(3)),
                Long.parseLong(parts.group(4)));
    }
}
