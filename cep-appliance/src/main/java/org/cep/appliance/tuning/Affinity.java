package org.cep.appliance.tuning;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.cep.host.linux.Libc;

/** The cores on which the calling thread may run. Changing them allocates nothing. */
final class Affinity implements CoreFollower.Cores {
    private static final int MAX_CORES = 1024;

    private final MemorySegment atFirst = Arena.ofAuto().allocate(JAVA_LONG, MAX_CORES / Long.SIZE);
    private final MemorySegment mask = Arena.ofAuto().allocate(JAVA_LONG, MAX_CORES / Long.SIZE);

    Affinity() {
        Libc.call("sched_getaffinity", 0, atFirst.byteSize(), atFirst);
    }

    /** Whether or not the thread could run there at first. Returns false if the core is absent, or outside its cpuset. */
    boolean pin(int core) {
        if (core < 0 || core >= MAX_CORES) {
            return false;
        }
        mask.fill((byte) 0).setAtIndex(JAVA_LONG, core / Long.SIZE, 1L << core);
        return Libc.setAffinity(mask);
    }

    @Override
    public boolean keepTo(int core) {
        return core < MAX_CORES && (atFirst.getAtIndex(JAVA_LONG, core / Long.SIZE) & 1L << core) != 0 && pin(core);
    }

    @Override
    public void avoid(int core) {
        long word = atFirst.getAtIndex(JAVA_LONG, core / Long.SIZE);
        mask.copyFrom(atFirst).setAtIndex(JAVA_LONG, core / Long.SIZE, word & ~(1L << core));
        Libc.setAffinity(mask);
    }

    @Override
    public void allowAll() {
        Libc.setAffinity(atFirst);
    }
}
