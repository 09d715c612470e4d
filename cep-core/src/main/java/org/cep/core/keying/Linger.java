package org.cep.core.keying;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A state that begins at once, but ends only when the peers that rely on it have had time to follow. */
final class Linger {
    private boolean on;
    private boolean wanted;
    private @Nullable Long agreedNanos;
    private long unwantedNanos;

    Linger(boolean on) {
        this.on = on;
        this.wanted = on;
    }

    void want(boolean state, long nowNanos) {
        unwantedNanos = wanted && !state ? nowNanos : unwantedNanos;
        wanted = state;
        on |= state;
        agreedNanos = null;
    }

    /** Ends the state a moment after the peers agree, for frames on their way. Returns whether it has just ended. */
    boolean advance(BooleanSupplier agreed, long nowNanos) {
        if (!isEnding()) {
            return false;
        }
        if (agreedNanos == null && agreed.getAsBoolean()) {
            agreedNanos = nowNanos;
        }
        on = agreedNanos == null || nowNanos - agreedNanos < Timing.RETIRE_NANOS;
        return !on;
    }

    /** Whether the state has outstayed its welcome by this long. */
    boolean hasLingered(long nanos, long nowNanos) {
        return isEnding() && nowNanos - unwantedNanos >= nanos;
    }

    boolean isOn() {
        return on;
    }

    boolean isEnding() {
        return on && !wanted;
    }
}
