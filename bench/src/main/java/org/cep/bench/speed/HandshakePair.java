package org.cep.bench.speed;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Host;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.Kem;
import org.cep.core.frame.FrameSink;
import org.cep.core.keying.Keying;
import org.cep.core.plan.Protection;
import org.cep.core.wire.Conversation;
import org.cep.core.wire.Dialer;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Failures;
import org.jspecify.annotations.Nullable;

/** A publisher that grants its keys to a subscriber over TCP. Their clock stands still, so that nothing times out. */
final class HandshakePair {
    private static final FrameSink NOWHERE = (_, _) -> false;

    private final InMemoryCep.Card owner = InMemoryCep.Card.of(1, new Endpoint("192.0.2.1", 1));
    private final InMemoryCep.Card holder = InMemoryCep.Card.of(2, new Endpoint("192.0.2.2", 1));
    private final InMemoryCep.Bus bus = InMemoryCep.Bus.of(List.of(owner, holder));
    private final ExecutorService threads;
    private final Algorithms table;
    private final Protection protection;
    private int bytes;

    /** The KEM need not be one that the product offers. */
    HandshakePair(Kem kem, ExecutorService threads) {
        this.threads = threads;
        Algorithms standard = Algorithms.standard();
        table = new Algorithms(standard.frames(), List.of(kem), standard.signatures());
        Protection usual = InMemoryCep.config("").protection();
        Set<String> accept = new HashSet<>(usual.accept());
        accept.add(kem.name());
        protection = new Protection(
                usual.algorithms(),
                List.of(kem),
                usual.identities(),
                accept,
                usual.rekeyAfter(),
                usual.rekeyAfterFrames());
    }

    /** What the two ends sent in the last handshake. */
    int bytes() {
        return bytes;
    }

    /** Starts two CEPs afresh, on a host's loopback or our own, and returns how long their handshake took. */
    long run(@Nullable Host host, LinkSpeed speed) {
        Callable<Sockets> opening = () -> new Sockets(
                new ServerSocket(0, 1, InetAddress.getLoopbackAddress()),
                bound(),
                new DatagramSocket(0, InetAddress.getLoopbackAddress()));
        try (Sockets sockets = host == null ? opening.call() : host.inside(opening)) {
            return shakeHands(sockets, speed);
        } catch (Exception e) {
            throw new Problem("the handshake failed: " + Failures.describe(e), e);
        }
    }

    private long shakeHands(Sockets sockets, LinkSpeed speed) throws IOException {
        BlockingLink near = new BlockingLink(sockets.caller);
        AtomicReference<Conversation> call = new AtomicReference<>();
        Keying publisher = keying(owner, (endpoint, conversation) -> {
            if (!endpoint.equals(holder.binding().control())) {
                return InMemoryCep.UNANSWERED;
            }
            call.set(conversation);
            return near;
        });
        Keying subscriber = keying(holder, (_, _) -> InMemoryCep.UNANSWERED);
        long now = System.nanoTime();
        publisher.tick(now);
        Future<Integer> answered = threads.submit(() -> {
            try (Socket socket = sockets.listener.accept()) {
                BlockingLink far = new BlockingLink(socket);
                Conversation conversation = subscriber.accept(far, now);
                while (!far.isConfirmed()) {
                    conversation.received(far.read(), now);
                }
                // Closing while the confirmation is on its way could reset the connection.
                socket.getInputStream().transferTo(OutputStream.nullOutputStream());
                return far.bytesSent();
            }
        });
        speed.drain(sockets.drain);
        long start = System.nanoTime();
        sockets.caller.connect(sockets.listener.getLocalSocketAddress());
        int sent;
        do {
            sent = near.bytesSent();
            requireNonNull(call.get()).received(near.read(), now);
        } while (!near.isConfirmed());
        long took = System.nanoTime() - start;
        Stopwatch.check(
                publisher.status(now).peers().getFirst().sending(), table.kems().getFirst());
        sockets.caller.shutdownOutput();
        bytes = sent + Await.result(answered);
        return took;
    }

    private Keying keying(InMemoryCep.Card card, Dialer dialer) {
        return InMemoryCep.join(card, bus, table, protection, dialer, NOWHERE, NOWHERE)
                .keying();
    }

    /** Java makes the kernel's socket when it is first needed, and that settles its namespace. */
    private static Socket bound() throws IOException {
        Socket socket = new Socket();
        socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        return socket;
    }

    private record Sockets(ServerSocket listener, Socket caller, DatagramSocket drain) implements AutoCloseable {
        @Override
        public void close() throws IOException {
            listener.close();
            caller.close();
            drain.close();
        }
    }
}
