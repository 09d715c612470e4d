package org.cep.appliance.port;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A port that outlives the sockets behind it. While it has none, it is a silent link that loses what is sent. */
final class SteadyPort implements Port {
    private static final long LONGEST_DRAIN_NANOS = TimeUnit.SECONDS.toNanos(3);

    private final AtomicLong lulls = new AtomicLong();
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
        int length = port != null ? port.receive(frame) : awaitSocket();
        if (length == 0) {
            lulls.incrementAndGet();
        }
        return length;
    }

    @Override
    public boolean hasFrame() {
        SocketPort port = current;
        return port != null && port.hasFrame();
    }

    /** Waits until the receiving thread has dealt with every frame that has arrived, unless a flood keeps it busy. */
    void awaitDrained() {
        // The first lull may have begun before this call.
        long enough = lulls.get() + 2;
        long start = System.nanoTime();
        while (lulls.get() < enough && System.nanoTime() - start < LONGEST_DRAIN_NANOS) {
            wake();
            LockSupport.parkNanos(200_000);
        }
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
