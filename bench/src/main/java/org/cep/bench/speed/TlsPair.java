package org.cep.bench.speed;

import java.nio.ByteBuffer;
import java.util.Arrays;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLException;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Failures;

/** A TLS client and server, joined in memory. */
final class TlsPair {
    private static final int ROOM = 64 << 10;

    private final SSLEngine client;
    private final SSLEngine server;
    private final ByteBuffer toServer = ByteBuffer.allocate(ROOM);
    private final ByteBuffer toClient = ByteBuffer.allocate(ROOM);
    private final ByteBuffer plain = ByteBuffer.allocate(ROOM);
    private int sent;

    TlsPair(SSLEngine client, SSLEngine server) {
        this.client = client;
        this.server = server;
    }

    /** Returns how many bytes the two ends sent. */
    int shakeHands() {
        try {
            client.beginHandshake();
            server.beginHandshake();
            boolean moving = true;
            while (moving) {
                moving = step(client, toClient, toServer) || step(server, toServer, toClient);
            }
            Stopwatch.check(isDone(client) && isDone(server), "TLS");
            return sent;
        } catch (SSLException e) {
            throw new Problem("the TLS handshake failed: " + Failures.describe(e), e);
        }
    }

    /** From the server. Returns the record's length. */
    int send(byte[] message) throws SSLException {
        return server.wrap(ByteBuffer.wrap(message), toClient.clear()).bytesProduced();
    }

    byte[] receive() throws SSLException {
        client.unwrap(toClient.flip(), plain.clear());
        return Arrays.copyOf(plain.array(), plain.position());
    }

    /** Writes or reads one record, and says whether there was one. */
    private boolean step(SSLEngine end, ByteBuffer in, ByteBuffer out) throws SSLException {
        if (end.getHandshakeStatus() == SSLEngineResult.HandshakeStatus.NEED_WRAP) {
            int written = end.wrap(ByteBuffer.allocate(0), out).bytesProduced();
            sent += written;
            return written > 0;
        }
        int read = end.unwrap(in.flip(), plain.clear()).bytesConsumed();
        in.compact();
        return read > 0;
    }

    private static boolean isDone(SSLEngine engine) {
        return engine.getHandshakeStatus() == SSLEngineResult.HandshakeStatus.NOT_HANDSHAKING;
    }
}
