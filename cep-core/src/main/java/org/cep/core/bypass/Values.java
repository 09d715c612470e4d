package org.cep.core.bypass;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.cep.core.frame.Frame;

/** A set of the numbers that a {@link FieldReader} can return. */
final class Values {
    static final Values NONE = new Values();

    // Ascending; the numbers are in the set from the first edge on, out of it from the second on, and so forth.
    private final long[] edges;

    private Values(long... edges) {
        this.edges = edges;
    }

    static Values between(long low, long high) {
        return new Values(low, high + 1);
    }

    /** How many of these ascending edges are at or below the value. */
    static int rank(long[] edges, long value) {
        int low = 0;
        int high = edges.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (edges[middle] <= value) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Every number at which one of the sets starts or stops, ascending. */
    static long[] edges(Collection<Values> sets) {
        return sets.stream()
                .flatMapToLong(set -> Arrays.stream(set.edges))
                .sorted()
                .distinct()
                .toArray();
    }

    boolean contains(long value) {
        return (rank(edges, value) & 1) == 1;
    }

    Values complement() {
        return new Values(
                edges.length > 0 && edges[0] == Frame.ABSENT
                        ? Arrays.copyOfRange(edges, 1, edges.length)
                        : LongStream.concat(LongStream.of(Frame.ABSENT), Arrays.stream(edges))
                                .toArray());
    }

    Values union(Values other) {
        long[] merged = new long[edges.length + other.edges.length];
        int count = 0;
        for (int mine = 0, theirs = 0; mine < edges.length || theirs < other.edges.length; ) {
            long edge = Math.min(edge(mine), other.edge(theirs));
            mine += edge(mine) == edge ? 1 : 0;
            theirs += other.edge(theirs) == edge ? 1 : 0;
            if (((mine | theirs) & 1) != (count & 1)) {
                merged[count++] = edge;
            }
        }
        return new Values(Arrays.copyOf(merged, count));
    }

    Values intersection(Values other) {
        return complement().union(other.complement()).complement();
    }

    boolean isEmpty() {
        return edges.length == 0;
    }

    /** From {@code low} to below {@code high}. */
    record Run(long low, long high) {}

    List<Run> runs() {
        return IntStream.range(0, Math.ceilDiv(edges.length, 2))
                .mapToObj(run -> new Run(edges[2 * run], edge(2 * run + 1)))
                .toList();
    }

    private long edge(int index) {
        return index < edges.length ? edges[index] : Long.MAX_VALUE;
    }
}
