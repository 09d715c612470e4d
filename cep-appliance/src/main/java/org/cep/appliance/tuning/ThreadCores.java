package org.cep.appliance.tuning;

/** Where a data thread runs. Only that thread may call. */
@FunctionalInterface
public interface ThreadCores {
    /** Leaves the thread where it is allowed already. */
    ThreadCores UNCHANGED = _ -> {};

    void set(boolean loaded);

    /**
     * Keeps the calling thread to half 0 or 1 of its cores, apart from the thread that waits for the same frames. Under
     * load it gets them all, since it would otherwise have to share one with whatever else has work to do.
     */
    static ThreadCores onHalf(int half) {
        Affinity all = Affinity.current();
        Affinity own = all.half(half);
        own.apply();
        return loaded -> (loaded ? all : own).apply();
    }
}
