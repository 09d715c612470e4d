package org.cep.system.faults;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.cep.bench.lab.Authority;
import org.cep.bench.lab.Box;
import org.cep.core.control.Message;
import org.cep.core.crypto.Hashes;
import org.cep.core.wire.Endpoint;

/** A relay between one CEP and the lab's authority that passes on every message but the authority's Announce. */
final class AnnounceLoser implements AutoCloseable {
    /** The type of a message that has a tag in front of it. */
    private static final int COUNTED = 4;

    private final Authority authority;
    private final ServerSocket listener;
    private volatile boolean carriedReports;
    private volatile boolean hungUpOn;

    /** Takes the authority's address on the CEP's own host, which breaks the connection that the CEP has. */
    AnnounceLoser(Box cep, Authority authority) {
        this.authority = authority;
        Endpoint at = authority.endpoint();
        cep.host().ip("address add " + at.host() + "/32 dev lo");
        listener = cep.host().inside(() -> new ServerSocket(at.port(), 8, at.address()));
        Thread.ofPlatform().daemon().start(this::accept);
    }

    /** Whether the CEP has finished a handshake through here. */
    boolean carriedReports() {
        return carriedReports;
    }

    /** Whether the CEP has ended a connection from which a message was taken, before the authority did. */
    boolean wasHungUpOnAfterALoss() {
        return hungUpOn;
    }

    private void accept() {
        Endpoint at = authority.endpoint();
        try {
            while (true) {
                Socket cep = listener.accept();
                relay(cep, authority.host().inside(() -> new Socket(at.address(), at.port())));
            }
        } catch (IOException e) {
            if (!listener.isClosed()) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private void relay(Socket cep, Socket server) {
        AtomicBoolean lost = new AtomicBoolean();
        AtomicBoolean serverEnded = new AtomicBoolean();
        Thread.ofPlatform()
                .daemon()
                .start(() -> copy(server, cep, () -> serverEnded.set(true), message -> {
                    lost.compareAndSet(false, message instanceof Message.Announce);
                    return !(message instanceof Message.Announce);
                }));
        Thread.ofPlatform()
                .daemon()
                .start(() -> copy(
                        cep,
                        server,
                        () -> {
                            if (lost.get() && !serverEnded.get()) {
                                hungUpOn = true;
                            }
                        },
                        message -> {
                            if (message instanceof Message.Report) {
                                carriedReports = true;
                            }
                            return true;
                        }));
    }

    /** Until either end closes. {@code ended} runs before the other end can know of it. */
    private static void copy(Socket from, Socket to, Runnable ended, Predicate<Message> passes) {
        try (from;
                to) {
            DataInputStream in = new DataInputStream(from.getInputStream());
            OutputStream out = to.getOutputStream();
            try {
                while (true) {
                    byte[] bytes = new byte[in.readInt()];
                    in.readFully(bytes);
                    int start = bytes[0] == COUNTED ? 1 + Hashes.LENGTH : 0;
                    if (passes.test(Message.decode(Arrays.copyOfRange(bytes, start, bytes.length)))) {
                        out.write(ByteBuffer.allocate(4 + bytes.length)
                                .putInt(bytes.length)
                                .put(bytes)
                                .array());
                    }
                }
            } finally {
                ended.run();
            }
        } catch (IOException _) {
            // That is how every connection ends.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
