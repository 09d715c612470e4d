package org.cep.appliance.port;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.cep.core.frame.Frame;
import org.cep.host.linux.Libc;
import org.jspecify.annotations.Nullable;

/**
 * The per-frame calls into libpcap. They do not go through pcap4j's public methods, which allocate native memory for
 * every frame and cross JNA twice: with those, a fifth of the frames of four SV streams were late, and some were lost.
 */
final class PcapCalls {
    // struct pcap_pkthdr: | seconds (8) | microseconds (8) | captured (4) | length (4) |
    private static final int MICROSECONDS = 8;
    private static final int CAPTURED = 16;
    private static final int LENGTH = 20;

    private static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private final PcapCapture capture;
    private final long pcap;
    private final MemorySegment next;
    private final MemorySegment send;
    private final MemorySegment memcpy;

    /** Where libpcap says that a frame's header and its bytes are. */
    private final MemorySegment pointers = Arena.ofAuto().allocate(JAVA_LONG, 2);

    private final MemorySegment incoming = Arena.ofAuto().allocate(Frame.MAX_LENGTH, 64);
    private final MemorySegment outgoing = Arena.ofAuto().allocate(Frame.MAX_LENGTH, 64);
    private final ByteBuffer incomingBytes = incoming.asByteBuffer();
    private final ByteBuffer outgoingBytes = outgoing.asByteBuffer();
    private long receivedWallNanos;
    private volatile @Nullable String error;

    PcapCalls(PcapCapture capture) {
        this.capture = capture;
        pcap = capture.address();
        SymbolLookup functions = capture.functions();
        next = functions.findOrThrow("pcap_next_ex");
        send = functions.findOrThrow("pcap_sendpacket");
        memcpy = functions.findOrThrow("memcpy");
    }

    /** As {@link Port#receive}, without waiting. */
    int next(byte[] frame) {
        long at = pointers.address();
        int result = (int) Libc.unchecked(next, pointers, pcap, at, at + Long.BYTES, 0, 0);
        if (result <= 0) {
            if (result < 0 && error == null) {
                error = capture.describe(result);
            }
            return 0;
        }
        long header = pointers.getAtIndex(JAVA_LONG, 0);
        receivedWallNanos =
                MEMORY.get(JAVA_LONG, header) * 1_000_000_000 + MEMORY.get(JAVA_LONG, header + MICROSECONDS) * 1000;
        int length = MEMORY.get(JAVA_INT, header + LENGTH);
        boolean whole = MEMORY.get(JAVA_INT, header + CAPTURED) >= length && length <= Frame.MAX_LENGTH;
        int wanted = whole ? length : Frame.HEADER;
        Libc.unchecked(memcpy, incoming, incoming.address(), pointers.getAtIndex(JAVA_LONG, 1), wanted, 0, 0);
        incomingBytes.get(0, frame, 0, wanted);
        return whole ? length : Port.OVERSIZED;
    }

    long receivedWallNanos() {
        return receivedWallNanos;
    }

    /** The first error that {@link #next} met. */
    Optional<String> error() {
        return Optional.ofNullable(error);
    }

    boolean send(byte[] frame, int length) {
        outgoingBytes.put(0, frame, 0, length);
        return (int) Libc.unchecked(send, outgoing, pcap, outgoing.address(), length, 0, 0) == 0;
    }
}
