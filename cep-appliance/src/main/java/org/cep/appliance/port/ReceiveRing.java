package org.cep.appliance.port;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.wire.BigEndian;
import org.cep.host.linux.Libc;

/**
 * A TPACKET_V2 ring shared with the kernel. Version 2 hands over each frame as it arrives; version 3 holds frames back
 * until a block fills or a timer fires. Slots are short, since most frames are and the ring's depth is what outlasts a stall. A
 * longer frame keeps its place with a slot, and waits whole in the socket's queue.
 *
 * <pre>
 * 0        4        8          12      16        20            24         26                66
 * | status | length | captured | start | seconds | nanoseconds | VLAN TCI | VLAN TPID | ... | frame, less its outer tag
 * </pre>
 */
final class ReceiveRing {
    private static final int LENGTH = 4;
    private static final int CAPTURED = 8;
    private static final int START = 12;
    private static final int SECONDS = 16;
    private static final int NANOSECONDS = 20;
    private static final int TCI = 24;
    private static final int TPID = 26;
    private static final int HEADROOM = 66;

    private static final int TP_STATUS_KERNEL = 0;
    private static final int TP_STATUS_USER = 0x1;
    private static final int TP_STATUS_COPY = 0x2;
    private static final int TP_STATUS_VLAN_VALID = 0x10;
    private static final int TP_STATUS_VLAN_TPID_VALID = 0x40;
    private static final int PROT_READ_WRITE = 0x3;
    private static final int MAP_SHARED = 0x1;

    /** A whole number of pages, be they 4, 16 or 64 KiB. No slot straddles two blocks. */
    private static final int BLOCK_BYTES = 1 << 16;

    /** For frames of up to 318 bytes. */
    private static final int SHORT_SLOT_BYTES = 384;

    private static final int QUEUE_BYTES_PER_SLOT = 1024;
    private static final int MAX_BLOCKS = (12 << 20) / BLOCK_BYTES;
    private static final int RECEIVE_ATTEMPTS = 100;
    private static final int CACHE_LINE = 64;
    private static final VarHandle STATUS = JAVA_INT.varHandle();

    private final PacketSocket socket;
    private final int longestFrame;
    private final MemorySegment longFrame;
    private final AtomicLong unqueued = new AtomicLong();
    private final int slotBytes;
    private final MemorySegment memory;

    // Copies go through a buffer: with the launcher's trap limits, MemorySegment.copy of an array calls into the JVM.
    private final ByteBuffer memoryBytes;

    private final ByteBuffer longFrameBytes;
    private int slot;
    private long receivedWallNanos;

    ReceiveRing(PacketSocket socket, int longestFrame, int wantedSlots) {
        this.socket = socket;
        this.longestFrame = longestFrame;
        longFrame = Arena.ofAuto().allocate(longestFrame, CACHE_LINE);
        longFrameBytes = longFrame.asByteBuffer();
        // In a user namespace the queue may be refused its size.
        slotBytes = socket.queueLongFrames(wantedSlots * QUEUE_BYTES_PER_SLOT)
                ? SHORT_SLOT_BYTES
                : Math.ceilDiv(HEADROOM + longestFrame, CACHE_LINE) * CACHE_LINE;
        int perBlock = BLOCK_BYTES / slotBytes;
        int blocks = Math.min(Math.ceilDiv(wantedSlots, perBlock), MAX_BLOCKS);
        socket.requestRing(BLOCK_BYTES, blocks, slotBytes, blocks * perBlock);
        long bytes = (long) blocks * BLOCK_BYTES;
        long address = Libc.call("mmap", 0, bytes, PROT_READ_WRITE, MAP_SHARED, socket.descriptor(), 0);
        memory = MemorySegment.ofAddress(address).reinterpret(bytes);
        memoryBytes = memory.asByteBuffer();
    }

    boolean hasFrame() {
        return ((int) STATUS.getAcquire(memory, (long) slot) & TP_STATUS_USER) != 0;
    }

    /** Copies out the frame that {@link #hasFrame} saw. Returns its length, {@link Port#OVERSIZED}, or 0 if it is lost. */
    int take(byte[] frame) {
        int length = copy(frame);
        receivedWallNanos = Integer.toUnsignedLong(memory.get(JAVA_INT, slot + SECONDS)) * 1_000_000_000
                + memory.get(JAVA_INT, slot + NANOSECONDS);
        STATUS.setRelease(memory, (long) slot, TP_STATUS_KERNEL);
        int leftInBlock = BLOCK_BYTES - slot % BLOCK_BYTES;
        int next = slot + (leftInBlock >= 2 * slotBytes ? slotBytes : leftInBlock);
        slot = next == memory.byteSize() ? 0 : next;
        return length;
    }

    long receivedWallNanos() {
        return receivedWallNanos;
    }

    private int copy(byte[] frame) {
        int status = memory.get(JAVA_INT, slot);
        int length = memory.get(JAVA_INT, slot + LENGTH);
        int tag = (status & TP_STATUS_VLAN_VALID) != 0 ? Frame.VLAN_TAG : 0;
        int start = slot + Short.toUnsignedInt(memory.get(JAVA_SHORT, slot + START));
        boolean queued = (status & TP_STATUS_COPY) != 0;
        if (queued) {
            dequeue(Math.min(length, longestFrame));
        }
        if (length > longestFrame || length + tag > Frame.MAX_LENGTH) {
            memoryBytes.get(start, frame, 0, Frame.HEADER);
            return Port.OVERSIZED;
        }
        if (!queued && memory.get(JAVA_INT, slot + CAPTURED) < length) {
            unqueued.incrementAndGet();
            return 0;
        }
        (queued ? longFrameBytes : memoryBytes).get(queued ? 0 : start, frame, tag, length);
        if (tag != 0) {
            System.arraycopy(frame, tag, frame, 0, Frame.ADDRESSES);
            int type = (status & TP_STATUS_VLAN_TPID_VALID) != 0 ? memory.get(JAVA_SHORT, slot + TPID) : EtherType.VLAN;
            BigEndian.put16(frame, Frame.ADDRESSES, type);
            BigEndian.put16(frame, Frame.ADDRESSES + 2, memory.get(JAVA_SHORT, slot + TCI));
        }
        return length + tag;
    }

    private void dequeue(int length) {
        int received = -1;
        // An attempt may only collect the error that a flap left on the socket.
        for (int attempt = 0; received < 0 && attempt < RECEIVE_ATTEMPTS; attempt++) {
            received = Libc.receive(socket.descriptor(), longFrame);
        }
        if (received != length) {
            throw new IllegalStateException("the socket's queue is out of step with its ring");
        }
    }

    /** The long frames that have found the queue full, which the kernel does not count. */
    long unqueued() {
        return unqueued.get();
    }

    void unmap() {
        Libc.call("munmap", memory, memory.byteSize());
    }
}
