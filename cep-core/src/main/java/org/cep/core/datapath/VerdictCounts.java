package org.cep.core.datapath;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicLongArray;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Passed;
import org.cep.core.envelope.Verdict;
import org.cep.core.frame.MacAddress;

/** What became of one direction's frames. Its data thread writes, and any thread may read. */
public final class VerdictCounts {
    private static final int DROPS = Drop.values().length;

    private final AtomicLongArray counts = new AtomicLongArray(DROPS + Passed.values().length);
    private final AtomicLongArray fromKernel = new AtomicLongArray(counts.length());
    private final AtomicLongArray lastSources = new AtomicLongArray(DROPS);

    public long count(Verdict verdict) {
        return counts.get(index(verdict)) + fromKernel.get(index(verdict));
    }

    /** Adds frames that took the kernel path. Any thread may call. */
    public void addFromKernel(Verdict verdict, long frames, long lastSource) {
        fromKernel.addAndGet(index(verdict), frames);
        if (verdict instanceof Drop) {
            lastSources.set(index(verdict), lastSource);
        }
    }

    /** How many frames were sent on. */
    public long passed() {
        return count(Passed.SEALED)
                + count(Passed.TWINNED)
                + count(Passed.OPENED)
                + count(Passed.BYPASSED)
                + count(Passed.PLAIN);
    }

    public long dropped() {
        long total = 0;
        for (int i = 0; i < DROPS; i++) {
            total += counts.get(i) + fromKernel.get(i);
        }
        return total;
    }

    /** The source address of the last frame dropped for this reason, if it had one. */
    public Optional<MacAddress> lastSource(Drop reason) {
        long source = lastSources.get(index(reason));
        return source == 0 ? Optional.empty() : Optional.of(new MacAddress(source));
    }

    Verdict record(Verdict verdict, long source) {
        int index = index(verdict);
        counts.setRelease(index, counts.getPlain(index) + 1);
        if (index < DROPS) {
            lastSources.setRelease(index, source);
        }
        return verdict;
    }

    @SuppressWarnings("EnumOrdinal") // indexes only these private arrays
    private static int index(Verdict verdict) {
        return verdict instanceof Drop drop ? drop.ordinal() : DROPS + ((Passed) verdict).ordinal();
    }
}
