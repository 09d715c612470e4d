package org.cep.core.keying;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.cep.core.frame.Frame;
import org.cep.core.wire.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Unicast frames for one peer that has not confirmed a key yet. The data thread adds and later seals them; the control
 * side takes those that can travel with the grant.
 */
public final class Waiting {
    static final int CAPACITY = 32;
    static final long DEADLINE_NANOS = 500_000_000;

    private record Held(Bytes frame, long sinceNanos) {}

    private final Queue<Held> frames = new ConcurrentLinkedQueue<>();

    /** Returns false if the queue is full. */
    public boolean add(Frame frame, long nowNanos) {
        return frames.size() < CAPACITY && frames.add(new Held(Bytes.of(frame.copy()), nowNanos));
    }

    public boolean isEmpty() {
        return frames.isEmpty();
    }

    /** Removes the oldest frame if it has waited too long. */
    public @Nullable Bytes pollOverdue(long nowNanos) {
        Held oldest = frames.peek();
        return oldest != null && nowNanos - oldest.sinceNanos > DEADLINE_NANOS && frames.remove(oldest)
                ? oldest.frame
                : null;
    }

    /** Removes the frames, oldest first. */
    public List<Bytes> drain() {
        List<Bytes> taken = new ArrayList<>();
        for (Held held; taken.size() < CAPACITY && (held = frames.poll()) != null; ) {
            taken.add(held.frame);
        }
        return taken;
    }
}
