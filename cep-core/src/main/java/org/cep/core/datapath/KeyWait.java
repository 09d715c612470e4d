package org.cep.core.datapath;

import java.util.ArrayList;
import java.util.List;
import org.cep.core.frame.Frame;
import org.cep.core.table.ForwardingTable;
import org.cep.core.wire.Bytes;

/** Unicast frames for peers that have not confirmed their first key. */
final class KeyWait {
    private static final int PER_DESTINATION = 32;
    private static final int CAPACITY = 256;
    private static final long DEADLINE_NANOS = 500_000_000;

    record Waiting(Bytes frame, long destination, long arrivalNanos) {
        boolean isOverdue(long nowNanos) {
            return nowNanos - arrivalNanos > DEADLINE_NANOS;
        }
    }

    private List<Waiting> frames = new ArrayList<>();
    private ForwardingTable triedWith = ForwardingTable.EMPTY;

    /** Returns false if there is no room. */
    boolean add(Frame frame, long arrivalNanos) {
        long same = frames.stream()
                .filter(waiting -> waiting.destination == frame.destination())
                .count();
        return same < PER_DESTINATION
                && frames.size() < CAPACITY
                && frames.add(new Waiting(Bytes.of(frame.copy()), frame.destination(), arrivalNanos));
    }

    /** Whether anything may have become of a frame since the last call. */
    @SuppressWarnings("ReferenceEquality") // a new table is a new object
    boolean isDue(ForwardingTable table, long nowNanos) {
        if (frames.isEmpty()) {
            return false;
        }
        boolean due = table != triedWith || frames.getFirst().isOverdue(nowNanos);
        triedWith = table;
        return due;
    }

    /** Oldest first. */
    List<Waiting> takeAll() {
        List<Waiting> taken = frames;
        frames = new ArrayList<>();
        return taken;
    }
}
