package org.cep.appliance.port;

/**
 * The receiving side of the ports that a thread serves. A port is due when it has a frame or has been woken, and
 * bit {@code i} of an answer stands for port {@code i}.
 */
public interface FrameSource {
    /** The ports that are due now. */
    int look();

    /** The ports that are due, waiting up to {@link Port#PATIENCE_MILLIS} for one. It never holds up another thread. */
    int await();

    /** As {@link Port#receive}, for a port that was just found due. Never waits, even if another thread took the frame. */
    int take(int port, byte[] frame);

    /** When the kernel received the frame that was taken last from this port, by the wall clock. */
    long receivedWallNanos(int port);

    /** The same ports, for a second thread. Both may wait at once, and each hears every wake, but they take turns at the rest. */
    FrameSource another();
}
