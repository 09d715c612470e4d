package org.cep.core.pipeline;

import org.cep.core.envelope.Verdict;

/** One direction of traffic. One thread makes every call but those for the tallies. */
public sealed interface Direction permits Outbound, Inbound {
    /** Takes a frame to the other port, or drops it, and counts the verdict. */
    Verdict process(byte[] frame, int length, long nowNanos);

    /** Attends to frames that were held. Must be called after each wake, and a few times a second when idle. */
    void idle(long nowNanos);

    /** Counts a frame of which the port could capture only the Ethernet header. */
    void oversized(byte[] header);

    VerdictCounts counts();

    /** The frames that passed only because of the stage, each under the reason for which enforcing would drop it. */
    VerdictCounts spared();
}
