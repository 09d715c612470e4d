package org.cep.host.net;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.cep.core.rig.Loopback;
import org.cep.core.wire.Conversation;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Link;
import org.cep.core.wire.Listener;
import org.cep.core.wire.Problem;
import org.cep.core.wire.WireWriter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Our own listener on loopback. It echoes each message, and obeys a few. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ControlNetworkTest {
    private static final int LARGE = 256 << 10;

    private final BlockingQueue<Throwable> faults = new LinkedBlockingQueue<>();
    private final BlockingQueue<String> endings = new LinkedBlockingQueue<>();
    private final List<Socket> sockets = new ArrayList<>();
    private final AtomicInteger answered = new AtomicInteger();
    private ControlNetwork network;
    private Endpoint endpoint;

    @AfterEach
    void close() throws IOException {
        network.close();
        for (Socket socket : sockets) {
            socket.close();
        }
        assertThat(faults).isEmpty();
    }

    @Test
    void messagesKeepTheirBoundsHoweverTheBytesAreCut() throws IOException {
        Socket socket = start().connect(2);
        for (byte each : new WireWriter()
                .blob(ascii("one"))
                .blob(new byte[0])
                .blob(ascii("three"))
                .toArray()) {
            socket.getOutputStream().write(each);
        }
        assertThat(List.of(read(socket), read(socket), read(socket)))
                .containsExactly(ascii("one"), new byte[0], ascii("three"));
    }

    @ParameterizedTest
    @CsvSource({"stranger, 65536", "trust, 1048576"})
    void messageOverTheLimitIsRefusedFromItsLengthAlone(String greeting, int limit) throws Exception {
        Socket socket = start().connect(2);
        ask(socket, ascii(greeting));
        assertThat(ask(socket, new byte[limit])).hasSize(limit);
        socket.getOutputStream().write(new WireWriter().i32(limit + 1).toArray());

        assertThat(endings.take()).contains("over the limit of " + limit);
        assertThat(isClosed(socket)).isTrue();
    }

    @Test
    void strangerGetsOnlyAFewMessages() throws Exception {
        Socket socket = start().connect(2);
        for (int i = 0; i < TcpLink.STRANGER_MESSAGES; i++) {
            ask(socket, ascii("chatter"));
        }
        write(socket, ascii("chatter"));

        assertThat(endings.take()).isEqualTo("too many messages before a handshake");
    }

    @Test
    void silentConnectionIsClosedEvenIfItWasTrusted() throws Exception {
        start(Duration.ofMillis(300), (link, _) -> {
            link.trust();
            return converse(link);
        });
        Socket socket = connect(2);

        assertThat(endings.take()).startsWith("no answer in");
        assertThat(isClosed(socket)).isTrue();
    }

    @Test
    void noisySourceCannotLockOutTheRest() throws IOException {
        Socket waiting = start().connect(3);
        Socket member = connect(2);
        ask(member, ascii("trust"));
        List<Socket> noise = new ArrayList<>();
        while (noise.size() < ConnectionLimiter.STRANGERS + 20) {
            noise.add(connect(2));
        }
        for (Socket socket : List.of(connect(4), waiting, member)) {
            assertThat(ask(socket, ascii("still here"))).isEqualTo(ascii("still here"));
        }
        assertThat(noise.stream().filter(ControlNetworkTest::answers)).hasSize(ConnectionLimiter.STRANGERS_PER_SOURCE);
    }

    @Test
    void memberWhoDoesNotReadIsNotAnsweredUntilItDoes() throws IOException {
        Socket socket = start().connect(2);
        ask(socket, ascii("trust"));
        WireWriter questions = new WireWriter();
        IntStream.range(0, 300).forEach(_ -> questions.blob(ascii("large")));
        socket.getOutputStream().write(questions.toArray());
        read(socket);

        assertThat(network.call(answered::get))
                .as("what fits the kernel's buffers")
                .isLessThan(200);
        for (int i = 1; i < 300; i++) {
            assertThat(read(socket)).hasSize(LARGE);
        }
    }

    @Test
    void refusalReachesTheOtherEndBeforeTheClose() throws Exception {
        Socket socket = start().connect(2);

        assertThat(ask(socket, ascii("refuse"))).isEqualTo(ascii("no"));
        assertThat(isClosed(socket)).isTrue();
        assertThat(endings.take()).isEqualTo("as asked");
    }

    @Test
    void faultInOurOwnCodeIsReportedAndCostsOneConnection() throws Exception {
        AtomicBoolean first = new AtomicBoolean(true);
        start(Duration.ofHours(1), (link, _) -> {
            if (first.getAndSet(false)) {
                throw new IllegalStateException("in accept");
            }
            return converse(link);
        });
        assertThat(isClosed(connect(2))).isTrue();
        write(connect(2), ascii("crash"));

        assertThat(faults.take()).hasMessage("in accept");
        assertThat(faults.take()).hasMessage("as asked");
        assertThat(answers(connect(2))).isTrue();
    }

    @Test
    void portThatIsTakenIsNamed() throws IOException {
        start();

        assertThatThrownBy(() -> network.listen(endpoint, (link, _) -> converse(link)))
                .isInstanceOf(Problem.class)
                .hasMessageStartingWith("cannot listen on " + endpoint + ": ");
    }

    @Test
    void diallerHearsWhyThereIsNoConnection() throws Exception {
        start();
        // A port of our own that nothing listens on.
        Socket bound = new Socket();
        sockets.add(bound);
        bound.bind(new InetSocketAddress(endpoint.address(), 0));
        network.execute(() -> network.dial(new Endpoint(endpoint.host(), bound.getLocalPort()), converse(null)));

        assertThat(endings.take()).containsIgnoringCase("refused");
    }

    private ControlNetworkTest start() throws IOException {
        start(Duration.ofHours(1), (link, _) -> converse(link));
        return this;
    }

    private void start(Duration patience, Listener listener) throws IOException {
        network = new ControlNetwork(faults::add, System::nanoTime, patience);
        endpoint = Loopback.freeEndpoint();
        network.listen(endpoint, listener);
    }

    private Conversation converse(Link link) {
        return new Conversation() {
            @Override
            public void received(byte[] message, long nowNanos) {
                String order = new String(message, US_ASCII);
                switch (order) {
                    case "trust" -> link.trust();
                    case "crash" -> throw new IllegalStateException("as asked");
                    case "refuse" -> {
                        link.send(ascii("no"));
                        throw new Problem("as asked");
                    }
                    default -> answered.incrementAndGet();
                }
                link.send(order.equals("large") ? new byte[LARGE] : message);
            }

            @Override
            public void closed(String reason, long nowNanos) {
                endings.add(reason);
            }
        };
    }

    private Socket connect(int source) throws IOException {
        Socket socket = new Socket();
        sockets.add(socket);
        socket.setTcpNoDelay(true);
        socket.setReceiveBufferSize(64 << 10);
        socket.bind(new InetSocketAddress(InetAddress.ofLiteral("127.0.0." + source), 0));
        socket.connect(new InetSocketAddress(endpoint.address(), endpoint.port()));
        return socket;
    }

    private static boolean answers(Socket socket) {
        try {
            return ask(socket, ascii("?")).length == 1;
        } catch (IOException closed) {
            return false;
        }
    }

    private static boolean isClosed(Socket socket) throws IOException {
        try {
            return socket.getInputStream().read() < 0;
        } catch (SocketException reset) {
            return true;
        }
    }

    private static byte[] ask(Socket socket, byte[] message) throws IOException {
        write(socket, message);
        return read(socket);
    }

    private static void write(Socket socket, byte[] message) throws IOException {
        socket.getOutputStream().write(new WireWriter().blob(message).toArray());
    }

    private static byte[] read(Socket socket) throws IOException {
        DataInputStream in = new DataInputStream(socket.getInputStream());
        return in.readNBytes(in.readInt());
    }

    private static byte[] ascii(String text) {
        return text.getBytes(US_ASCII);
    }
}
