package org.cep.appliance.port;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.cep.core.frame.Frame;
import org.cep.host.linux.Libc;

/** The tuned port: a frame costs one system call to send and none to receive while others wait. Nothing is allocated. */
final class AfPacketPort extends SocketPort {
    /** 150 ms of 16 SV streams, in 4.3 MiB. In a much longer queue, overload would make every frame stale. */
    private static final int SLOTS = 16 * 720;

    private static final int WARM_UP_SLOTS = 300;

    private final ReceiveRing ring;
    private final MemorySegment outgoing = Arena.ofAuto().allocate(Frame.MAX_LENGTH, 64);
    private final ByteBuffer outgoingBytes = outgoing.asByteBuffer();

    private AfPacketPort(PacketSocket socket, ReceiveRing ring) {
        super(socket);
        this.ring = ring;
    }

    static AfPacketPort open(Link link, int mtu, Hearing hearing) {
        boolean warmUp = hearing instanceof Hearing.WarmUp;
        PacketSocket socket = new PacketSocket(Libc.socket(Libc.AF_PACKET, Libc.SOCK_RAW));
        ReceiveRing ring = null;
        try {
            socket.prepareToForward();
            ring = new ReceiveRing(socket, longestFrame(mtu), warmUp ? WARM_UP_SLOTS : SLOTS);
            socket.hear(hearing);
            if (!warmUp) {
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
        // The socket is readable too when another core has filled a later slot before ours is complete.
        return ring.hasFrame() ? ring.take(frame) : 0;
    }

    @Override
    long receivedWallNanos() {
        return ring.receivedWallNanos();
    }

    @Override
    long ownDrops() {
        return ring.unqueued();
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
