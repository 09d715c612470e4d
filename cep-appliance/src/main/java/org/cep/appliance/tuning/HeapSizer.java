package org.cep.appliance.tuning;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.LongConsumer;
import org.cep.core.crypto.FrameAlgorithm;

/**
 * Lets the heap grow with the work. The launcher's soft limit suits a few peers and symmetric keys; with a hundred
 * peers, or a signature on each frame, the collector would run without a break and hold up the threads that allocate.
 */
public final class HeapSizer {
    private static final String SOFT_LIMIT = "SoftMaxHeapSize";
    private static final int CEPS_PER_STEP = 20;
    private static final long BYTES_PER_STEP = 8 << 20;
    private static final long BYTES_FOR_SIGNATURES = 40 << 20;

    private final LongConsumer raiseBy;
    private long grantedBytes;

    public HeapSizer(LongConsumer raiseBy) {
        this.raiseBy = raiseBy;
    }

    /** Never takes back what it gave. */
    public void fit(int ceps, List<FrameAlgorithm> inUse) {
        boolean signs = inUse.stream().anyMatch(algorithm -> algorithm.signature() != null);
        long dueBytes = ceps / CEPS_PER_STEP * BYTES_PER_STEP + (signs ? BYTES_FOR_SIGNATURES : 0);
        if (dueBytes > grantedBytes) {
            raiseBy.accept(dueBytes - grantedBytes);
            grantedBytes = dueBytes;
        }
    }

    /** Leaves a fifth of the heap beyond the limit, for bursts. */
    public static void raiseSoftLimit(long bytes) {
        HotSpotDiagnosticMXBean jvm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        long present = Long.parseLong(jvm.getVMOption(SOFT_LIMIT).getValue());
        long wanted = Math.min(present + bytes, Runtime.getRuntime().maxMemory() / 5 * 4);
        jvm.setVMOption(SOFT_LIMIT, Long.toString(Math.max(present, wanted)));
    }
}
