package org.cep.appliance.port;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.SplittableRandom;
import org.cep.host.linux.Libc;

/** The options of an AF_PACKET socket, be it ours or libpcap's. Whoever opened the descriptor closes it. */
record PacketSocket(int descriptor) {
    private static final int SOL_SOCKET = 1;
    private static final int SO_ERROR = 4;
    private static final int SO_SNDBUF = 7;
    private static final int SO_RCVBUF = 8;

    private static final int SO_PRIORITY = 12;
    private static final int SO_ATTACH_FILTER = 26;
    private static final int SO_SNDBUFFORCE = 32;
    private static final int SO_RCVBUFFORCE = 33;

    private static final int SO_MARK = 36;
    private static final int SO_ATTACH_BPF = 50;

    private static final int SOL_PACKET = 263;
    private static final int PACKET_ADD_MEMBERSHIP = 1;
    private static final int PACKET_RX_RING = 5;
    private static final int PACKET_STATISTICS = 6;
    private static final int PACKET_COPY_THRESH = 7;

    private static final int PACKET_VERSION = 10;
    private static final int PACKET_IGNORE_OUTGOING = 23;
    private static final short PACKET_MR_PROMISC = 1;
    private static final int TPACKET_V2 = 1;
    private static final short ETH_P_ALL = 3;
    private static final int SOCKADDR_LL_BYTES = 20;

    private static final int SEND_BUFFER_BYTES = 4 << 20;

    /** Tells this process's warm-up from that of another instance on the same host. */
    private static final int WARM_UP_MARK = new SplittableRandom(System.nanoTime()).nextInt() | 1;

    void prepareToForward() {
        setInts(SOL_PACKET, PACKET_IGNORE_OUTGOING, 1);
        resize(SO_SNDBUFFORCE, SO_SNDBUF, SEND_BUFFER_BYTES);
    }

    /** Has frames that outgrow a ring's slot queued on the socket too. Returns whether the queue has this size. */
    boolean queueLongFrames(int bytes) {
        setInts(SOL_PACKET, PACKET_COPY_THRESH, 1);
        resize(SO_RCVBUFFORCE, SO_RCVBUF, bytes);
        // The kernel doubles it, for its own bookkeeping.
        MemorySegment answer = newAnswer();
        return Libc.tryGet(descriptor, SOL_SOCKET, SO_RCVBUF, answer) && answer.getAtIndex(JAVA_INT, 1) / 2 >= bytes;
    }

    /** Only the initial user namespace may exceed net.core.wmem_max or rmem_max. */
    private void resize(int forcingOption, int option, int bytes) {
        try (Arena arena = Arena.ofConfined()) {
            if (!Libc.trySet(descriptor, SOL_SOCKET, forcingOption, arena.allocateFrom(JAVA_INT, bytes))) {
                setInts(SOL_SOCKET, option, bytes);
            }
        }
    }

    void requestRing(int blockBytes, int blocks, int slotBytes, int slots) {
        setInts(SOL_PACKET, PACKET_VERSION, TPACKET_V2);
        setInts(SOL_PACKET, PACKET_RX_RING, blockBytes, blocks, slotBytes, slots);
    }

    /** The kernel undoes this when the socket closes, however the process ends. */
    void bePromiscuous(int index) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment membership = arena.allocate(16, 4);
            membership.set(JAVA_INT, 0, index);
            membership.set(JAVA_SHORT, 4, PACKET_MR_PROMISC);
            set(SOL_PACKET, PACKET_ADD_MEMBERSHIP, membership);
        }
    }

    /** A socket made with protocol 0 receives nothing before this, so no other interface's frame slips in. */
    void bind(int index) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment address = arena.allocate(SOCKADDR_LL_BYTES, 4);
            address.set(JAVA_SHORT, 0, (short) Libc.AF_PACKET);
            address.set(JAVA_SHORT.withOrder(ByteOrder.BIG_ENDIAN), 2, ETH_P_ALL);
            address.set(JAVA_INT, 4, index);
            Libc.call("bind", descriptor, address, SOCKADDR_LL_BYTES);
        }
    }

    /** Room for the answers that are asked for many times a second, so that those make no garbage: a length, then a value. */
    static MemorySegment newAnswer() {
        return Arena.ofAuto().allocate(Integer.BYTES + SOCKADDR_LL_BYTES, Integer.BYTES);
    }

    /** The index of the interface, or -1 for good once that has left the namespace. */
    int boundIndex(MemorySegment answer) {
        return Libc.getAddress(descriptor, answer) ? answer.getAtIndex(JAVA_INT, 2) : -1;
    }

    void hear(Hearing hearing) {
        if (hearing instanceof Hearing.HandedOver(int filter)) {
            setInts(SOL_SOCKET, SO_ATTACH_BPF, filter);
            return;
        }
        int loadWord = 0x20;
        int loadHalf = 0x28;
        int jumpIfEqual = 0x15;
        int keepBytes = 0x06;
        int mark = -0x1000 + 20;
        int all = Integer.MAX_VALUE;
        // Classic BPF: the operation, how far to jump if unequal, the operand.
        int[][] program = hearing instanceof Hearing.WarmUp
                ? new int[][] {
                    {loadWord, 0, mark},
                    {jumpIfEqual, 5, WARM_UP_MARK},
                    {loadHalf, 0, 6},
                    {jumpIfEqual, 3, (int) (Ports.WARM_UP_SOURCE >>> 32)},
                    {loadWord, 0, 8},
                    {jumpIfEqual, 1, (int) Ports.WARM_UP_SOURCE},
                    {keepBytes, 0, all},
                    {keepBytes, 0, 0}
                }
                : new int[][] {
                    {loadWord, 0, mark},
                    {jumpIfEqual, 1, Ports.HANDED_OVER_MARK},
                    {keepBytes, 0, 0},
                    {keepBytes, 0, all}
                };
        if (hearing instanceof Hearing.WarmUp) {
            setInts(SOL_SOCKET, SO_MARK, WARM_UP_MARK);
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment code = arena.allocate(8L * program.length, 4);
            for (int i = 0; i < program.length; i++) {
                code.set(JAVA_SHORT, 8L * i, (short) program[i][0]);
                code.set(JAVA_BYTE, 8L * i + 3, (byte) program[i][1]);
                code.set(JAVA_INT, 8L * i + 4, program[i][2]);
            }
            MemorySegment filter = arena.allocate(16, 8);
            filter.set(JAVA_SHORT, 0, (short) program.length);
            filter.set(JAVA_LONG, 8, code.address());
            set(SOL_SOCKET, SO_ATTACH_FILTER, filter);
        }
    }

    void setPriority(MemorySegment priority) {
        Libc.trySet(descriptor, SOL_SOCKET, SO_PRIORITY, priority);
    }

    /** The frames dropped since the last call. */
    long takeDrops(MemorySegment answer) {
        return Libc.tryGet(descriptor, SOL_PACKET, PACKET_STATISTICS, answer)
                ? Integer.toUnsignedLong(answer.getAtIndex(JAVA_INT, 2))
                : 0;
    }

    /** An interface that goes down leaves an error on the socket, which ends every poll at once until it is read. */
    void clearError() {
        Libc.tryGet(descriptor, SOL_SOCKET, SO_ERROR, newAnswer());
    }

    private void setInts(int level, int option, int... values) {
        try (Arena arena = Arena.ofConfined()) {
            set(level, option, arena.allocateFrom(JAVA_INT, values));
        }
    }

    private void set(int level, int option, MemorySegment value) {
        Libc.call("setsockopt", descriptor, level, option, value, value.byteSize());
    }
}
