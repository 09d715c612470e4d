package org.cep.bench.soak;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.Host;
import org.cep.bench.lab.Tap;

/** A TCP connection between two devices' own IP stacks, filled as fast as it will go with bytes that are checked. */
public final class BulkTransfer implements AutoCloseable {
    /** Two devices with IP stacks, and a tap on each for the GOOSE that they send beside it. */
    public record Ends(Host sender, Host receiver, Map<Box, Tap> taps) {
        public static Ends attach(Box from, Box to) {
            Host sender = from.attachDeviceHost("203.0.113.1/24");
            Host receiver = to.attachDeviceHost(MMS.getHostString() + "/24");
            return new Ends(sender, receiver, Map.of(from, sender.tap("eth0"), to, receiver.tap("eth0")));
        }
    }

    private static final InetSocketAddress MMS = new InetSocketAddress("203.0.113.2", 102);

    /** A prime, so that no lost or repeated segment leaves the pattern in step. */
    private static final int PATTERN_BYTES = 65_521;

    private final byte[] pattern = new byte[PATTERN_BYTES];
    private final AtomicLong received = new AtomicLong();
    private final Future<Long> sending;
    private final Future<Boolean> receiving;
    private volatile boolean stopping;

    public BulkTransfer(Ends ends) {
        new Random(0).nextBytes(pattern);
        ServerSocketChannel server = ends.receiver.inside(
                () -> ServerSocketChannel.open(StandardProtocolFamily.INET).bind(MMS));
        SocketChannel client = ends.sender.inside(() -> SocketChannel.open(StandardProtocolFamily.INET));
        receiving = background(() -> receive(server));
        sending = background(() -> send(client));
    }

    public long receivedBytes() {
        return received.get();
    }

    /** Ends the transfer, and returns whether exactly the bytes that were sent have arrived. */
    public boolean finish() {
        close();
        Await.until("the TCP transfer to end", () -> sending.isDone() && receiving.isDone());
        return Await.result(receiving) && Await.result(sending) == received.get();
    }

    @Override
    public void close() {
        stopping = true;
    }

    private long send(SocketChannel client) throws IOException {
        try (client) {
            client.connect(MMS);
            long sent = 0;
            while (!stopping) {
                client.socket().getOutputStream().write(pattern);
                sent += pattern.length;
            }
            return sent;
        }
    }

    private boolean receive(ServerSocketChannel server) throws IOException {
        try (server;
                InputStream stream = Channels.newInputStream(server.accept())) {
            byte[] block = new byte[PATTERN_BYTES];
            boolean intact = true;
            for (int length; (length = stream.readNBytes(block, 0, block.length)) > 0; ) {
                intact &= Arrays.equals(block, 0, length, pattern, 0, length);
                received.addAndGet(length);
            }
            return intact;
        }
    }

    private static <T> Future<T> background(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        Thread.ofPlatform().name("bulk-transfer").daemon().start(task);
        return task;
    }
}
