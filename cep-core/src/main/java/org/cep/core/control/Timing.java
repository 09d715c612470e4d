package org.cep.core.control;

/** The control plane's intervals. Peers may assume those marked as protocol; the others are tuning. */
public final class Timing {
    private static final long MILLISECOND = 1_000_000;

    /** Protocol: how often the end that dialled sends a heartbeat. */
    public static final long BEAT_NANOS = 1_000 * MILLISECOND;

    /** Protocol: how long a receiver keeps a key that its publisher has finished with, for frames still on their way. */
    public static final long RETIRE_NANOS = 1_000 * MILLISECOND;

    /** Protocol: how long a key that a revoked CEP holds may go on encrypting, for a subscriber that lacks the next. */
    public static final long DISCARD_NANOS = 1_800 * MILLISECOND;

    /** Protocol: the same while further revocations keep replacing the next key. */
    public static final long LAST_DISCARD_NANOS = 3_000 * MILLISECOND;

    /** Protocol: the least time between two generations of a key, in which a subscriber follows its frames. */
    public static final long GENERATION_NANOS = 250 * MILLISECOND;

    /** How often the control plane must be given the time. */
    public static final long TICK_NANOS = 50 * MILLISECOND;

    public static final long SILENCE_NANOS = 5_000 * MILLISECOND;
    public static final long HELLO_NANOS = 3_000 * MILLISECOND;
    public static final long HANDSHAKE_NANOS = 10_000 * MILLISECOND;

    /** Long enough for a peer that can be reached to answer. */
    public static final long PROMPT_NANOS = 300 * MILLISECOND;

    /** How long a fault lasts before it is an alarm, so that starts and restarts raise none. */
    public static final long ALARM_NANOS = 3_000 * MILLISECOND;

    private Timing() {}
}
