package org.cep.bench.report;

import java.util.List;

/** One line of a latency plot. */
public record Curve(String name, List<Point> points) {
    /** So many per cent of the times were at most this long. */
    public record Point(double percent, double micros) {}
}
