package org.cep.bench.ptp;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.cep.host.cli.Json;
import org.cep.host.cli.Table;

/**
 * What ptp4l measured across one kind of path, in nanoseconds.
 *
 * @param delay the median of its peer delay
 * @param offset the mean offset from the master, which is the path's asymmetry
 * @param jitter the offsets' standard deviation
 * @param percentile99 of the offsets' size
 */
public record Readings(String path, int samples, long delay, long offset, long jitter, long percentile99, long worst) {
    private static final Pattern DELAY = Pattern.compile("master offset .* path delay +(-?\\d{1,18})\\n");
    private static final Pattern OFFSET =
            Pattern.compile("master_offset +(-?\\d{1,18})\\s+ingress_time +([1-9]\\d*)\\n");

    /** From the log of ptp4l. */
    static List<Long> delays(String log) {
        return DELAY.matcher(log)
                .results()
                .map(line -> Long.parseLong(line.group(1)))
                .toList();
    }

    /** From the output of pmc: one for each Sync message, however often it was asked about. */
    static List<Long> offsets(String answers) {
        Map<String, Long> byArrival = new LinkedHashMap<>();
        OFFSET.matcher(answers)
                .results()
                .forEach(answer -> byArrival.put(answer.group(2), Long.parseLong(answer.group(1))));
        return List.copyOf(byArrival.values());
    }

    static Readings of(String path, List<Long> delays, List<Long> offsets) {
        int count = offsets.size();
        long delay = delays.stream().sorted().toList().get(delays.size() / 2);
        long[] sizes = offsets.stream().mapToLong(Math::abs).sorted().toArray();
        double mean = offsets.stream().mapToLong(offset -> offset).average().orElseThrow();
        double variance = offsets.stream()
                .mapToDouble(offset -> Math.pow(offset - mean, 2))
                .average()
                .orElseThrow();
        return new Readings(
                path,
                count,
                delay,
                Math.round(mean),
                Math.round(Math.sqrt(variance)),
                sizes[Math.ceilDiv(count * 99, 100) - 1],
                sizes[count - 1]);
    }

    public static String table(List<Readings> all) {
        Table table = new Table("PATH", "SAMPLES", "PATH DELAY", "MEAN OFFSET", "JITTER", "P99 OFFSET", "WORST OFFSET");
        all.forEach(row -> table.row(
                row.path,
                row.samples,
                micros(row.delay),
                micros(row.offset),
                micros(row.jitter),
                micros(row.percentile99),
                micros(row.worst)));
        return table
                + "\nTimes are in microseconds, from software time stamps. Both ends read one clock, so the true offset is 0.\n";
    }

    public static String json(List<Readings> all) {
        return Json.write(Json.object(
                "version", 1, "paths", all.stream().map(Readings::members).toList()));
    }

    private ObjectNode members() {
        return Json.object(
                "path",
                path,
                "samples",
                samples,
                "delayNanos",
                delay,
                "offsetNanos",
                offset,
                "jitterNanos",
                jitter,
                "p99OffsetNanos",
                percentile99,
                "worstOffsetNanos",
                worst);
    }

    private static String micros(long nanos) {
        return String.format(Locale.ROOT, "%.1f", nanos / 1e3);
    }
}
