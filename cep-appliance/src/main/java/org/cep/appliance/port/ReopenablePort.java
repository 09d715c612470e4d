package org.cep.appliance.port;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** A port that outlives the sockets behind it. While it has none, it is a silent link that loses what is sent. */
final class ReopenablePort implements Port {

    private final List<WakeSignal> wakeSignals = new CopyOnWriteArrayList<>();
    private final WakeSignal firstSignal = addWakeSignal();

    private final FrameSource alone = new PolledFrameSource(List.of(this), List.of(firstSignal));
    private volatile @Nullable SocketPort current;
    private long earlierDrops;
    private boolean closed;

    /** For one thread to receive from this port and another. */
    FrameSource with(ReopenablePort second) {
        return new PolledFrameSource(List.of(this, second), List.of(firstSignal, second.firstSignal));
    }

    @Override
    public FrameSource frameSource() {
        return alone;
    }

    void attach(SocketPort port) {
        synchronized (this) {
            if (!closed) {
                current = port;
                wake();
                return;
            }
        }
        port.close();
    }

    void detach() {
        SocketPort port;
        synchronized (this) {
            port = current;
            if (port == null) {
                return;
            }
            earlierDrops += port.kernelDrops();
            current = null;
        }
        wake();
        port.close();
    }

    boolean isAttached() {
        return current != null;
    }

    Optional<String> failure() {
        return Optional.ofNullable(current).flatMap(SocketPort::failure);
    }

    boolean isBoundTo(int index) {
        SocketPort port = current;
        return port != null && port.isBoundTo(index);
    }

    @Nullable
    SocketPort socket() {
        return current;
    }

    @Override
    public int receive(byte[] frame) {
        return alone.look() == 0 && alone.await() == 0 ? 0 : alone.take(0, frame);
    }

    /** Each waiting thread has its own. One that shared it could sleep through the wake, and so keep a closed socket alive. */
    WakeSignal addWakeSignal() {
        WakeSignal signal = new WakeSignal();
        wakeSignals.add(signal);
        return signal;
    }

    @Override
    public boolean send(byte[] frame, int length) {
        SocketPort port = current;
        return port != null && port.send(frame, length);
    }

    @Override
    public void wake() {
        wakeSignals.forEach(WakeSignal::ring);
    }

    @Override
    public synchronized long kernelDrops() {
        SocketPort port = current;
        return earlierDrops + (port == null ? 0 : port.kernelDrops());
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        detach();
        wakeSignals.forEach(WakeSignal::close);
    }
}
