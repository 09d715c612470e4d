package org.cep.host.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.cep.host.yaml.Node;
import org.cep.host.yaml.Yaml;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Debian's rsyslog as the collector, on loopback. It takes only TLS, and only from the name relay.example. */
class RsyslogIT {
    private static final String DEBIAN = System.getProperty("cep.root") + "/bench/target/collectors";
    private static final String OWN = ", certificate: relay.example.crt, key: relay.example.key";
    private static final Event ALARM =
            new Event(Event.Severity.ERROR, "alarm-raised", "Zürich \"1\"]\n<13>1 forged", Map.of("kind", "port-down"));

    private final Path folder;
    private final int port;
    private Process collector;

    RsyslogIT(@TempDir Path folder) throws IOException, InterruptedException {
        this.folder = folder;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        certify("ca", "");
        certify("stranger", "");
        for (String name : List.of("siem.example", "relay.example")) {
            certify(
                    name,
                    " -CA ca.crt -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1,DNS:"
                            + name);
        }
        Files.writeString(folder.resolve("rsyslog.conf"), """
                global(workDirectory="DIR" defaultNetstreamDriverCAFile="DIR/ca.crt"
                  defaultNetstreamDriverCertFile="DIR/siem.example.crt" defaultNetstreamDriverKeyFile="DIR/siem.example.key")
                module(load="imtcp" streamDriver.name="ossl" streamDriver.mode="1" streamDriver.authMode="x509/name" permittedPeer="relay.example")
                module(load="mmpstrucdata")
                template(name="parsed" type="string"
                  string="%pri-text% %app-name% %msgid% %$!rfc5424-sd!meta!sequenceid% %$!rfc5424-sd!cep@32473!id% %$!rfc5424-sd!cep@32473!source% %msg%\\n")
                ruleset(name="cep") { action(type="mmpstrucdata") action(type="omfile" file="DIR/received" template="parsed") }
                input(type="imtcp" address="127.0.0.1" port="PORT" ruleset="cep")
                """.replace("DIR", folder.toString())
                .replace("PORT", Integer.toString(port)));
        Files.createFile(folder.resolve("received"));
        collector = start();
    }

    @AfterEach
    void stop() throws InterruptedException {
        collector.destroyForcibly().waitFor();
    }

    @Test
    void eventsArriveNumberedAndWaitOutARestartOfTheCollector() throws IOException, InterruptedException {
        try (Events events = open("trust: ca.crt" + OWN)) {
            events.accept(ALARM);
            await(() -> received().size() == 1);
            stop();
            events.accept(new Event(Event.Severity.NOTICE, "rekeyed", "", Map.of()));
            await(() -> !events.failures().isEmpty());
            collector = start();
            await(() -> received().size() == 2 && events.failures().isEmpty());
        }
        assertThat(received().getFirst())
                .startsWith(
                        "authpriv.err cep-authority alarm-raised 1 alarm-raised.port-down [::1]:61850 {\"version\":1,")
                .endsWith("\"sequence\":1,\"missed\":0}");
        assertThat(received().getLast()).startsWith("authpriv.notice cep-authority rekeyed 2 rekeyed ");
    }

    @Test
    void nothingGoesToACollectorThatIsNotTheOneNamed() {
        Map.of(
                        "trust: stranger.crt" + OWN,
                        "stranger.crt",
                        "trust: ca.crt, collector-name: other.example" + OWN,
                        "No subject alternative DNS name matching other.example",
                        "trust: missing.crt" + OWN,
                        "missing.crt: no such file",
                        "trust: ca.crt",
                        "hung up after the TLS handshake")
                .forEach((settings, cause) -> {
                    try (Events events = open(settings)) {
                        // Were the collector slow to refuse us, a single event would seem to have gone.
                        await(() -> {
                            events.accept(ALARM);
                            return events.failures().stream().anyMatch(why -> why.contains(cause));
                        });
                    }
                });
        try (Events events = open("trust: siem.example.crt, collector-name: siem.example" + OWN)) {
            events.accept(ALARM);
            await(() -> !received().isEmpty());
        }
        assertThat(received()).hasSize(1);
    }

    private Events open(String settings) {
        String yaml = "{syslog: '127.0.0.1:" + port + "', transport: tls, " + settings + "}";
        Node section = Yaml.parse(yaml.getBytes(StandardCharsets.UTF_8), "authority.yaml");
        return new Events(
                EventSettings.read(section, folder.resolve("authority.yaml")),
                "cep-authority",
                "[::1]:61850",
                System.err::println);
    }

    private void certify(String name, String options) throws IOException, InterruptedException {
        String command =
                "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=NAME -keyout NAME.key -out NAME.crt"
                        .replace("NAME", name);
        assertThat(launch((command + options).split(" ")).waitFor()).isZero();
    }

    private Process start() throws IOException {
        return launch(
                DEBIAN + "/usr/sbin/rsyslogd",
                "-M",
                DEBIAN + "/modules/",
                "-n",
                "-i",
                "NONE",
                "-f",
                folder.resolve("rsyslog.conf").toString());
    }

    private Process launch(String... command) throws IOException {
        return new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile())
                .start();
    }

    private List<String> received() {
        try {
            String text = Files.readString(folder.resolve("received"));
            return text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void await(BooleanSupplier condition) {
        for (int i = 0; !condition.getAsBoolean(); i++) {
            assertThat(i).as(() -> received().toString()).isLessThan(6000);
            LockSupport.parkNanos(10_000_000);
        }
    }
}
