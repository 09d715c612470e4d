package org.cep.core.envelope;

import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;

/**
 * The queue in which a frame waits to leave a port. A frame has the same class sealed as plain, so no envelope, piece
 * or twin overtakes another of its stream.
 */
public enum TrafficClass {
    /** GOOSE and SV, behind any tags or none. */
    STREAM(0x00CE_0006),
    /** Any other frame to a group address, such as PTP and RSTP, or whose outer tag has priority 4 or more. */
    PREFERRED(0x00CE_0004),
    BULK(0x00CE_0002);

    private static final int LOWEST_PREFERRED_TAG = 4 << 13;

    private final int priority;

    TrafficClass(int priority) {
        this.priority = priority;
    }

    public static TrafficClass of(Frame frame) {
        if (frame.isStream() || Envelope.wrapsStream(frame)) {
            return STREAM;
        }
        return MacAddress.isGroup(frame.destination()) || frame.tagControl() >= LOWEST_PREFERRED_TAG ? PREFERRED : BULK;
    }

    /**
     * What the kernel must find in {@code skb->priority}: the id of a class of the port's queues. The last four bits
     * put the three in the same order under pfifo_fast, which reads only those.
     */
    public int priority() {
        return priority;
    }
}
