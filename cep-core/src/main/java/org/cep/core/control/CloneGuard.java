package org.cep.core.control;

import org.cep.core.wire.Problem;
import org.jspecify.annotations.Nullable;

/**
 * Tells a second process with one CEP's identity, as from a copied SD card, from that CEP's restart. The process that is being
 * heard keeps its place, or the two would turn each other out without end. A restart does not meet that: a process that dies
 * closes its connections, and a host that loses power is silent for longer than {@link #PLACE_KEPT_NANOS}.
 */
public final class CloneGuard {
    /** Starts the reason that a refused process is given. */
    public static final String REFUSAL = "another CEP already runs as ";

    private static final long PLACE_KEPT_NANOS = 2 * Timing.BEAT_NANOS;

    /** Longer than a refused clone waits between attempts. */
    private static final long REMEMBERED_NANOS = 15_000_000_000L;

    private @Nullable Long boot;
    private @Nullable Long previousBoot;
    private boolean connected;
    private long heardNanos;
    private @Nullable Long refusedBoot;
    private long firstRefusedNanos;
    private @Nullable Long clonedNanos;

    /** Whether a process that has just proved this CEP's identity is kept out. If so, {@link #refusal} is the answer. */
    public boolean refuses(long callerBoot, long nowNanos) {
        if (!connected || boot == null || boot == callerBoot || nowNanos - heardNanos > PLACE_KEPT_NANOS) {
            return false;
        }
        if (!hasRefused(callerBoot)) {
            refusedBoot = callerBoot;
            firstRefusedNanos = isCloned(nowNanos) ? firstRefusedNanos : nowNanos;
        }
        // One message may have been held back from a process that is dead. Both must go on for a while.
        if (heardNanos - firstRefusedNanos > Timing.ALARM_NANOS) {
            clonedNanos = nowNanos;
        }
        return true;
    }

    public static Problem refusal(String name) {
        return new Problem(REFUSAL + name);
    }

    public boolean hasRefused(long callerBoot) {
        return refusedBoot != null && refusedBoot == callerBoot;
    }

    /** Takes in a heartbeat. Clones that share an IP address break each other's connections, and are known by taking turns. */
    public void heard(long callerBoot, long nowNanos) {
        if (boot != null && boot != callerBoot) {
            if (previousBoot != null && previousBoot == callerBoot) {
                clonedNanos = nowNanos;
            }
            previousBoot = boot;
            refusedBoot = null;
        }
        boot = callerBoot;
        connected = true;
        heardNanos = nowNanos;
    }

    public void disconnected(long callerBoot) {
        connected &= boot != null && boot != callerBoot;
    }

    public boolean isCloned(long nowNanos) {
        return clonedNanos != null && nowNanos - clonedNanos < REMEMBERED_NANOS;
    }
}
