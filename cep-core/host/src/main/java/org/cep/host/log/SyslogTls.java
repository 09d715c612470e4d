package org.cep.host.log;

import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.cep.core.wire.Problem;
import org.cep.host.http.Tls;

/**
 * How a collector and this program know each other (RFC 5425). The files are read for each connection, so that one
 * which is missing stops no frame, and one which is renewed needs no restart.
 *
 * @param trusted the collector's own certificate, or its issuer's
 * @param name the host name or address that the collector's certificate must have
 */
public record SyslogTls(Path trusted, String name, Optional<Credentials> own) {
    /** This program's certificate and key, for a collector that asks for them. */
    public record Credentials(Path certificate, Path key) {}

    /** Why no connection could be made with these files, if that is so. */
    public Optional<String> problem() {
        try {
            var _ = context();
            return Optional.empty();
        } catch (SSLException e) {
            return Optional.ofNullable(e.getMessage());
        }
    }

    Socket secure(Socket connected) throws IOException {
        SSLSocket socket =
                (SSLSocket) context().getSocketFactory().createSocket(connected, name, connected.getPort(), true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setProtocols(new String[] {"TLSv1.3", "TLSv1.2"});
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        socket.setSSLParameters(parameters);
        try {
            socket.startHandshake();
        } catch (SSLException e) {
            Throwable cause = e;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            throw new SSLException(
                    "no TLS with " + name + " under the trust of " + trusted + ": " + cause.getMessage(), e);
        }
        return socket;
    }

    private SSLContext context() throws SSLException {
        try {
            SslContextBuilder builder =
                    SslContextBuilder.forClient().sslProvider(SslProvider.JDK).trustManager(Tls.certificates(trusted));
            own.ifPresent(files -> builder.keyManager(Tls.certificates(files.certificate), Tls.key(files.key)));
            return ((JdkSslContext) builder.build()).context();
        } catch (Problem e) {
            throw new SSLException(e.getMessage(), e);
        } catch (IllegalArgumentException e) {
            throw new SSLException(
                    trusted
                            + own.map(files -> ", " + files.certificate + " or " + files.key)
                                    .orElse("") + " cannot be used: " + e.getMessage(),
                    e);
        }
    }
}
