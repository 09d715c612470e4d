package org.cep.bench.soak;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import org.cep.host.cli.Json;
import org.cep.host.cli.Table;

/**
 * One measured figure.
 *
 * @param setup the algorithm and path
 * @param bound what is promised of it, if anything
 */
public record Finding(String setup, String trial, String figure, double value, String unit, Bound bound) {
    /** The values that keep a promise. */
    public record Bound(double least, double most) {
        static final Bound NONE = new Bound(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

        static Bound atMost(double most) {
            return new Bound(Double.NEGATIVE_INFINITY, most);
        }

        static Bound atLeast(double least) {
            return new Bound(least, Double.POSITIVE_INFINITY);
        }

        String describe() {
            return Double.isFinite(most)
                    ? "at most " + plain(most)
                    : Double.isFinite(least) ? "at least " + plain(least) : "";
        }
    }

    private static final int VERSION = 1;

    public boolean holds() {
        return bound.least <= value && value <= bound.most;
    }

    public static List<String> screen(List<Finding> findings) {
        Table table = new Table("SETUP", "TRIAL", "FIGURE", "MEASURED", "PROMISED", "");
        for (Finding row : findings) {
            String verdict = row.bound.equals(Bound.NONE) ? "" : row.holds() ? "ok" : "MISSED";
            table.row(
                    row.setup, row.trial, row.figure, plain(row.value) + " " + row.unit, row.bound.describe(), verdict);
        }
        return table.toString().lines().toList();
    }

    public static String json(List<Finding> findings) {
        return Json.write(Json.object(
                        "version", VERSION,
                        "passed", findings.stream().allMatch(Finding::holds),
                        "findings", findings.stream().map(Finding::members).toList()))
                + "\n";
    }

    private ObjectNode members() {
        return Json.object(
                "setup", setup,
                "trial", trial,
                "figure", figure,
                "value", value,
                "unit", unit,
                "atLeast", bound.least,
                "atMost", bound.most,
                "holds", holds());
    }

    private static String plain(double value) {
        return String.format(Locale.ROOT, value == Math.rint(value) || value >= 1000 ? "%,.0f" : "%.2f", value);
    }
}
