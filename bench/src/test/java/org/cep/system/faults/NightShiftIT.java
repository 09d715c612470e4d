package org.cep.system.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cep.system.faults.Observed.QUICK;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.Lab;
import org.cep.bench.soak.Traffic;
import org.cep.core.envelope.Drop;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.junit.jupiter.api.Test;

/** A relay loses a stream, and everything that an operator or a monitor looks at says why. */
class NightShiftIT {
    private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
    private static final int METRICS_PORT = 9851;
    private static final int SYSLOG_PORT = 5514;
    private static final int COUNTER_BYTE = 13;

    @Test
    void statusMetricsAndEventsNameTheLostStreamAndItsCause() throws IOException {
        try (Lab lab = Lab.open()) {
            Box publisher = lab.addBox("publisher", QUICK.withAlgorithm("AES-256-GCM"));
            Box relay = lab.addBox(
                    "relay",
                    QUICK.with("metrics", "listen: '127.0.0.1:" + METRICS_PORT + "'")
                            .with("events", "{file: events.jsonl, syslog: '127.0.0.1:" + SYSLOG_PORT + "'}"));
            lab.protect();
            try (DatagramSocket collector = relay.host().inside(() -> new DatagramSocket(SYSLOG_PORT, LOOPBACK))) {
                byte[] envelope = flowForAWhile(publisher, relay);
                assertThat(get(relay, "/readyz")).startsWith("HTTP/1.1 200");

                // From here on, something on the bus damages the stream's frames: here the counter, so none is a
                // replay.
                envelope[new Frame().wrap(envelope, envelope.length).typeOffset() + COUNTER_BYTE] ^= 1;
                Path events = relay.host().folder().resolve("events.jsonl");
                relay.daemon().await("tell why", () -> {
                    relay.wire().send(envelope);
                    return relay.daemon()
                            .log()
                            .lines()
                            .anyMatch(line -> line.matches(".* lost .* are dropped as bad-tag.*"));
                });

                assertThat(relay.command("status").output())
                        .containsPattern(
                                "(?s)NOT FLOWING +WHY\n.* +frames from 02:00:00:00:00:\\d+ are dropped as bad-tag")
                        .contains("stream-silent", "tags-failing", "LOST", Drop.BAD_TAG.advice());
                assertThat(get(relay, "/metrics"))
                        .containsPattern("cep_stream_lost\\{.*direction=\"in\".*} 1\n")
                        .containsPattern("cep_stream_stopped_by\\{.*reason=\"bad-tag\"} 1\n");
                awaitDatagram(collector, ".*<83>1 .* cep \\d+ stream-lost \\[meta .*\"reason\":\"bad-tag\".*");
                assertThat(events).content().contains("\"type\":\"started\"", "\"kind\":\"stream-silent\"");
                assertThat(relay.command("doctor").output())
                        .containsPattern("ok +capabilities +the running CEP")
                        .contains("1 of 1 answer");
            }
        }
    }

    /** Returns one of the stream's envelopes. */
    private static byte[] flowForAWhile(Box publisher, Box relay) {
        publisher.wire().recordOnly(frame -> frame.etherType() == EtherType.ENVELOPE);
        try (Traffic traffic = Traffic.among(List.of(publisher, relay))) {
            traffic.publishGoose(Observed.FRAMES_PER_SECOND);
            traffic.advance(3 * Observed.FRAMES_PER_SECOND);
        }
        // The first may be control traffic, recorded before the filter was set.
        return publisher.wire().take(1).getLast();
    }

    private static String get(Box box, String path) {
        return box.host().inside(() -> {
            try (Socket socket = new Socket(LOOPBACK, METRICS_PORT)) {
                socket.getOutputStream()
                        .write(("GET " + path + " HTTP/1.1\r\n\r\n").getBytes(StandardCharsets.US_ASCII));
                return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            }
        });
    }

    private static void awaitDatagram(DatagramSocket collector, String pattern) throws IOException {
        collector.setSoTimeout((int) Await.PATIENCE.toMillis());
        DatagramPacket packet = new DatagramPacket(new byte[4096], 4096);
        do {
            collector.receive(packet);
        } while (!new String(packet.getData(), 0, packet.getLength(), StandardCharsets.US_ASCII).matches(pattern));
    }
}
