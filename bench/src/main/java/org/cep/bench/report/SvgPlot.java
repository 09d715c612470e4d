package org.cep.bench.report;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/** Draws times on a logarithmic axis against percentiles on an axis that gives each further nine the same room. */
final class SvgPlot {
    private static final int LEFT = 62;
    private static final int TOP = 28;
    private static final int WIDTH = 370;
    private static final int HEIGHT = 240;
    private static final int LEGEND = 245;
    private static final int LINE = 17;
    private static final double FINEST_MICROS = 0.01;
    private static final double LONGEST_MICROS = 1e9;
    private static final int MOST_NINES = 9;
    private static final String DOCUMENT =
            " xmlns=\"http://www.w3.org/2000/svg\" font-family=\"sans-serif\" font-size=\"12\"";
    private static final List<String> COLOURS =
            List.of("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#333333");
    private static final List<String> DASHES = List.of("none", "6 3", "2 2");

    private final StringBuilder svg = new StringBuilder();
    private final int nines;
    private final int lowest;
    private final int highest;

    private SvgPlot(List<Curve.Point> points) {
        var decades = points.stream().mapToDouble(SvgPlot::decade).summaryStatistics();
        nines = (int) Math.max(
                2, Math.ceil(points.stream().mapToDouble(SvgPlot::nines).max().orElse(0) - 1e-6));
        lowest = (int) Math.floor(decades.getMin());
        highest = (int) Math.max(lowest + 1, Math.ceil(decades.getMax()));
    }

    /** For a page, which brings the styles. Empty if there is nothing to draw. */
    static String element(Plot plot) {
        return of(plot, "");
    }

    /** A file of its own. Empty if there is nothing to draw. */
    static String document(Plot plot) {
        return of(plot, DOCUMENT);
    }

    private static String of(Plot plot, String attributes) {
        List<Curve.Point> points =
                plot.curves().stream().flatMap(curve -> curve.points().stream()).toList();
        return points.isEmpty() ? "" : new SvgPlot(points).draw(plot, attributes);
    }

    private String draw(Plot plot, String attributes) {
        svg.append(
                "<svg%s role=\"img\" viewBox=\"0 0 %s %s\"><title>%s</title>\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
                        .formatted(
                                attributes,
                                LEFT + WIDTH + LEGEND,
                                TOP
                                        + Math.max(
                                                HEIGHT + 40,
                                                LINE * (plot.curves().size() + 1)),
                                HtmlReport.escape(plot.title())));
        label(LEFT, TOP - 12, "start", plot.title());
        axes();
        for (int number = 0; number < plot.curves().size(); number++) {
            Curve curve = plot.curves().get(number);
            String colour = COLOURS.get(number % COLOURS.size());
            String dashes = DASHES.get(number / COLOURS.size() % DASHES.size());
            line(
                    colour,
                    dashes,
                    1.6,
                    curve.points().stream()
                            .flatMapToDouble(point -> DoubleStream.of(x(nines(point)), y(decade(point))))
                            .toArray());
            double row = TOP + 6 + LINE * number;
            line(colour, dashes, 1.6, LEFT + WIDTH + 12, row, LEFT + WIDTH + 34, row);
            label(LEFT + WIDTH + 39, row + 4, "start", curve.name());
        }
        return svg + "</svg>\n";
    }

    private void axes() {
        for (int nine = 0; nine <= nines; nine++) {
            line("#d8dde3", "none", 1, x(nine), TOP, x(nine), TOP + HEIGHT);
            BigDecimal percent =
                    BigDecimal.ONE.subtract(BigDecimal.ONE.movePointLeft(nine)).movePointRight(2);
            label(x(nine), TOP + HEIGHT + 15, "middle", percent.toPlainString());
        }
        label(LEFT + WIDTH / 2.0, TOP + HEIGHT + 32, "middle", "percentile");
        for (int power = lowest; power <= highest; power++) {
            for (int digit : power < highest && highest - lowest <= 4 ? List.of(1, 2, 5) : List.of(1)) {
                double y = y(power + Math.log10(digit));
                line("#d8dde3", "none", 1, LEFT, y, LEFT + WIDTH, y);
                BigDecimal time = BigDecimal.valueOf(digit).movePointRight(power < 3 ? power : power - 3);
                label(LEFT - 6, y + 4, "end", time.toPlainString() + (power < 3 ? " µs" : " ms"));
            }
        }
    }

    private static double nines(Curve.Point point) {
        return -Math.log10(Math.clamp(1 - point.percent() / 100, Math.pow(10, -MOST_NINES), 1));
    }

    private static double decade(Curve.Point point) {
        return Math.log10(Math.clamp(point.micros(), FINEST_MICROS, LONGEST_MICROS));
    }

    private double x(double nine) {
        return LEFT + WIDTH * nine / nines;
    }

    private double y(double decade) {
        return TOP + HEIGHT * (highest - decade) / (highest - lowest);
    }

    private void line(String colour, String dashes, double width, double... coordinates) {
        svg.append("<polyline fill=\"none\" stroke=\"%s\" stroke-dasharray=\"%s\" stroke-width=\"%s\" points=\"%s\"/>\n"
                .formatted(
                        colour,
                        dashes,
                        width,
                        Arrays.stream(coordinates).mapToObj(SvgPlot::number).collect(Collectors.joining(" "))));
    }

    private void label(double x, double y, String anchor, String text) {
        svg.append("<text x=\"%s\" y=\"%s\" text-anchor=\"%s\">%s</text>\n"
                .formatted(number(x), number(y), anchor, HtmlReport.escape(text)));
    }

    private static String number(double value) {
        return String.format(Locale.ROOT, "%.1f", value);
    }
}
