package org.cep.host.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.cep.host.yaml.Node;
import org.cep.host.yaml.Yaml;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EventsTest {
    private static final Event ALARM = new Event(
            Event.Severity.WARNING, "alarm-raised", "Zürich \"1\"\n<13>1 forged", Map.of("frames", 3, "peer", "a"));

    @TempDir
    Path folder = Path.of("");

    private final List<String> log = new CopyOnWriteArrayList<>();

    @Test
    void eventIsOneVersionedLineOfJsonWhateverItsText() throws IOException {
        try (Events events = open("file: events.jsonl")) {
            events.accept(ALARM);
            await(() -> lines().size() == 1);
        }
        JsonNode json = new ObjectMapper().readTree(lines().getFirst());
        assertThat(json.get("version").intValue()).isOne();
        assertThat(json.get("source").textValue()).isEqualTo("relay");
        assertThat(json.get("message").textValue()).isEqualTo("Zürich \"1\"?<13>1 forged");
        assertThat(json.at("/fields/frames").intValue()).isEqualTo(3);
        assertThat(Instant.parse(json.get("time").textValue())).isBeforeOrEqualTo(Instant.now());
    }

    @Test
    void floodIsCountedAndHidesNoOtherType() {
        try (Events events = open("file: events.jsonl")) {
            IntStream.range(0, 5000).forEach(_ -> events.accept(ALARM));
            events.accept(new Event(Event.Severity.NOTICE, "peer-removed", "", Map.of()));
            await(() -> lines().stream().anyMatch(line -> line.contains("peer-removed")));
        }
        long missed = lines().stream()
                .mapToLong(line -> Long.parseLong(line.replaceAll(".*\"missed\":|}", "")))
                .sum();
        assertThat(missed).isPositive().isEqualTo(5001 - lines().size());
        assertThat(lines().getLast()).contains("\"sequence\":5001,");
    }

    @Test
    void datagramFollowsRfc5424() throws IOException {
        try (DatagramSocket collector = new DatagramSocket(0, InetAddress.ofLiteral("127.0.0.1"));
                Events events = open("{syslog: '127.0.0.1:" + collector.getLocalPort() + "', facility: LOCAL4}")) {
            collector.setSoTimeout(60_000);
            events.accept(ALARM);
            DatagramPacket packet = new DatagramPacket(new byte[2048], 2048);
            collector.receive(packet);
            assertThat(new String(packet.getData(), 0, packet.getLength(), StandardCharsets.ISO_8859_1))
                    .matches(
                            "<164>1 \\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z [!-~]+ cep \\d+ alarm-raised \\[meta sequenceId=\"1\"]\\[cep@32473 id=\"alarm-raised\" source=\"relay\"] \\{\"version\":1,[ -~]*}");
        }
    }

    @Test
    void streamIsCountedInOctetsAndSurvivesTheCollectorHangingUp() throws IOException {
        try (ServerSocket collector = new ServerSocket(0, 5, InetAddress.ofLiteral("127.0.0.1"));
                Events events = open("{syslog: '127.0.0.1:" + collector.getLocalPort() + "', transport: tcp}")) {
            collector.setSoTimeout(60_000);
            for (int connection = 0; connection < 2; connection++) {
                events.accept(ALARM);
                try (Socket socket = collector.accept()) {
                    int length = Integer.parseInt(
                            new String(socket.getInputStream().readNBytes(4), StandardCharsets.US_ASCII).strip());
                    assertThat(new String(socket.getInputStream().readNBytes(length), StandardCharsets.US_ASCII))
                            .startsWith("<84>1 ")
                            .endsWith("\"missed\":0}");
                }
            }
        }
    }

    @Test
    void failingDestinationIsReportedAndGetsItsEventsLater() throws IOException {
        try (Events events = open("file: later/events.jsonl")) {
            events.accept(ALARM);
            await(() -> !events.failures().isEmpty());
            assertThat(log).singleElement().asString().contains("later/events.jsonl: no such file");
            Files.createDirectory(folder.resolve("later"));
            await(() -> events.failures().isEmpty());
        }
        assertThat(folder.resolve("later/events.jsonl")).content().contains("alarm-raised");
    }

    @Test
    void fullFileIsSetAsideOnce() throws IOException {
        EventFile file = new EventFile(folder.resolve("events.jsonl"), 10);
        for (String line : List.of("first", "second", "third")) {
            file.write(ALARM, "", 1, line);
        }
        assertThat(lines()).containsExactly("third");
        assertThat(folder.resolve("events.jsonl.1")).hasContent("second");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "transport: tcp | needs 'syslog'",
                "syslog: siem.example:514 | not an IP address",
                "{syslog: '192.0.2.1:514', transport: tls} | TLS needs 'trust'",
                "{syslog: '192.0.2.1:514', trust: ca.crt} | needs 'transport: tls'",
                "{syslog: '192.0.2.1:514', transport: tls, trust: ca.crt, key: own.key} | needs 'certificate'",
                "file: ~/events | not expanded"
            })
    void mistakeIsRefusedWithItsPlace(String yaml, String cause) {
        assertThatThrownBy(() -> open(yaml)).hasMessageContainingAll("cep.yaml:1", cause);
    }

    private Events open(String yaml) {
        Node section = Yaml.parse(yaml.getBytes(StandardCharsets.UTF_8), "cep.yaml");
        return new Events(EventSettings.read(section, folder.resolve("cep.yaml")), "cep", "relay", log::add);
    }

    private List<String> lines() {
        try {
            return Files.readAllLines(folder.resolve("events.jsonl"));
        } catch (IOException notYet) {
            return List.of();
        }
    }

    private static void await(BooleanSupplier condition) {
        for (int i = 0; !condition.getAsBoolean(); i++) {
            assertThat(i).isLessThan(6000);
            LockSupport.parkNanos(10_000_000);
        }
    }
}
