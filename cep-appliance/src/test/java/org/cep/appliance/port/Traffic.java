package org.cep.appliance.port;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.wire.BigEndian;

/** Frames for the port tests. */
final class Traffic {
    private Traffic() {}

    /** A GOOSE frame of this length in all, whose content depends on the serial, behind tags such as "81008000". */
    static byte[] frame(int length, int serial, String tags) {
        byte[] frame = new byte[length];
        new SplittableRandom(serial).nextBytes(frame);
        byte[] header =
                HexFormat.of().parseHex("010ccd010001" + "%012x".formatted(Ports.WARM_UP_SOURCE) + tags + "88b8");
        System.arraycopy(header, 0, frame, 0, header.length);
        return frame;
    }

    static byte[] frame(int serial) {
        return frame(150, serial, "");
    }

    /** IPv4 to one device. */
    static byte[] bulk(int length, int serial) {
        byte[] frame = frame(length, serial, "");
        frame[0] = 0x02;
        BigEndian.put16(frame, Frame.ADDRESSES, EtherType.IPV4);
        return frame;
    }

    static void send(Port port, byte[] frame) {
        assertThat(port.send(frame, frame.length))
                .as("sent %d bytes", frame.length)
                .isTrue();
    }

    /** The next result that is not 0. */
    static int awaitLength(Port port, byte[] buffer) {
        int[] length = {0};
        Cable.await(() -> (length[0] = port.receive(buffer)) != 0);
        return length[0];
    }

    static byte[] next(Port port) {
        byte[] buffer = new byte[Frame.MAX_LENGTH];
        return Arrays.copyOf(buffer, awaitLength(port, buffer));
    }

    static void assertCrosses(Port from, Port to, byte[] frame) {
        send(from, frame);
        assertThat(next(to)).isEqualTo(frame);
    }

    /** Starts a thread that receives until told otherwise, and returns once it has begun. */
    static Thread receiver(Port port, BooleanSupplier carryOn, AtomicInteger returns) {
        Thread thread = Thread.ofPlatform().daemon().start(() -> {
            byte[] buffer = new byte[Frame.MAX_LENGTH];
            while (carryOn.getAsBoolean()) {
                port.receive(buffer);
                returns.incrementAndGet();
            }
        });
        Cable.await(() -> returns.get() > 0);
        return thread;
    }

    /** Unless wakes work, these receives take 200 s in all. */
    static void assertWakes(Port port) {
        byte[] buffer = new byte[Frame.MAX_LENGTH];
        long start = System.nanoTime();
        for (int i = 0; i < 1_000; i++) {
            port.wake();
            assertThat(port.receive(buffer)).isZero();
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(30));
        }
    }

    /** Two returns in a row may be early, for a wake and an error; a port that spins never waits at all. */
    static void assertWaits(Port port) {
        byte[] buffer = new byte[Frame.MAX_LENGTH];
        for (int early = 0; early <= 2; early++) {
            long start = System.nanoTime();
            assertThat(port.receive(buffer)).isZero();
            if (Duration.ofNanos(System.nanoTime() - start).toMillis() >= Port.PATIENCE_MILLIS / 2) {
                return;
            }
        }
        throw new AssertionError("receive does not wait");
    }
}
