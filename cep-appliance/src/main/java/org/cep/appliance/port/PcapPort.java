package org.cep.appliance.port;

import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.util.Optional;
import org.cep.core.wire.Problem;
import org.cep.host.linux.Libc;
import org.pcap4j.core.NotOpenException;
import org.pcap4j.core.PcapHandle;
import org.pcap4j.core.PcapNativeException;

/**
 * The port through pcap4j and libpcap. The handle never blocks, and we wait on its descriptor instead: libpcap 1.10
 * goes back to sleep when its timeout passes, and a blocking handle would also wait for room to send.
 */
final class PcapPort extends SocketPort {
    /** 100 ms of 16 SV streams at an MTU of 1,500, and about 1,400 frames at 9,000. */
    private static final int BUFFER_BYTES = 12 << 20;

    private static final int WARM_UP_BUFFER_BYTES = 512 << 10;

    /** More than the buffer holds. */
    private static final int MAX_EARLY_FRAMES = 10_000;

    private final PcapHandle handle;
    private final PcapCalls calls;

    private PcapPort(PcapHandle handle, PcapCalls calls, PacketSocket socket) {
        super(socket);
        this.handle = handle;
        this.calls = calls;
    }

    static PcapPort open(Link link, int mtu, Hearing hearing) {
        return open(SymbolLookup.libraryLookup(Libpcap.locate(), Arena.global()), link, mtu, hearing);
    }

    static PcapPort open(SymbolLookup libpcap, Link link, int mtu, Hearing hearing) {
        boolean warmUp = hearing instanceof Hearing.WarmUp;
        PcapCapture capture = PcapCapture.create(libpcap, link.name());
        PcapHandle handle = capture.activate(longestFrame(mtu), warmUp ? WARM_UP_BUFFER_BYTES : BUFFER_BYTES, !warmUp);
        try {
            handle.setBlockingMode(PcapHandle.BlockingMode.NONBLOCKING);
            PcapCalls calls = new PcapCalls(capture);
            PacketSocket socket = new PacketSocket(capture.descriptor());
            socket.prepareToForward();
            socket.hear(hearing);
            for (int i = 0;
                    !(hearing instanceof Hearing.Arrivals) && i < MAX_EARLY_FRAMES && handle.getNextRawPacket() != null;
                    i++) {
                // Captured before the filter was there, and none of ours.
            }
            return new PcapPort(handle, calls, socket);
        } catch (PcapNativeException | NotOpenException | Libc.Refusal e) {
            handle.close();
            throw new Problem("libpcap: " + e.getMessage(), e);
        }
    }

    @Override
    long receivedWallNanos() {
        return calls.receivedWallNanos();
    }

    @Override
    Optional<String> failure() {
        return calls.error();
    }

    @Override
    int next(byte[] frame) {
        return calls.next(frame);
    }

    /** A read is tried only when a frame is waiting, so one that fails has cost a frame. */
    @Override
    long ownDrops() {
        return failure().isPresent() ? 1 : 0;
    }

    /** The ring is libpcap's own. */
    @Override
    boolean peek() {
        return false;
    }

    @Override
    boolean transmit(byte[] frame, int length) {
        return calls.send(frame, length);
    }

    @Override
    void release() {
        handle.close();
    }
}
