package org.cep.appliance.port;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.cep.core.frame.Frame;

/** The tuned port: a short frame costs one system call to send and none to receive while others wait. Nothing is allocated. */
final class AfPacketPort extends SocketPort {
    /** 24,576 short slots, or 7,488 for an MTU of 1,500; all of it resident. */
    private static final int RING_BYTES = 12 << 20;

    private static final int REHEARSAL_RING_BYTES = 8 << 16;

    private final ReceiveRing ring;
    private final MemorySegment outgoing = Arena.ofAuto().allocate(Frame.MAX_LENGTH, 64);
    private final ByteBuffer outgoingBytes = outgoing.asByteBuffer();

    private AfPacketPort(PacketSocket socket, ReceiveRing ring) {
        super(socket);
        this.ring = ring;
    }

    static AfPacketPort open(Link link, int mtu, boolean rehearsal) {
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
            return new AfPacketPort(socket, ring);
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
        // The socket is readable too when another core has filled a later slot before ours is complete.
        while (length == 0 && ring.hasFrame()) {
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

    @Override
    boolean transmit(byte[] frame, int length) {
        outgoingBytes.put(0, frame, 0, length);
        return Libc.send(socket.descriptor(), outgoing, length);
    }

    @Override
    void release() {
        ring.unmap();
        Libc.close(socket.descriptor());
    }
}
