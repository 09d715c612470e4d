package org.cep.bench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Invocation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LiveDemoIT {
    private final HttpClient browser =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @Test
    void whatIsTypedShowsOnThePageOutsideTheNamespaces(@TempDir Path folder) throws Exception {
        Path output = folder.resolve("output");
        ProcessBuilder builder =
                new ProcessBuilder(Invocation.program("cep-bench").toString(), "demo", "--live");
        builder.environment().put("CEP_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        Process demo = builder.redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try (browser;
                PrintStream keyboard = new PrintStream(demo.getOutputStream(), true, StandardCharsets.UTF_8)) {
            // The demo gives up by itself if any step of its start takes too long.
            Await.within(
                    Await.PATIENCE.multipliedBy(5),
                    () -> !demo.isAlive() || read(output).endsWith("> "));
            Matcher link =
                    Pattern.compile("(http://127.0.0.1:\\d+/)#token=(\\w+)").matcher(read(output));
            assertThat(link.find()).as(read(output)).isTrue();
            URI station = URI.create(link.group(1) + "data/station");
            assertThat(get(station, "none")).contains("cep-authority page").doesNotContain("relay");

            keyboard.println("kill nobody\nforge\nmute busbar-relay\nkill Merging-Unit");
            for (String sign : List.of("stream-attacked", "busbar-relay/Blocking: ", "not-reporting")) {
                Await.until(
                        sign + " on the page", () -> get(station, link.group(2)).contains(sign));
            }
            keyboard.println("quit");
            Await.until("the demo's end", () -> !demo.isAlive());
            assertThat(demo.exitValue()).as(read(output)).isZero();
            assertThat(read(output)).contains("'nobody' is not one of", "The breaker stayed closed.");
        } finally {
            demo.destroyForcibly();
        }
    }

    private String get(URI address, String token) {
        HttpRequest request = HttpRequest.newBuilder(address)
                .header("Authorization", "Bearer " + token)
                .build();
        Await.pause(Duration.ofMillis(200));
        return browser.sendAsync(request, HttpResponse.BodyHandlers.ofString())
                .join()
                .body();
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
