package org.cep.appliance.port;

/**
 * The receiving side of the ports that one thread serves. A port is due when it has a frame or has been woken, and
 * bit {@code i} of an answer stands for port {@code i}.
 */
public interface FrameSource {
    /** The ports that are due now. */
    int look();

    /** The ports that are due, waiting up to {@link Port#PATIENCE_MILLIS} for one. */
    int await();

    /** As {@link Port#receive}, for a port that was just found due. Never waits. */
    int take(int port, byte[] frame);

    /** When the kernel received the frame that was taken last from this port, by the wall clock. */
    long receivedWallNanos(int port);
}
