package org.cep.host.log;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.util.Optional;
import org.cep.host.cli.Failures;
import org.jspecify.annotations.Nullable;

/** A connection to a collector, over TCP or TLS, that is made again when it has ended. */
final class SyslogStream {
    private static final int CONNECT_MILLIS = 3000;
    private static final int HANDSHAKE_MILLIS = 10_000;

    /** A collector that refuses our certificate says so only after the handshake, and would lose what came first. */
    private static final int REFUSAL_MILLIS = 1000;

    private final SocketAddress collector;
    private final Optional<SyslogTls> tls;
    private @Nullable Socket connection;

    SyslogStream(SocketAddress collector, Optional<SyslogTls> tls) {
        this.collector = collector;
        this.tls = tls;
    }

    void write(byte[] message) throws IOException {
        // The first write after a collector has gone would succeed, and be lost.
        if (connection != null && ending(connection, 1).isPresent()) {
            close();
        }
        try {
            if (connection == null) {
                connection = new Socket();
                connection = connect(connection);
            }
            connection.getOutputStream().write(message);
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    void close() throws IOException {
        Socket open = connection;
        connection = null;
        if (open != null) {
            open.close();
        }
    }

    private Socket connect(Socket socket) throws IOException {
        socket.setKeepAlive(true);
        socket.connect(collector, CONNECT_MILLIS);
        if (tls.isEmpty()) {
            return socket;
        }
        socket.setSoTimeout(HANDSHAKE_MILLIS);
        Socket secured = tls.get().secure(socket);
        Optional<String> refusal = ending(secured, REFUSAL_MILLIS);
        if (refusal.isPresent()) {
            throw new IOException("it hung up after the TLS handshake (" + refusal.get()
                    + "); does it want another 'certificate' from us?");
        }
        return secured;
    }

    /** How the connection has ended, if it does within this time. A collector has nothing else to say. */
    private static Optional<String> ending(Socket socket, int millis) {
        try {
            socket.setSoTimeout(millis);
            return socket.getInputStream().read(new byte[256]) < 0 ? Optional.of("with no reason") : Optional.empty();
        } catch (SocketTimeoutException open) {
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(Failures.describe(e));
        }
    }
}
