package org.cep.bench.lab;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.cep.appliance.port.Capture;
import org.cep.appliance.port.Port;
import org.cep.appliance.port.Ports;
import org.cep.core.frame.Frame;
import org.cep.core.frame.FrameSink;
import org.cep.core.wire.Problem;

/** Sends on an interface from any thread, and records what arrives there or hands it to a listener. */
public final class Tap implements FrameSink {
    /** Takes frames on the tap's own thread. The bytes are the tap's again once the call returns. */
    @FunctionalInterface
    public interface Listener {
        void arrived(byte[] frame, int length, long nanos);
    }

    /** A long run must listen instead. */
    private static final int MAX_RECORDED = 500_000;

    private final String name;
    private final Port port;
    private final Thread receiver;
    private final BlockingQueue<byte[]> recorded = new LinkedBlockingQueue<>(MAX_RECORDED);
    private final AtomicLong overflow = new AtomicLong();
    private volatile Listener listener = this::keep;
    private volatile boolean closed;

    Tap(String name) {
        this.name = name;
        port = Ports.open(name, Capture.AF_PACKET);
        receiver = Thread.ofPlatform().name("tap-" + name).daemon().unstarted(this::receive);
        receiver.start();
    }

    @Override
    public synchronized boolean send(byte[] frame, int length) {
        return port.send(frame, length);
    }

    /** Sends a frame that must go. */
    public void send(byte[] frame) {
        if (!send(frame, frame.length)) {
            throw new Problem("could not send a frame of " + frame.length + " bytes on " + name);
        }
    }

    /** Hands frames to the listener from now on, and records none. */
    public void listen(Listener next) {
        listener = next;
    }

    /** Records only the frames that pass this test from now on. */
    public void recordOnly(Predicate<Frame> wanted) {
        Frame view = new Frame();
        listener = (frame, length, nanos) -> {
            if (length >= Frame.HEADER && wanted.test(view.wrap(frame, length))) {
                keep(frame, length, nanos);
            }
        };
    }

    /** Hands over what has been recorded since the last call. */
    public List<byte[]> take() {
        List<byte[]> frames = new ArrayList<>();
        recorded.drainTo(frames);
        return frames;
    }

    /** Waits until at least so many frames have been recorded, and hands over all that have. */
    public List<byte[]> take(int count) {
        if (!Await.within(Await.PATIENCE, () -> recorded.size() >= count)) {
            throw new Problem("only " + recorded.size() + " of " + count + " frames arrived on " + name);
        }
        return take();
    }

    /** Frames that arrived but that the tap itself lost, and for which the product is not to blame. */
    public long missed() {
        return port.kernelDrops() + overflow.get();
    }

    void close() {
        closed = true;
        port.wake();
        try {
            receiver.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        port.close();
    }

    private void receive() {
        byte[] frame = new byte[Frame.MAX_LENGTH];
        while (!closed) {
            int length = port.receive(frame);
            if (length > 0) {
                listener.arrived(frame, length, System.nanoTime());
            }
        }
    }

    private void keep(byte[] frame, int length, long unusedNanos) {
        if (!recorded.offer(Arrays.copyOf(frame, length))) {
            overflow.incrementAndGet();
        }
    }
}
