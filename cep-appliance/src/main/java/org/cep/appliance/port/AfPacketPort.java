package org.cep.appliance.port;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.TimeUnit;
import org.cep.core.frame.Frame;

/** The tuned port: a short frame costs one system call to send and none to receive while others wait. Nothing is allocated. */
final class AfPacketPort extends SocketPort {
    /** 24,576 short slots, or 7,488 for an MTU of 1,500; all of it resident. */
    private static final int RING_BYTES = 12 << 20;

    private static final int REHEARSAL_RING_BYTES = 8 << 16;
    private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(PATIENCE_MILLIS);

    private final ReceiveRing ring;
    private final boolean busyPoll;
    private final MemorySegment outgoing = Arena.ofAuto().allocate(Frame.MAX_LENGTH, 64);

    private AfPacketPort(PacketSocket socket, ReceiveRing ring, boolean busyPoll) {
        super(socket);
        this.ring = ring;
        this.busyPoll = busyPoll;
    }

    static AfPacketPort open(Link link, int mtu, boolean rehearsal, boolean busyPoll) {
        PacketSocket socket = new PacketSocket(Libc.socket(Libc.AF_PACKET, Libc.SOCK_RAW));
        ReceiveRing ring = null;
        try {
            socket.prepareToForward();
            ring = new ReceiveRing(socket, longestFrame(mtu), rehearsal ? REHEARSAL_RING_BYTES : RING_BYTES);
            if (rehearsal) {
                socket.hearOnlyRehearsal();
            } else {
                socket.bePromiscuous(link.index());
            }
            socket.bind(link.index());
            return new AfPacketPort(socket, ring, busyPoll);
        } catch (Libc.Refusal refusal) {
            if (ring != null) {
                ring.unmap();
            }
            Libc.close(socket.descriptor());
            throw refusal;
        }
    }

    @Override
    int next(byte[] frame) {
        int length = 0;
        while (length == 0 && (busyPoll ? spin() : sleep())) {
            length = ring.take(frame);
        }
        return length;
    }

    @Override
    long takeDrops() {
        return super.takeDrops() + ring.takeDrops();
    }

    @Override
    boolean peek() {
        return ring.hasFrame();
    }

    private boolean sleep() {
        // Another core may have filled a later slot before ours is complete.
        while (!ring.hasFrame()) {
            if (!doorbell.awaitFrame()) {
                return false;
            }
        }
        return true;
    }

    private boolean spin() {
        long start = System.nanoTime();
        while (!ring.hasFrame()) {
            if (doorbell.hasRung() || System.nanoTime() - start > PATIENCE_NANOS) {
                return false;
            }
            Thread.onSpinWait();
        }
        return true;
    }

    @Override
    boolean transmit(byte[] frame, int length) {
        MemorySegment.copy(frame, 0, outgoing, JAVA_BYTE, 0, length);
        return Libc.send(socket.descriptor(), outgoing, length);
    }

    @Override
    void release() {
        ring.unmap();
        Libc.close(socket.descriptor());
    }
}
