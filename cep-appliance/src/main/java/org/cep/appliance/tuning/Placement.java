package org.cep.appliance.tuning;

/** Where a data thread runs. Only that thread may call. */
@FunctionalInterface
public interface Placement {
    /** Leaves the thread where it is allowed already. */
    Placement UNCHANGED = _ -> {};

    void set(boolean highRate);

    /**
     * Keeps the calling thread to half 0 or 1 of its cores, apart from the thread that waits for the same frames. At a
     * high frame rate it gets them all, since it would otherwise have to share one with whatever else has work to do.
     */
    static Placement onHalf(int half) {
        Affinity all = Affinity.current();
        Affinity own = all.half(half);
        own.apply();
        return highRate -> (highRate ? all : own).apply();
    }
}
