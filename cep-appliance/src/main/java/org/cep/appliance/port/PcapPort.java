package org.cep.appliance.port;

import com.sun.jna.Function;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import java.util.Objects;
import org.cep.core.frame.Frame;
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

    // struct pcap_pkthdr: | timestamp (16) | captured (4) | length (4) |
    private static final int CAPTURED = 16;
    private static final int LENGTH = 20;

    private final PcapHandle handle;
    private final Pointer pcap;
    private final PointerByReference header = new PointerByReference();
    private final PointerByReference data = new PointerByReference();

    /** JNA copies a whole array in and out again, however little of it is sent. */
    private final byte[] shortFrame = new byte[512];

    private PcapPort(PcapHandle handle, PacketSocket socket) {
        super(socket);
        this.handle = handle;
        pcap = PcapCalls.pointer(handle);
    }

    static PcapPort open(Link link, int mtu, boolean rehearsal) {
        String library = Libpcap.locate();
        PcapHandle handle = activate(link, mtu, rehearsal);
        try {
            handle.setBlockingMode(PcapHandle.BlockingMode.NONBLOCKING);
            PacketSocket socket = new PacketSocket(Function.getFunction(library, "pcap_get_selectable_fd")
                    .invokeInt(new Object[] {PcapCalls.pointer(handle)}));
            socket.prepareToForward();
            if (rehearsal) {
                socket.hearOnlyRehearsal();
                while (handle.getNextRawPacket() != null) {
                    // The host's own traffic, captured before the filter was there.
                }
            }
            return new PcapPort(handle, socket);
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
        // Asking libpcap first would cost a poll of its own whenever nothing is waiting.
        while (doorbell.awaitFrame()) {
            int found = PcapCalls.next(pcap, header, data);
            if (found > 0) {
                return copy(frame);
            }
            if (found < 0) {
                break;
            }
        }
        return 0;
    }

    @Override
    boolean peek() {
        return doorbell.hasFrame();
    }

    private int copy(byte[] frame) {
        Pointer sizes = header.getValue();
        int length = sizes.getInt(LENGTH);
        if (sizes.getInt(CAPTURED) < length) {
            data.getValue().read(0, frame, 0, Frame.HEADER);
            return OVERSIZED;
        }
        // JNA checks no bounds.
        Objects.checkFromIndexSize(0, length, frame.length);
        data.getValue().read(0, frame, 0, length);
        return length;
    }

    @Override
    boolean transmit(byte[] frame, int length) {
        if (length > shortFrame.length) {
            return PcapCalls.send(pcap, frame, length);
        }
        System.arraycopy(frame, 0, shortFrame, 0, length);
        return PcapCalls.send(pcap, shortFrame, length);
    }

    @Override
    void release() {
        handle.close();
    }
}
