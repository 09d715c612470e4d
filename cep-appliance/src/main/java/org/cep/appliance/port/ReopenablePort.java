package org.cep.appliance.port;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A port that outlives the sockets behind it. While it has none, it is a silent link that loses what is sent. */
final class ReopenablePort implements Port {

    final WakeSignal wakeSignal = new WakeSignal();

    private final FrameSource alone = new PolledFrameSource(this);
    private volatile @Nullable SocketPort current;
    private long earlierDrops;
    private boolean closed;

    /** For one thread to receive from this port and another. */
    FrameSource with(ReopenablePort second) {
        return new PolledFrameSource(this, second);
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
        return alone.await() == 0 ? 0 : alone.take(0, frame);
    }

    /** The receiving thread was woken and found no frame. */
    void answer() {
        wakeSignal.answer();
    }

    @Override
    public boolean send(byte[] frame, int length) {
        SocketPort port = current;
        return port != null && port.send(frame, length);
    }

    @Override
    public void wake() {
        wakeSignal.ring();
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
        wakeSignal.close();
    }
}
