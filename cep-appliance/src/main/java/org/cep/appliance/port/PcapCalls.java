package org.cep.appliance.port;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import com.sun.jna.Pointer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandles;
import java.nio.ByteBuffer;
import org.cep.core.frame.Frame;
import org.pcap4j.core.PcapHandle;

/**
 * The per-frame calls into libpcap, on the handle that pcap4j opened. Its own readers allocate native memory for every
 * frame, which leaves the collector references to process in its pauses, and JNA's two calls cost more than sealing.
 * The handle's field has the name that it has in pcap4j 1.8.2.
 */
final class PcapCalls {
    // struct pcap_pkthdr: | timestamp (16) | captured (4) | length (4) |
    private static final int CAPTURED = 16;
    private static final int LENGTH = 20;

    private static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private final long pcap;
    private final MemorySegment next;
    private final MemorySegment send;
    private final MemorySegment descriptor;
    private final MemorySegment memcpy;

    /** Where libpcap says that a frame's header and its bytes are. */
    private final MemorySegment pointers = Arena.ofAuto().allocate(JAVA_LONG, 2);

    private final MemorySegment incoming = Arena.ofAuto().allocate(Frame.MAX_LENGTH, 64);
    private final MemorySegment outgoing = Arena.ofAuto().allocate(Frame.MAX_LENGTH, 64);
    private final ByteBuffer incomingBytes = incoming.asByteBuffer();
    private final ByteBuffer outgoingBytes = outgoing.asByteBuffer();

    /** The library is the one that pcap4j was told to load. */
    PcapCalls(String library, PcapHandle handle) {
        SymbolLookup functions = SymbolLookup.libraryLookup(library, Arena.global());
        next = functions.findOrThrow("pcap_next_ex");
        send = functions.findOrThrow("pcap_sendpacket");
        descriptor = functions.findOrThrow("pcap_get_selectable_fd");
        memcpy = functions.findOrThrow("memcpy");
        try {
            pcap = Pointer.nativeValue((Pointer) MethodHandles.privateLookupIn(PcapHandle.class, MethodHandles.lookup())
                    .findVarHandle(PcapHandle.class, "handle", Pointer.class)
                    .get(handle));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("pcap4j is not version 1.8.2", e);
        }
    }

    int descriptor() {
        return (int) Libc.unchecked(descriptor, MemorySegment.NULL, pcap, 0, 0, 0, 0);
    }

    /** As {@link Port#receive}, without waiting. */
    int next(byte[] frame) {
        long at = pointers.address();
        if ((int) Libc.unchecked(next, pointers, pcap, at, at + Long.BYTES, 0, 0) <= 0) {
            return 0;
        }
        long header = pointers.getAtIndex(JAVA_LONG, 0);
        int length = MEMORY.get(JAVA_INT, header + LENGTH);
        boolean whole = MEMORY.get(JAVA_INT, header + CAPTURED) >= length && length <= Frame.MAX_LENGTH;
        int wanted = whole ? length : Frame.HEADER;
        Libc.unchecked(memcpy, incoming, incoming.address(), pointers.getAtIndex(JAVA_LONG, 1), wanted, 0, 0);
        incomingBytes.get(0, frame, 0, wanted);
        return whole ? length : Port.OVERSIZED;
    }

    boolean send(byte[] frame, int length) {
        outgoingBytes.put(0, frame, 0, length);
        return (int) Libc.unchecked(send, outgoing, pcap, outgoing.address(), length, 0, 0) == 0;
    }
}
