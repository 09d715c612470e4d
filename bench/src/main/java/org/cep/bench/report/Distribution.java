package org.cep.bench.report;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.DoubleStream;
import org.HdrHistogram.Histogram;

/** A set of times, recorded in nanoseconds and read in microseconds. With no times in it, every figure is NaN. */
public final class Distribution {
    private static final long LONGEST_NANOS = TimeUnit.MINUTES.toNanos(2);
    private static final int POINTS_PER_DECADE = 12;

    private final Histogram nanos = new Histogram(LONGEST_NANOS, 3);

    /** Allocates nothing. One thread records, and others read only once it has finished. */
    public void record(long timeNanos) {
        record(timeNanos, 1);
    }

    public void record(long timeNanos, long times) {
        nanos.recordValueWithCount(Math.clamp(timeNanos, 0, LONGEST_NANOS), times);
    }

    public void add(Distribution other) {
        nanos.add(other.nanos);
    }

    public long count() {
        return nanos.getTotalCount();
    }

    public double mean() {
        return micros(nanos.getMean());
    }

    public double deviation() {
        return micros(nanos.getStdDeviation());
    }

    public double min() {
        return micros((double) nanos.getMinValue());
    }

    public double median() {
        return percentile(50);
    }

    public double max() {
        return percentile(100);
    }

    public double percentile(double percent) {
        return micros((double) nanos.getValueAtPercentile(percent));
    }

    public long countWithin(Duration limit) {
        return nanos.getCountBetweenValues(0, limit.toNanos());
    }

    /** The percentiles as far as the count supports them, evenly spaced on a plot's axis and ending at the maximum. */
    public Curve curve(String name) {
        List<Curve.Point> points = new ArrayList<>();
        if (count() > 0) {
            for (int step = 0; step < POINTS_PER_DECADE * Math.log10((double) count()); step++) {
                double percent = 100 * (1 - Math.pow(10, -step / (double) POINTS_PER_DECADE));
                points.add(new Curve.Point(percent, percentile(percent)));
            }
            points.add(new Curve.Point(100 * (1 - 1.0 / count()), max()));
        }
        return new Curve(name, points);
    }

    /** The median of a few figures, leaving out those that are NaN. */
    public static double medianOf(DoubleStream figures) {
        double[] sorted = figures.filter(Double::isFinite).sorted().toArray();
        return sorted.length == 0 ? Double.NaN : (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    private double micros(double timeNanos) {
        return count() == 0 ? Double.NaN : timeNanos / 1000;
    }
}
