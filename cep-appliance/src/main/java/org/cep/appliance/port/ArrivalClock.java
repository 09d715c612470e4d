package org.cep.appliance.port;

import java.util.function.LongSupplier;
import org.cep.host.linux.KernelClock;

/**
 * Turns the wall-clock stamps that the kernel gives one port's frames into times on the raw clock. The wall clock may
 * have been stepped or slewed since a frame came, so of all the differences between the two clocks that were seen while
 * the frame may have waited, the one that makes it youngest is used.
 */
public final class ArrivalClock {
    /** An envelope's stamp is no finer, so a frame that seems younger is spared the reading of two more clocks. */
    private static final long FRESH_NANOS = 1_000_000;

    private final LongSupplier wall;
    private final LongSupplier raw;

    /** Wall clock minus raw clock, as last read. */
    private long offsetNanos;

    private long readNanos;

    /** The lowest offset since before the oldest waiting frame came. */
    private long lowestOffsetNanos;

    /** No waiting frame came before this. */
    private long earliestNanos;

    /** For one thread. Make it before the port opens: a frame that is already waiting counts as arriving now. */
    public ArrivalClock() {
        this(KernelClock.wall()::nanos, KernelClock.raw()::nanos);
    }

    ArrivalClock(LongSupplier wall, LongSupplier raw) {
        this.wall = wall;
        this.raw = raw;
        read();
        lowestOffsetNanos = offsetNanos;
        earliestNanos = readNanos;
    }

    /** For each frame, in their order. The answer is never later than {@code nowNanos}. */
    public long arrivalNanos(long receivedWallNanos, long nowNanos) {
        if (Math.abs(nowNanos - (receivedWallNanos - offsetNanos)) < FRESH_NANOS) {
            lowestOffsetNanos = offsetNanos;
            earliestNanos = nowNanos;
        } else {
            read();
            earliestNanos = Math.min(nowNanos, Math.max(earliestNanos, receivedWallNanos - lowestOffsetNanos));
        }
        return earliestNanos;
    }

    /** The port has been found empty since the last call. Call it a few times a second while it stays so. */
    public void foundEmpty() {
        lowestOffsetNanos = offsetNanos;
        earliestNanos = Math.max(earliestNanos, readNanos);
        read();
    }

    /** In this order, a pause between the two readings can only make frames seem younger. */
    private void read() {
        long wallNanos = wall.getAsLong();
        readNanos = raw.getAsLong();
        offsetNanos = wallNanos - readNanos;
        lowestOffsetNanos = Math.min(lowestOffsetNanos, offsetNanos);
    }
}
