package org.cep.core.datapath;

import org.cep.core.envelope.Verdict;
import org.cep.core.meter.FrameSamples;
import org.cep.core.meter.Meters;

/** One direction of traffic. One thread makes every call but those that read counts. */
public sealed interface Direction permits Outbound, Inbound {
    /**
     * Takes a frame to the other port, or drops it, and counts the verdict.
     *
     * @param arrivalNanos when it reached the port, which is no later than now
     */
    Verdict process(byte[] frame, int length, long arrivalNanos, long nowNanos);

    /** Attends to frames that were held. Must be called after each wake, and a few times a second when idle. */
    void idle(long nowNanos);

    /** Counts a frame of which the port could capture only the Ethernet header. */
    void oversized(byte[] header);

    VerdictCounts counts();

    /** The frames that passed only because of the stage, each under the reason for which enforcing would drop it. */
    VerdictCounts spared();

    Meters meters();

    FrameSamples samples();
}
