package org.cep.appliance.tuning;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.cep.host.linux.Libc;

/** A set of cores to which a thread can be kept. */
final class Affinity {
    private static final int MAX_CORES = 1024;

    private final MemorySegment mask = Arena.ofAuto().allocate(JAVA_LONG, MAX_CORES / Long.SIZE);

    private Affinity() {}

    /** Leaves out the cores that no host has. */
    static Affinity of(IntStream cores) {
        Affinity affinity = new Affinity();
        cores.filter(core -> core >= 0 && core < MAX_CORES)
                .forEach(core ->
                        affinity.mask.setAtIndex(JAVA_LONG, core / Long.SIZE, affinity.word(core) | 1L << core));
        return affinity;
    }

    /** The cores on which the calling thread may run. */
    static Affinity current() {
        Affinity affinity = new Affinity();
        Libc.call("sched_getaffinity", 0, affinity.mask.byteSize(), affinity.mask);
        return affinity;
    }

    /** Every other one of these cores, from the first if {@code half} is 0 and from the second if it is 1. */
    Affinity half(int half) {
        int[] cores = cores().toArray();
        return of(IntStream.range(0, cores.length).filter(i -> i % 2 == half).map(i -> cores[i]));
    }

    /** Keeps the calling thread to these cores, and allocates nothing. Returns false if it may run on none of them. */
    boolean apply() {
        return Libc.setAffinity(mask);
    }

    IntStream cores() {
        return IntStream.range(0, MAX_CORES).filter(core -> (word(core) & 1L << core) != 0);
    }

    private long word(int core) {
        return mask.getAtIndex(JAVA_LONG, core / Long.SIZE);
    }
}
