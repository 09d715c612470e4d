package org.cep.core.envelope;

import org.cep.core.frame.Frame;
import org.cep.core.frame.QuickHash;
import org.cep.core.frame.StreamHeader;

/**
 * The last position delivered in each GOOSE or SV stream of one publisher, so that a withheld frame cannot be
 * released after its successors. A position is the rank of the publisher's run, then the counter.
 */
public final class StreamOrder {
    /** Streams beyond this many share one position, which is stricter. */
    static final int MAX_STREAMS = 1024;

    private static final int STREAM = 0;
    private static final int RANK = 1;
    private static final int COUNTER = 2;
    private static final int ROW = 3;
    private static final long SHARED = 2;

    // Open addressing; a stream of 0 marks a free row.
    private long[] rows = new long[8 * ROW];
    private int streams;
    private volatile boolean sharedWithKernel;

    /** Tells streams apart as a relay does: by destination, type, APPID and gocbRef or svID. Always odd. */
    public static long streamOf(Frame frame, StreamHeader header) {
        long hash = QuickHash.mix(
                QuickHash.mix(0, frame.destination()), (long) frame.etherType() << 32 | (header.appId() & 0x1FFFF));
        return QuickHash.of(hash, frame.bytes(), header.nameOffset(), header.nameOffset() + header.nameLength()) | 1;
    }

    /** Whether the kernel path has had a key of this publisher, and so keeps positions too. */
    public boolean isSharedWithKernel() {
        return sharedWithKernel;
    }

    void shareWithKernel() {
        sharedWithKernel = true;
    }

    /** Moves the stream to this position if that is forwards. Ranks start at 1. */
    boolean advance(long stream, long rank, long counter) {
        int row = find(rows, stream);
        if (rows[row + STREAM] == 0) {
            row = add(streams < MAX_STREAMS ? stream : SHARED);
        }
        if (!precedes(row, rank, counter)) {
            return false;
        }
        rows[row + RANK] = rank;
        rows[row + COUNTER] = counter;
        return true;
    }

    /** Whether the stream has not yet reached this position. */
    boolean isBefore(long stream, long rank, long counter) {
        return precedes(find(rows, stream), rank, counter);
    }

    private boolean precedes(int row, long rank, long counter) {
        return rank > rows[row + RANK] || (rank == rows[row + RANK] && counter > rows[row + COUNTER]);
    }

    private int add(long stream) {
        if (streams < MAX_STREAMS && ++streams * 2 * ROW > rows.length) {
            long[] larger = new long[rows.length * 2];
            for (int row = 0; row < rows.length; row += ROW) {
                if (rows[row + STREAM] != 0) {
                    System.arraycopy(rows, row, larger, find(larger, rows[row + STREAM]), ROW);
                }
            }
            rows = larger;
        }
        int row = find(rows, stream);
        rows[row + STREAM] = stream;
        return row;
    }

    private static int find(long[] table, long stream) {
        int mask = table.length / ROW - 1;
        int slot = (int) (stream >>> 40) & mask;
        while (table[slot * ROW + STREAM] != stream && table[slot * ROW + STREAM] != 0) {
            slot = (slot + 1) & mask;
        }
        return slot * ROW;
    }
}
