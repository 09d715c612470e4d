package org.cep.core.meter;

import java.util.Optional;
import org.cep.core.envelope.Drop;
import org.cep.core.frame.Frame;

/** A reading of one of the kernel path's meters, which count as a {@link Meter} does, under the same ids. */
public record KernelMeter(
        long id,
        Frame sample,
        long frames,
        long firstNanos,
        long lastNanos,
        long rhythmNanos,
        long lifetimeMillis,
        long source,
        boolean sealed,
        Optional<LastDrop> lastDrop) {
    /** The latest frame that was dropped. */
    public record LastDrop(Drop reason, long source, long nanos) {}
}
