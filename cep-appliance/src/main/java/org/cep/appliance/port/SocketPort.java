package org.cep.appliance.port;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.Optional;
import org.cep.core.envelope.TrafficClass;
import org.cep.core.frame.Frame;
import org.cep.core.frame.FrameSink;

/**
 * What the two kinds of socket share. Nothing here waits for a frame. Receiving, sending and the rest each have a lock,
 * which only {@link #close} contends for: nothing is unmapped or closed under a thread that still uses it.
 */
abstract sealed class SocketPort implements FrameSink, AutoCloseable permits AfPacketPort, PcapPort {
    /** Room beyond the MTU for the header, stacked VLAN tags, an HSR tag and a PRP trailer. */
    private static final int FRAMING = Frame.HEADER + 32;

    final PacketSocket socket;

    private final Object receiving = new Object();
    private final Object sending = new Object();
    private final Object control = new Object();
    private final MemorySegment priorityOption = Arena.ofAuto().allocate(JAVA_INT);
    private final MemorySegment answer = PacketSocket.newAnswer();
    private final Frame outgoing = new Frame();
    private int priority;
    private boolean closed;
    private long drops;

    SocketPort(PacketSocket socket) {
        this.socket = socket;
    }

    static int longestFrame(int mtu) {
        return Math.min(mtu, Frame.MAX_LENGTH - FRAMING) + FRAMING;
    }

    /** Does the work of {@link #take}. */
    abstract int next(byte[] frame);

    /** When the kernel received the frame that was taken last, by the wall clock. For the receiving thread. */
    abstract long receivedWallNanos();

    /** Why this socket must be replaced. */
    Optional<String> failure() {
        return Optional.empty();
    }

    /** How many frames have been lost that the kernel does not count. */
    abstract long ownDrops();

    abstract boolean peek();

    abstract boolean transmit(byte[] frame, int length);

    /** Closes the socket. */
    abstract void release();

    /** As {@link Port#receive}, once the socket is readable. */
    final int take(byte[] frame) {
        synchronized (receiving) {
            return closed ? 0 : next(frame);
        }
    }

    /** Whether a frame can be seen without asking the kernel. */
    final boolean showsFrame() {
        synchronized (receiving) {
            return !closed && peek();
        }
    }

    final void clearError() {
        synchronized (receiving) {
            if (!closed) {
                socket.clearError();
            }
        }
    }

    @Override
    public final boolean send(byte[] frame, int length) {
        Objects.checkFromIndexSize(0, length, frame.length);
        synchronized (sending) {
            if (closed || length < Frame.HEADER || length > Frame.MAX_LENGTH) {
                return false;
            }
            prioritise(frame, length);
            // After a flap the first attempt may only collect the error that the flap left on the socket.
            for (int attempt = 0; attempt < 2; attempt++) {
                if (transmit(frame, length)) {
                    return true;
                }
            }
            return false;
        }
    }

    /** The port's queues go by the socket's priority and never look at the frame. */
    private void prioritise(byte[] frame, int length) {
        int wanted = TrafficClass.of(outgoing.wrap(frame, length)).priority();
        if (priority != wanted) {
            priority = wanted;
            priorityOption.set(JAVA_INT, 0, wanted);
            socket.setPriority(priorityOption);
        }
    }

    final long kernelDrops() {
        synchronized (control) {
            if (!closed) {
                drops += socket.takeDrops(answer);
            }
            return drops + ownDrops();
        }
    }

    /** False once the interface has been away, even if it is back with the same index. */
    final boolean isBoundTo(int index) {
        synchronized (control) {
            return !closed && socket.boundIndex(answer) == index;
        }
    }

    @Override
    public final void close() {
        synchronized (control) {
            synchronized (receiving) {
                synchronized (sending) {
                    if (closed) {
                        return;
                    }
                    closed = true;
                }
            }
        }
        // Whoever takes a lock after this sees the flag, so the slow part holds up no other thread.
        release();
    }
}
