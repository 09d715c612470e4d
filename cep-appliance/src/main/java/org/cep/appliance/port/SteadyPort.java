package org.cep.appliance.port;

import org.jspecify.annotations.Nullable;

/** A port that outlives the sockets behind it. While it has none, it is a silent link that loses what is sent. */
final class SteadyPort implements Port {
    private volatile @Nullable SocketPort current;
    private long earlierDrops;
    private boolean woken;
    private boolean closed;

    void attach(SocketPort port) {
        synchronized (this) {
            if (!closed) {
                current = port;
                if (woken) {
                    // The socket that was woken may have gone before anyone received from it.
                    port.wake();
                }
                notifyAll();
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
        port.close();
    }

    boolean isAttached() {
        return current != null;
    }

    boolean isBoundTo(int index) {
        SocketPort port = current;
        return port != null && port.isBoundTo(index);
    }

    @Override
    public int receive(byte[] frame) {
        SocketPort port = current;
        return port != null ? port.receive(frame) : awaitSocket();
    }

    @SuppressWarnings("WaitNotInLoop") // Returning early with no frame is always allowed.
    private synchronized int awaitSocket() {
        if (current == null && !woken && !closed) {
            try {
                wait(PATIENCE_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
        woken = false;
        return 0;
    }

    @Override
    public boolean send(byte[] frame, int length) {
        SocketPort port = current;
        return port != null && port.send(frame, length);
    }

    @Override
    public synchronized void wake() {
        woken = true;
        notifyAll();
        SocketPort port = current;
        if (port != null) {
            port.wake();
        }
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
            notifyAll();
        }
        detach();
    }
}
