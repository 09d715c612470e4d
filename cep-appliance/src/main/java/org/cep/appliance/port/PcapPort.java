package org.cep.appliance.port;

import org.cep.core.wire.Problem;
import org.pcap4j.core.NotOpenException;
import org.pcap4j.core.PcapHandle;
import org.pcap4j.core.PcapNativeException;
import org.pcap4j.core.PcapNetworkInterface.PromiscuousMode;

/**
 * The port through pcap4j and libpcap. The handle never blocks, and we wait on its descriptor instead: libpcap 1.10
 * goes back to sleep when its timeout passes, and a blocking handle would also wait for room to send.
 */
final class PcapPort extends SocketPort {
    /** About 6,400 frames at an MTU of 1,500 and 1,100 at 9,000. */
    private static final int BUFFER_BYTES = 10 << 20;

    private static final int REHEARSAL_BUFFER_BYTES = 512 << 10;

    private final PcapHandle handle;
    private final PcapCalls calls;

    private PcapPort(PcapHandle handle, PcapCalls calls, PacketSocket socket) {
        super(socket);
        this.handle = handle;
        this.calls = calls;
    }

    static PcapPort open(Link link, int mtu, boolean rehearsal) {
        String library = Libpcap.locate();
        PcapHandle handle = activate(link, mtu, rehearsal);
        try {
            handle.setBlockingMode(PcapHandle.BlockingMode.NONBLOCKING);
            PcapCalls calls = new PcapCalls(library, handle);
            PacketSocket socket = new PacketSocket(calls.descriptor());
            socket.prepareToForward();
            if (rehearsal) {
                socket.hearOnlyRehearsal();
                while (handle.getNextRawPacket() != null) {
                    // The host's own traffic, captured before the filter was there.
                }
            }
            return new PcapPort(handle, calls, socket);
        } catch (PcapNativeException | NotOpenException | Libc.Refusal e) {
            handle.close();
            throw new Problem("libpcap: " + e.getMessage(), e);
        }
    }

    private static PcapHandle activate(Link link, int mtu, boolean rehearsal) {
        try {
            return new PcapHandle.Builder(link.name())
                    .snaplen(longestFrame(mtu))
                    .bufferSize(rehearsal ? REHEARSAL_BUFFER_BYTES : BUFFER_BYTES)
                    .promiscuousMode(rehearsal ? PromiscuousMode.NONPROMISCUOUS : PromiscuousMode.PROMISCUOUS)
                    .immediateMode(true)
                    .direction(PcapHandle.PcapDirection.IN)
                    .build();
        } catch (PcapNativeException e) {
            throw new Problem("libpcap: " + e.getMessage(), e);
        }
    }

    @Override
    int next(byte[] frame) {
        return calls.next(frame);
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
