package org.cep.appliance.port;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.cep.host.linux.Libc;

/** Gets the attention of a port's receiving thread, whether that sleeps on the descriptor or spins on the flag. */
final class WakeSignal {
    private static final int EFD_NONBLOCK = 0x800;

    private final int descriptor = (int) Libc.call("eventfd", 0, EFD_NONBLOCK | Libc.CLOEXEC);
    private final MemorySegment one = Arena.ofAuto().allocateFrom(JAVA_LONG, 1L);
    private final MemorySegment rings = Arena.ofAuto().allocate(JAVA_LONG);

    // A lock each, or the thread that is woken would at once wait for the one that woke it.
    private final Object ringing = new Object();
    private final Object answering = new Object();
    private volatile boolean rung;
    private volatile boolean closed;

    int descriptor() {
        return descriptor;
    }

    /** True for good once it is closed. */
    boolean hasRung() {
        return rung || closed;
    }

    void ring() {
        synchronized (ringing) {
            if (!closed) {
                rung = true;
                Libc.write(descriptor, one);
            }
        }
    }

    void answer() {
        synchronized (answering) {
            if (!closed) {
                rung = false;
                Libc.read(descriptor, rings);
            }
        }
    }

    void close() {
        synchronized (ringing) {
            synchronized (answering) {
                if (!closed) {
                    closed = true;
                    Libc.write(descriptor, one);
                    Libc.close(descriptor);
                }
            }
        }
    }
}
