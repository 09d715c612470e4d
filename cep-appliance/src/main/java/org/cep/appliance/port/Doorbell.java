package org.cep.appliance.port;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicBoolean;

/** Where the receiving thread sleeps until its socket has a frame or another thread rings. */
final class Doorbell {
    private static final int EFD_NONBLOCK = 0x800;
    private static final short POLLIN = 0x1;
    private static final short POLLERR = 0x8;

    // Two struct pollfd: | descriptor (4) | events (2) | what happened (2) |
    private static final int SOCKET = 0;
    private static final int BELL = 8;
    private static final int EVENTS = 4;
    private static final int HAPPENED = 6;

    private final PacketSocket socket;
    private final int bell = (int) Libc.call("eventfd", 0, EFD_NONBLOCK | Libc.CLOEXEC);
    private final MemorySegment watched;
    private final MemorySegment one;
    private final MemorySegment rings;
    private final AtomicBoolean rung = new AtomicBoolean();

    Doorbell(PacketSocket socket) {
        this.socket = socket;
        Arena arena = Arena.ofAuto();
        one = arena.allocateFrom(JAVA_LONG, 1L);
        rings = arena.allocate(JAVA_LONG);
        watched = arena.allocate(16, 4);
        watched.set(JAVA_INT, SOCKET, socket.descriptor());
        watched.set(JAVA_SHORT, SOCKET + EVENTS, POLLIN);
        watched.set(JAVA_INT, BELL, bell);
        watched.set(JAVA_SHORT, BELL + EVENTS, POLLIN);
    }

    /** Returns whether the socket has a frame. A ring that comes with a frame is kept for the next wait. */
    boolean awaitFrame() {
        if (Libc.poll(watched, 2, Port.PATIENCE_MILLIS) <= 0) {
            return false;
        }
        short happened = watched.get(JAVA_SHORT, SOCKET + HAPPENED);
        if ((happened & POLLIN) != 0) {
            return true;
        }
        if ((happened & POLLERR) != 0) {
            socket.clearError();
        }
        Libc.read(bell, rings);
        return false;
    }

    boolean hasFrame() {
        return Libc.poll(watched, 1, 0) > 0 && (watched.get(JAVA_SHORT, SOCKET + HAPPENED) & POLLIN) != 0;
    }

    /** For a thread that spins instead: whether the bell has rung since it last asked. */
    boolean hasRung() {
        return rung.get() && rung.getAndSet(false);
    }

    void ring() {
        rung.set(true);
        Libc.write(bell, one);
    }

    void close() {
        Libc.close(bell);
    }
}
