package org.cep.bench.live;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.Callable;
import org.cep.core.wire.Problem;

/**
 * Passes each connection on to another socket, until the process ends. Two of these, joined by a Unix socket, carry the
 * page out of the lab's network namespace, which takes no privilege and gives the lab no route out.
 */
public final class Forwarder {
    private Forwarder() {}

    /** Returns the address that it listens on. */
    public static SocketAddress start(SocketAddress listen, Callable<SocketChannel> onward) {
        try {
            ServerSocketChannel server = ServerSocketChannel.open(
                    listen instanceof UnixDomainSocketAddress
                            ? StandardProtocolFamily.UNIX
                            : StandardProtocolFamily.INET);
            server.bind(listen);
            Thread.startVirtualThread(() -> accept(server, onward));
            return server.getLocalAddress();
        } catch (IOException e) {
            Object where = listen instanceof InetSocketAddress inet ? "port " + inet.getPort() : listen;
            throw new Problem("cannot listen on " + where + ": " + e.getMessage(), e);
        }
    }

    private static void accept(ServerSocketChannel server, Callable<SocketChannel> onward) {
        while (true) {
            try {
                SocketChannel client = server.accept();
                Thread.startVirtualThread(() -> join(client, onward));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** The server ends every connection, after one answer or after a while. */
    private static void join(SocketChannel client, Callable<SocketChannel> onward) {
        try (client;
                SocketChannel server = onward.call()) {
            Thread.startVirtualThread(() -> copy(client, server));
            copy(server, client);
        } catch (Exception notServing) {
            // The page says that the authority does not answer.
        }
    }

    private static void copy(SocketChannel from, SocketChannel to) {
        try {
            Channels.newInputStream(from).transferTo(Channels.newOutputStream(to));
            to.shutdownOutput();
        } catch (IOException hungUp) {
            // The other direction ends too.
        }
    }
}
