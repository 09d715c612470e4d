package org.cep.authority.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.cep.authority.cli.CepAuthority;
import org.cep.authority.store.AuthorityState;
import org.cep.authority.store.Database;
import org.cep.authority.store.Logins;
import org.cep.host.log.EventSettings;
import org.cep.host.log.Events;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MonitoringServicesTest {
    private static final String TLS = "web: {listen: '127.0.0.1:PORT', certificate: a.crt, key: a.key}";

    @TempDir
    Path folder;

    private final List<String> log = new ArrayList<>();
    private final StringWriter printed = new StringWriter();
    private final List<AutoCloseable> running = new ArrayList<>();

    @BeforeEach
    void init() {
        assertThat(command("", "init", "--listen", "192.0.2.1:61850", "--identity", "ML-DSA-44"))
                .isZero();
    }

    @AfterEach
    void stop() throws Exception {
        for (AutoCloseable each : running) {
            each.close();
        }
    }

    @Test
    void twoAuthoritiesOnOneHostBothGetAPageAndNoMetrics() throws Exception {
        String first = start("");
        String second = start("");
        assertThat(second).startsWith("http://127.0.0.1:").isNotEqualTo(first);
        assertThat(get(second, "")
                        .headers()
                        .firstValue("Content-Security-Policy")
                        .orElseThrow())
                .contains("default-src 'none'")
                .doesNotContain("unsafe");
        for (String path : List.of("metrics", "%2e%2e/Site.class", "none.js")) {
            assertThat(get(second + path, "Bearer " + token(second)).statusCode())
                    .isEqualTo(404);
        }
    }

    @Test
    void stationIsShownOnlyForTheTokenThatTheCommandPrints() throws Exception {
        assertThat(command("", "page")).as("nothing is served").isOne();
        String page = start("web: {listen: '127.0.0.1:PORT'}");
        Files.writeString(folder.resolve("page.token"), "");
        for (String path : List.of("station", "cep", "pair", "history", "alarm", "samples", "audit", "acknowledge")) {
            for (String header : List.of("", "Bearer", "Bearer " + "0".repeat(64))) {
                assertThat(get(page + "data/" + path, header).statusCode()).isEqualTo(401);
            }
        }
        String token = token(page);
        assertThat(token(page)).isEqualTo(token);
        assertThat(get(page + "data/station", "Bearer " + token).body()).contains("cep-0001");
        assertThat(Files.getPosixFilePermissions(folder.resolve("page.token")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));

        String renewed = token(page, "--renew");
        assertThat(get(page + "data/station", "Bearer " + token).statusCode()).isEqualTo(401);
        assertThat(get(page + "data/audit", "Bearer " + renewed).body() + log)
                .contains("renewed the page's access token", "cep-authority page")
                .doesNotContain(token, renewed);
    }

    @Test
    void withoutATokenThePageIsOpenButChangesNothing() throws Exception {
        String page = start("web: {listen: '127.0.0.1:PORT', token: no}");
        assertThat(get(page + "data/station", "").body()).contains("\"mayAcknowledge\":false");
        HttpRequest.Builder post = HttpRequest.newBuilder(URI.create(page + "data/acknowledge?alarm=1"))
                .POST(HttpRequest.BodyPublishers.noBody());
        assertThat(send(post).statusCode())
                .as("as another site's form would send it")
                .isEqualTo(405);
        assertThat(send(post.header("X-Requested-With", "test")).statusCode()).isEqualTo(403);
        assertThat(get(page + "data/acknowledge?alarm=1", "").statusCode()).isEqualTo(404);
    }

    @Test
    void metricsAndHealthAreServedWhereTheyAreAskedFor() throws Exception {
        String metrics = start("web: {enabled: no}\nmetrics: {listen: '127.0.0.1:PORT'}");
        assertThat(log).hasSize(1);
        assertThat(get(metrics, "").body())
                .contains(
                        "cep_authority_ceps{bus=\"bus\"} 2\n",
                        "cep_authority_cep_ready{bus=\"bus\",cep=\"cep-0001\"} 1\n");
        String rules = Files.readString(Path.of(System.getProperty("cep.root", "."), "config/alerts.yaml"));
        assertThat(get(metrics, "").body())
                .contains(Pattern.compile("cep_authority_cep_\\w+")
                        .matcher(rules)
                        .results()
                        .map(name -> name.group() + "{")
                        .toList());
        assertThat(get(metrics.replace("metrics", "readyz"), "").body()).isEqualTo("ready\n");
    }

    @Test
    void awayFromLoopbackThePageDemandsTls() {
        assertThatThrownBy(() -> start("web:\n  listen: '0.0.0.0:8443'"))
                .hasMessageContainingAll("authority.yaml:3", "demands TLS and a login");
        assertThatThrownBy(() -> start("web: {certificate: a.crt}")).hasMessageContaining("needs 'key'");
    }

    @Test
    void overTlsEverythingNeedsTheLoginThatTheCommandSets() throws Exception {
        certify("a");
        assertThatThrownBy(() -> start(TLS)).hasMessageContaining("cep-authority login NAME");
        assertThat(command("short\n", "login", "night")).isOne();
        assertThat(command("\uFEFFa long enough phrase\r\n", "login", "night")).isZero();
        String page = start(TLS);
        for (String path : List.of("", "page.js", "data/station", "data/audit")) {
            assertThat(get(page + path, "").statusCode()).isEqualTo(401);
        }
        assertThat(get(page + "data/audit", LoginCheckTest.basic("night:a long enough phrase"))
                        .body())
                .contains("set the page's password for night")
                .doesNotContain("phrase", "pbkdf2");
        assertThat(command("", "login", "NIGHT", "--remove")).isZero();
        assertThat(new Logins(database()).names()).isEmpty();
    }

    @Test
    void wrongKeyIsRefusedAtTheStart() throws Exception {
        certify("a");
        certify("b");
        assertThatThrownBy(() -> start(TLS.replace("a.key", "b.key")))
                .hasMessageContaining("b.key are not an RSA or EC certificate and its key");
        assertThatThrownBy(() -> start(TLS.replace("a.key", "a.crt")))
                .hasMessageContaining("no line 'BEGIN PRIVATE KEY'");
        assertThatThrownBy(() -> start(TLS.replace("a.key", "c.key"))).hasMessageContaining("c.key: no such file");
    }

    private Database database() {
        Database database = AuthorityState.at(folder).open();
        running.add(database);
        return database;
    }

    /** Returns the address that is logged last. */
    private String start(String sections) throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Files.writeString(
                    folder.resolve("authority.yaml"),
                    "listen: '192.0.2.1:61850'\n" + sections.replace("PORT", Integer.toString(free.getLocalPort())));
        }
        Substation station = Substation.of("bus", 2, 1, 1);
        MonitoringServices monitoring = new MonitoringServices(
                AuthorityState.at(folder),
                () -> Substation.survey(0, station),
                log::add,
                fault -> log.add(fault.toString()));
        running.add(monitoring);
        monitoring.start(
                AuthorityState.at(folder).settings(), new Events(EventSettings.NONE, "test", "test", log::add));
        return log.getLast().replaceFirst(".*(http\\S+).*", "$1");
    }

    private String token(String page, String... options) {
        assertThat(command(
                        "", Stream.concat(Stream.of("page"), Stream.of(options)).toArray(String[]::new)))
                .isZero();
        assertThat(printed.toString()).startsWith(page + "#token=");
        return printed.toString().strip().replaceFirst(".*=", "");
    }

    private HttpResponse<String> get(String address, String authorization) throws IOException, InterruptedException {
        return send(HttpRequest.newBuilder(URI.create(address)).header("Authorization", authorization));
    }

    private HttpResponse<String> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpClient.Builder builder = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
        if (request.build().uri().getScheme().equals("https")) {
            builder.sslContext(((JdkSslContext) SslContextBuilder.forClient()
                            .trustManager(folder.resolve("a.crt").toFile())
                            .build())
                    .context());
        }
        try (HttpClient client = builder.build()) {
            return client.send(request.build(), HttpResponse.BodyHandlers.ofString());
        }
    }

    private void certify(String name) throws IOException, InterruptedException {
        String command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
                + " -addext subjectAltName=IP:127.0.0.1 -keyout NAME.key -out NAME.crt";
        assertThat(new ProcessBuilder(command.replace("NAME", name).split(" ", -1))
                        .directory(folder.toFile())
                        .start()
                        .waitFor())
                .isZero();
    }

    private int command(String input, String... words) {
        InputStream original = System.in;
        System.setIn(new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8)));
        printed.getBuffer().setLength(0);
        try (PrintWriter screen = new PrintWriter(printed)) {
            return CepAuthority.commandLine()
                    .setOut(screen)
                    .setErr(screen)
                    .execute(Stream.concat(Stream.of(words), Stream.of("--state", folder.toString()))
                            .toArray(String[]::new));
        } finally {
            System.setIn(original);
        }
    }
}
