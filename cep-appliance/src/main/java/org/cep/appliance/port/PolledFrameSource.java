package org.cep.appliance.port;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;
import org.cep.host.linux.Libc;

/**
 * Looks at the ports' rings where it can, and otherwise asks {@code poll}. It holds no lock meanwhile: a port gives
 * its wake signal whenever its socket changes, so no one sleeps on a stale descriptor.
 *
 * <pre>
 * two struct pollfd a port:  | socket (4) | events (2) | what happened (2) | wake (4) | events (2) | what happened (2) |
 * </pre>
 */
final class PolledFrameSource implements FrameSource {
    private static final int ROW = 16;
    private static final int WAKE = 8;
    private static final int EVENTS = 4;
    private static final int HAPPENED = 6;
    private static final short POLLIN = 0x1;
    private static final short POLLERR = 0x8;
    private static final int NO_SOCKET = -1;

    private final ReopenablePort[] ports;
    private final WakeSignal[] wakeSignals;
    private final long[] receivedWallNanos;
    private final MemorySegment watched;
    private int withFrames;

    PolledFrameSource(List<ReopenablePort> served, List<WakeSignal> signals) {
        ports = served.toArray(ReopenablePort[]::new);
        wakeSignals = signals.toArray(WakeSignal[]::new);
        receivedWallNanos = new long[ports.length];
        watched = Arena.ofAuto().allocate((long) ROW * ports.length, ROW);
        for (int i = 0; i < ports.length; i++) {
            long row = (long) ROW * i;
            watched.set(JAVA_SHORT, row + EVENTS, POLLIN);
            watched.set(JAVA_INT, row + WAKE, wakeSignals[i].descriptor());
            watched.set(JAVA_SHORT, row + WAKE + EVENTS, POLLIN);
        }
    }

    @Override
    public int look() {
        int due = rung();
        withFrames = 0;
        boolean hidden = false;
        for (int i = 0; i < ports.length; i++) {
            SocketPort socket = ports[i].socket();
            hidden |= socket instanceof PcapPort;
            withFrames |= socket != null && socket.showsFrame() ? 1 << i : 0;
        }
        return due | withFrames | (hidden ? poll(0) : 0);
    }

    @Override
    public int await() {
        int due = rung();
        withFrames = 0;
        return due | poll(due == 0 ? Port.PATIENCE_MILLIS : 0);
    }

    /** A wake that comes with a frame is kept until the port has none. */
    @Override
    public int take(int port, byte[] frame) {
        if ((withFrames & 1 << port) == 0) {
            wakeSignals[port].answer();
            return 0;
        }
        SocketPort socket = ports[port].socket();
        if (socket == null) {
            return 0;
        }
        int length = socket.take(frame);
        receivedWallNanos[port] = socket.receivedWallNanos();
        return length;
    }

    @Override
    public long receivedWallNanos(int port) {
        return receivedWallNanos[port];
    }

    @Override
    public FrameSource another() {
        return new PolledFrameSource(
                List.of(ports),
                Stream.of(ports).map(ReopenablePort::addWakeSignal).toList());
    }

    private int rung() {
        int due = 0;
        for (int i = 0; i < ports.length; i++) {
            due |= wakeSignals[i].hasRung() ? 1 << i : 0;
        }
        return due;
    }

    private int poll(int timeoutMillis) {
        for (int i = 0; i < ports.length; i++) {
            SocketPort socket = ports[i].socket();
            watched.set(JAVA_INT, (long) ROW * i, socket == null ? NO_SOCKET : socket.socket.descriptor());
        }
        if (Libc.poll(watched, 2 * ports.length, timeoutMillis) <= 0) {
            return 0;
        }
        int due = 0;
        for (int i = 0; i < ports.length; i++) {
            long row = (long) ROW * i;
            short happened = watched.get(JAVA_SHORT, row + HAPPENED);
            SocketPort socket = ports[i].socket();
            if ((happened & POLLIN) != 0) {
                withFrames |= 1 << i;
            } else if ((happened & POLLERR) != 0 && socket != null) {
                socket.clearError();
            }
            due |= (happened | watched.get(JAVA_SHORT, row + WAKE + HAPPENED)) != 0 ? 1 << i : 0;
        }
        return due;
    }
}
