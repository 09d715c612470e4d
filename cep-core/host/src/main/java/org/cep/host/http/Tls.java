package org.cep.host.http;

import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Failures;

/** A server's certificate and key, for TLS 1.3. */
public final class Tls {
    private static final int MAX_FILE_BYTES = 1 << 20;
    private static final int MAX_SESSIONS = 256;
    private static final int MAX_HANDSHAKE_STEPS = 64;

    private final SslContext context;

    private Tls(SslContext context) {
        this.context = context;
    }

    /** Reads a PEM certificate chain and a PEM PKCS #8 key, or throws a {@code Problem}. */
    public static Tls read(Path certificate, Path key) {
        InputStream chain = certificates(certificate);
        InputStream secret = key(key);
        try {
            Tls tls = new Tls(SslContextBuilder.forServer(chain, secret)
                    .sslProvider(SslProvider.JDK)
                    .protocols("TLSv1.3")
                    .sessionCacheSize(MAX_SESSIONS)
                    .build());
            tls.rehearse();
            return tls;
        } catch (SSLException | IllegalArgumentException e) {
            throw new Problem(
                    certificate + " and " + key + " are not an RSA or EC certificate and its key: " + e.getMessage(),
                    e);
        }
    }

    /** The text of a PEM file with certificates, or a {@code Problem}. */
    public static InputStream certificates(Path file) {
        return pem(file, "CERTIFICATE", "give a certificate in PEM form");
    }

    /** Likewise for a PKCS #8 key. */
    public static InputStream key(Path file) {
        return pem(file, "PRIVATE KEY", "convert the key with openssl pkcs8 -topk8 -nocrypt");
    }

    void secure(Channel channel) {
        channel.pipeline().addLast(context.newHandler(channel.alloc()));
    }

    private static InputStream pem(Path file, String kind, String advice) {
        try {
            if (Files.size(file) > MAX_FILE_BYTES || !Files.isRegularFile(file)) {
                throw new Problem(file + " is not a regular file of up to 1 MiB");
            }
            byte[] text = Files.readAllBytes(file);
            if (!new String(text, StandardCharsets.ISO_8859_1).contains("-----BEGIN " + kind + "-----")) {
                throw new Problem(file + " has no line 'BEGIN " + kind + "'; " + advice);
            }
            return new ByteArrayInputStream(text);
        } catch (IOException e) {
            throw new Problem(Failures.describe(e), e);
        }
    }

    /** Shakes hands with ourselves in memory, since the JDK takes a key that does not fit the certificate without a word. */
    private void rehearse() throws SSLException {
        SSLEngine speaker = SslContextBuilder.forClient()
                .sslProvider(SslProvider.JDK)
                .trustManager(InsecureTrustManagerFactory.INSTANCE)
                .endpointIdentificationAlgorithm(null)
                .build()
                .newEngine(UnpooledByteBufAllocator.DEFAULT);
        SSLEngine listener = context.newEngine(UnpooledByteBufAllocator.DEFAULT);
        ByteBuffer wire = ByteBuffer.allocate(1 << 16);
        ByteBuffer plain = ByteBuffer.allocate(1 << 16);
        for (int step = 0; step < MAX_HANDSHAKE_STEPS; step++) {
            speaker.wrap(ByteBuffer.allocate(0), wire.clear());
            wire.flip();
            while (wire.hasRemaining() && listener.unwrap(wire, plain).bytesConsumed() > 0) {
                for (Runnable task = listener.getDelegatedTask(); task != null; task = listener.getDelegatedTask()) {
                    task.run();
                }
            }
            SSLEngine next = listener;
            listener = speaker;
            speaker = next;
        }
    }
}
