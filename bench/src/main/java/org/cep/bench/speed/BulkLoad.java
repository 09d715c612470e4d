package org.cep.bench.speed;

import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.cep.appliance.port.Port;
import org.cep.bench.lab.Box;
import org.cep.core.wire.WireWriter;

/** Full-size frames from each of a testbed's devices to the other, evenly spaced. Unlike TCP, it never backs off. */
final class BulkLoad implements AutoCloseable {
    /** Set aside for experiments. */
    private static final int ETHER_TYPE = 0x88B6;

    /** A cable could not deliver at once all that a sender has missed. */
    private static final int MOST_OWED = 8;

    private final Port near;
    private final Port far;
    private final CompletableFuture<Void> sender;
    private volatile boolean closed;

    BulkLoad(Testbed testbed, int megabits) {
        near = testbed.openDevice(testbed.near);
        far = testbed.openDevice(testbed.far);
        long periodNanos = 8_000L * (SlowLink.FULL_FRAME + SlowLink.FRAMING) / megabits;
        byte[] out = frame(testbed.near, testbed.far);
        byte[] back = frame(testbed.far, testbed.near);
        sender = CompletableFuture.runAsync(
                () -> send(out, back, periodNanos),
                Thread.ofPlatform().name("bulk").daemon()::start);
    }

    private static byte[] frame(Box from, Box to) {
        byte[] header = new WireWriter()
                .u48(to.devices().getFirst().bits())
                .u48(from.devices().getFirst().bits())
                .i32(ETHER_TYPE << 16)
                .toArray();
        return Arrays.copyOf(header, SlowLink.FULL_FRAME);
    }

    private void send(byte[] out, byte[] back, long periodNanos) {
        Kernel.wakePunctually();
        for (long due = System.nanoTime(); !closed; due += periodNanos) {
            long late = System.nanoTime() - due;
            if (late < 0) {
                LockSupport.parkNanos(-late);
            }
            due += Math.max(0, late - MOST_OWED * periodNanos);
            near.send(out, out.length);
            far.send(back, back.length);
        }
    }

    @Override
    public void close() {
        closed = true;
        sender.join();
        near.close();
        far.close();
    }
}
