package org.cep.appliance.port;

import org.cep.core.frame.FrameSink;

/**
 * One promiscuous network interface. One thread receives and one, maybe another, sends; any thread may wake, read
 * the counters or close. Frames sent from this host are never received, and VLAN tags are where the wire had them.
 */
public interface Port extends FrameSink, AutoCloseable {
    /** The longest that {@link #receive} waits. */
    int PATIENCE_MILLIS = 200;

    /**
     * Waits for the next frame and copies it to a buffer of {@code Frame.MAX_LENGTH} bytes.
     *
     * @return its length, or 0 after a wake or a quiet spell, or {@link #OVERSIZED}
     */
    int receive(byte[] frame);

    /** A frame arrived that was too long to capture whole. The buffer holds its Ethernet header. */
    int OVERSIZED = -1;

    /** What {@link #receive} is made of, for a thread that would look before it sleeps. */
    FrameSource frameSource();

    /** Never blocks for long: a full queue or a dead link loses the frame and returns false. */
    @Override
    boolean send(byte[] frame, int length);

    /** Makes the current or the next {@link #receive} return at once. */
    void wake();

    /** How many frames the kernel has discarded because we did not read them in time. */
    long kernelDrops();

    /** Returns promptly, even while another thread is receiving on a silent link. */
    @Override
    void close();
}
