package org.cep.host.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.cep.core.wire.Endpoint;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HttpServerTest {
    private static final Endpoint ANY_PORT = new Endpoint("127.0.0.1", 0);

    private final List<Throwable> faults = new CopyOnWriteArrayList<>();
    private final HttpServer server = new HttpServer(ANY_PORT, Optional.empty(), HttpServerTest::echo, faults::add);

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void siteGetsTheDecodedPathAndQuery() throws IOException {
        assertThat(ask("GET /a%20b?q=%3Cx%3E&q=2 HTTP/1.1\r\nHost: localhost:80\r\n\r\n"))
                .startsWith("HTTP/1.1 200")
                .contains("X-Content-Type-Options: nosniff")
                .endsWith("/a b <x>\n");
    }

    @Test
    void headGetsNoBodyAndOnlyTheFirstRequestIsAnswered() throws IOException {
        assertThat(ask("HEAD / HTTP/1.1\r\n\r\nGET / HTTP/1.1\r\n\r\n"))
                .containsOnlyOnce("HTTP/1.1")
                .endsWith("\r\n\r\n");
    }

    @Test
    void whatIsNotAPlainReadIsRefused() throws IOException {
        assertThat(ask("POST / HTTP/1.1\r\n\r\n")).startsWith("HTTP/1.1 405");
        assertThat(ask("GET /%zz HTTP/1.1\r\n\r\n")).startsWith("HTTP/1.1 400");
        assertThat(ask("hello\r\n\r\n")).startsWith("HTTP/1.1 400");
        assertThat(ask("GET /" + "a".repeat(HttpServer.MAX_LINE_BYTES))).startsWith("HTTP/1.1 400");
        assertThat(faults).isEmpty();
    }

    @Test
    void loopbackAnswersToNoForeignName() throws IOException {
        for (String host : List.of("example.com", "127.0.0.1.example.com", "localhost.example.com:80")) {
            assertThat(ask("GET / HTTP/1.1\r\nHost: " + host + "\r\n\r\n")).startsWith("HTTP/1.1 421");
        }
        assertThat(ask("GET / HTTP/1.1\r\nHost: [::1]:8080\r\n\r\n")).startsWith("HTTP/1.1 200");
    }

    @Test
    void faultOfTheSiteIsReportedAndNotShown() throws IOException {
        assertThat(ask("GET /fault HTTP/1.1\r\n\r\n"))
                .startsWith("HTTP/1.1 500")
                .doesNotContain("private");
        assertThat(faults).hasSize(1);
    }

    @Test
    void idleConnectionsGiveWayToANewOne() throws IOException {
        List<Socket> idle = new ArrayList<>();
        for (int i = 0; i < HttpServer.MAX_CONNECTIONS; i++) {
            idle.add(connect(server));
        }
        assertThat(ask("GET / HTTP/1.1\r\n\r\n")).startsWith("HTTP/1.1 200");
        assertThat(idle.getFirst().getInputStream().read()).isEqualTo(-1);
        for (Socket socket : idle) {
            socket.close();
        }
    }

    @Test
    void silentClientIsCutOff() throws IOException {
        try (var brief = new HttpServer(
                        ANY_PORT, Optional.empty(), HttpServerTest::echo, faults::add, Duration.ofMillis(50));
                Socket socket = connect(brief)) {
            assertThat(socket.getInputStream().read()).isEqualTo(-1);
        }
    }

    @Test
    void takenPortIsNamed() {
        assertThatThrownBy(() -> new HttpServer(server.endpoint(), Optional.empty(), HttpServerTest::echo, faults::add))
                .hasMessageContaining("cannot listen on " + server.endpoint());
    }

    @Test
    void labelsStayTextInMetrics() {
        assertThat(new Metrics()
                        .counter("x_total", "Things.")
                        .sample(3, "a", "\"} 1\n\\", "b", "c")
                        .gauge("y", "Other.")
                        .sample(0.5))
                .hasToString("""
                        # HELP x_total Things.
                        # TYPE x_total counter
                        x_total{a="\\"} 1\\n\\\\",b="c"} 3
                        # HELP y Other.
                        # TYPE y gauge
                        y 0.5
                        """);
    }

    private static Response echo(Request request) {
        if (request.path().equals("/fault")) {
            throw new IllegalStateException("private");
        }
        return Response.line(200, request.path() + " " + request.parameter("q"));
    }

    private static Socket connect(HttpServer to) throws IOException {
        Socket socket = new Socket(to.endpoint().address(), to.endpoint().port());
        socket.setSoTimeout(15_000);
        return socket;
    }

    private String ask(String request) throws IOException {
        try (Socket socket = connect(server)) {
            socket.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
