package org.cep.appliance.tuning;

/**
 * Keeps a data thread on the core where its frames arrive, as long as that is always the same one. That core is awake and
 * has the frame in its cache, while another may be asleep, or inside a kernel thread that will not yield. A thread with much
 * to do leaves, since it would take turns there with the adapter's interrupts and keep the other direction's thread waiting.
 */
public final class CoreFollower {
    /** Stands for a core that is not known. */
    public static final int NO_CORE = -1;

    /** For so long at most, a thread that has no break holds on to the core. */
    private static final long LONGEST_RUN_NANOS = 250_000;

    /** A move takes as long as several frames, so it waits until things have stayed as they are for so long. */
    private static final long STEADY_NANOS = 2_000_000_000;

    interface Cores {
        /** Returns false if the thread may not run there. */
        boolean keepTo(int core);

        /** Moves off this core, if there is another. */
        void avoid(int core);

        void allowAll();
    }

    private final Cores cores;
    private final boolean follows;
    private int core = NO_CORE;
    private boolean kept;
    private long steadySinceNanos;
    private long awakeSinceNanos;

    /** For the calling thread. One that does not follow is left where Linux puts it. */
    public CoreFollower(boolean follows) {
        this(new Affinity(), follows);
    }

    CoreFollower(Cores cores, boolean follows) {
        this.cores = cores;
        this.follows = follows;
    }

    /** The thread had nothing to do until now. */
    public void rested(long nowNanos) {
        awakeSinceNanos = nowNanos;
    }

    /** After a frame, which came on this core and was taken at this time, has been sent on. */
    public void served(int arrivalCore, boolean highRate, long nowNanos) {
        boolean busy = highRate || nowNanos - awakeSinceNanos > LONGEST_RUN_NANOS;
        if (busy || arrivalCore != core) {
            release(arrivalCore == core);
            core = arrivalCore;
            steadySinceNanos = nowNanos;
        } else if (follows && !kept && core != NO_CORE && nowNanos - steadySinceNanos >= STEADY_NANOS) {
            kept = cores.keepTo(core);
            steadySinceNanos = nowNanos;
        }
    }

    /** Linux moves a running thread only from a core that it may no longer use. */
    private void release(boolean move) {
        if (kept) {
            if (move) {
                cores.avoid(core);
            }
            cores.allowAll();
            kept = false;
        }
    }
}
