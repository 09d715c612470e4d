package org.cep.bench.soak;

import static org.cep.bench.soak.Footprint.megabytes;
import static org.cep.host.cli.Json.object;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.cep.host.cli.Json;
import org.cep.host.cli.Table;

/** What a soak measured, and whether that is as promised. */
public final class SoakReport {
    /** One box's CEP, over all the times that it ran. */
    record Lives(long peakResidentBytes, long rekeys, Map<String, Long> dropped) {
        Lives plus(Lives later) {
            Map<String, Long> sum = new TreeMap<>(dropped);
            later.dropped.forEach((reason, count) -> sum.merge(reason, count, Long::sum));
            return new Lives(Math.max(peakResidentBytes, later.peakResidentBytes), rekeys + later.rekeys, sum);
        }

        ObjectNode json(String name) {
            return object(
                    "name",
                    name,
                    "peakResidentMegabytes",
                    megabytes(peakResidentBytes),
                    "rekeys",
                    rekeys,
                    "dropped",
                    dropped);
        }
    }

    /** The CEP that was never killed, with its footprint at even intervals. */
    record Survivor(String name, List<Footprint> history) {
        /** The first quarter of a run is left to the compiler and the heap to settle. */
        long early(ToLongFunction<Footprint> measure) {
            return median(1, measure);
        }

        long late(ToLongFunction<Footprint> measure) {
            return median(3, measure);
        }

        long growth(ToLongFunction<Footprint> measure) {
            return late(measure) - early(measure);
        }

        private long median(int quarter, ToLongFunction<Footprint> measure) {
            long[] values = history.subList(quarter * history.size() / 4, (quarter + 1) * history.size() / 4).stream()
                    .mapToLong(measure)
                    .sorted()
                    .toArray();
            return values.length == 0 ? 0 : values[values.length / 2];
        }
    }

    private static final int VERSION = 1;
    private static final long MAX_RESIDENT_BYTES = 192_000_000;
    private static final long MAX_GROWTH_BYTES = 8_000_000;

    /** The connections to two peers and the authority come and go with the faults. */
    private static final int MAX_DESCRIPTOR_GROWTH = 5;

    private static final Duration SHORTEST_FOR_REKEYS = Duration.ofSeconds(30);
    private static final Duration SHORTEST_FOR_TRENDS = Duration.ofMinutes(5);

    private final Soak.Plan plan;
    private final Duration elapsed;
    private final long samplesPerSecond;
    private final Map<String, Integer> faults;
    private final List<Flow.Totals> flows;
    private final Map<String, Lives> ceps;
    private final Survivor survivor;
    private final List<String> incidents;

    SoakReport(
            Soak.Plan plan,
            Duration elapsed,
            long samplesPerSecond,
            Map<String, Integer> faults,
            List<Flow.Totals> flows,
            Map<String, Lives> ceps,
            Survivor survivor,
            List<String> incidents) {
        this.plan = plan;
        this.elapsed = elapsed;
        this.samplesPerSecond = samplesPerSecond;
        this.faults = faults;
        this.flows = flows;
        this.ceps = ceps;
        this.survivor = survivor;
        this.incidents = incidents;
    }

    /** Empty if the run passed. */
    public List<String> shortfalls() {
        List<String> found = new ArrayList<>(incidents);
        flows.stream()
                .filter(flow -> flow.delivered() == 0)
                .forEach(flow -> found.add("none of the " + flow.name() + " arrived"));
        ceps.forEach((name, lives) -> {
            long bytes = lives.peakResidentBytes;
            if (bytes > MAX_RESIDENT_BYTES) {
                found.add(name + " reached " + megabytes(bytes) + " MB resident; the limit is "
                        + megabytes(MAX_RESIDENT_BYTES));
            }
        });
        if (incidents.isEmpty()
                && elapsed.compareTo(SHORTEST_FOR_REKEYS) >= 0
                && ceps.values().stream().allMatch(lives -> lives.rekeys == 0)) {
            found.add("no CEP ever changed a key");
        }
        if (judgesTrends() && survivor.growth(Footprint::residentBytes) > MAX_GROWTH_BYTES) {
            found.add(survivor.name + " grew by " + megabytes(survivor.growth(Footprint::residentBytes))
                    + " MB; the limit is " + megabytes(MAX_GROWTH_BYTES));
        }
        if (judgesTrends() && survivor.growth(Footprint::descriptors) > MAX_DESCRIPTOR_GROWTH) {
            found.add(survivor.name + " gained " + survivor.growth(Footprint::descriptors)
                    + " descriptors; the limit is " + MAX_DESCRIPTOR_GROWTH);
        }
        return found;
    }

    private boolean judgesTrends() {
        return elapsed.compareTo(SHORTEST_FOR_TRENDS) >= 0;
    }

    public List<String> screen() {
        Table table = new Table("STREAM", "DELIVERED", "IN DOWNTIME", "LOST", "REPEATED OR LATE", "ALTERED");
        flows.forEach(flow -> table.row(
                flow.name(), flow.delivered(), flow.excused(), flow.lost(), flow.disordered(), flow.altered()));
        Table boxes = new Table("CEP", "PEAK RESIDENT MB", "REKEYS", "DROPPED");
        ceps.forEach((name, lives) ->
                boxes.row(name, megabytes(lives.peakResidentBytes), lives.rekeys, list(lives.dropped)));
        List<String> lines = new ArrayList<>();
        lines.add(elapsed.toSeconds() + " s of " + plan.algorithm() + " on the " + plan.path() + " path with seed "
                + plan.seed() + "; SV at " + samplesPerSecond + " frames/s");
        lines.add("Faults: " + list(faults));
        lines.add("\n" + table);
        lines.add(boxes.toString());
        lines.add(survivor.name + " was never killed. From the second quarter to the last, its median went from "
                + megabytes(survivor.early(Footprint::residentBytes)) + " to "
                + megabytes(survivor.late(Footprint::residentBytes)) + " MB and from "
                + survivor.early(Footprint::descriptors) + " to " + survivor.late(Footprint::descriptors)
                + " descriptors.");
        if (!judgesTrends()) {
            lines.add("Growth is judged only in a run of " + SHORTEST_FOR_TRENDS.toMinutes() + " minutes or more.");
        }
        lines.add(shortfalls().isEmpty() ? "\nPassed." : "\nFailed:");
        shortfalls().forEach(shortfall -> lines.add("  " + shortfall));
        return lines;
    }

    public String json() {
        return Json.write(object(
                        "version",
                        VERSION,
                        "passed",
                        shortfalls().isEmpty(),
                        "shortfalls",
                        shortfalls(),
                        "seed",
                        plan.seed(),
                        "algorithm",
                        plan.algorithm(),
                        "capture",
                        plan.path().capture(),
                        "path",
                        plan.path(),
                        "seconds",
                        elapsed.toSeconds(),
                        "svFramesPerSecond",
                        samplesPerSecond,
                        "faults",
                        faults,
                        "streams",
                        flows.stream().map(SoakReport::json).toList(),
                        "ceps",
                        ceps.entrySet().stream()
                                .map(cep -> cep.getValue().json(cep.getKey()))
                                .toList(),
                        "neverKilled",
                        survivorJson()))
                + "\n";
    }

    private static ObjectNode json(Flow.Totals flow) {
        return object(
                "name", flow.name(),
                "delivered", flow.delivered(),
                "lostInDowntime", flow.excused(),
                "lost", flow.lost(),
                "repeatedOrLate", flow.disordered(),
                "altered", flow.altered());
    }

    private ObjectNode survivorJson() {
        List<Footprint> history = survivor.history;
        return object(
                "name",
                survivor.name,
                "growthJudged",
                judgesTrends(),
                "residentMegabytes",
                history.stream().map(at -> megabytes(at.residentBytes())).toList(),
                "descriptors",
                history.stream().map(Footprint::descriptors).toList());
    }

    private static String list(Map<String, ?> counts) {
        return counts.isEmpty()
                ? "none"
                : counts.entrySet().stream()
                        .map(count -> count.getKey() + " " + count.getValue())
                        .collect(Collectors.joining(", "));
    }
}
