package org.cep.authority.web;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Headless Chromium from the PATH, driven through its DevTools socket on loopback. It can look up no name. */
final class Browser implements WebSocket.Listener, AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final long PATIENCE_SECONDS = 60;

    private final Path folder;
    private final Process process;
    private final HttpClient client = HttpClient.newHttpClient();
    private final WebSocket socket;
    private final StringBuilder partial = new StringBuilder();
    private final BlockingQueue<String> answers = new LinkedBlockingQueue<>();
    private final List<String> complaints = new CopyOnWriteArrayList<>();
    private String session = "";

    Browser(Path folder) throws IOException, InterruptedException {
        this.folder = folder;
        List<String> command = new ArrayList<>(List.of(
                "chromium",
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-sync",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-dev-shm-usage",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--remote-debugging-port=0",
                "--user-data-dir=" + folder));
        if (System.getProperty("user.name").equals("root")) {
            command.add("--no-sandbox");
        }
        Path log = folder.resolve("output");
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            socket = client.newWebSocketBuilder().buildAsync(address(log), this).join();
        } catch (IOException | RuntimeException | AssertionError e) {
            process.destroyForcibly();
            throw e;
        }
        String target = call("Target.createTarget", Map.of("url", "about:blank"))
                .path("targetId")
                .asText();
        session = call("Target.attachToTarget", Map.of("targetId", target, "flatten", true))
                .path("sessionId")
                .asText();
        call("Runtime.enable", Map.of());
        call("Log.enable", Map.of());
        call("Page.setDownloadBehavior", Map.of("behavior", "allow", "downloadPath", folder.toString()));
    }

    void resize(int width, int height) throws IOException, InterruptedException {
        call(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", width < height));
    }

    /** With the mouse, so whatever covers the element gets the click instead. */
    void click(String selector) throws IOException, InterruptedException {
        String element = "document.querySelector(" + JSON.writeValueAsString(selector) + ")";
        await(element + "?.checkVisibility()");
        JsonNode box =
                JSON.readTree(value(element + ".scrollIntoView({block: 'nearest', inline: 'nearest'}); JSON.stringify("
                        + element + ".getClientRects()[0])"));
        for (String type : List.of("mousePressed", "mouseReleased")) {
            call(
                    "Input.dispatchMouseEvent",
                    Map.of(
                            "type",
                            type,
                            "button",
                            "left",
                            "clickCount",
                            1,
                            "x",
                            box.path("x").asDouble() + 8,
                            "y",
                            box.path("y").asDouble() + 8));
        }
    }

    /** Replaces the text of a field, a character at a time. */
    void type(String selector, String text) throws IOException, InterruptedException {
        click(selector);
        value("document.activeElement.select()");
        for (int i = 0; i < text.length(); i++) {
            call("Input.insertText", Map.of("text", text.substring(i, i + 1)));
        }
    }

    /** Waits for a file that the page has offered. It gets this name only once it is whole. */
    byte[] download(String name) throws IOException, InterruptedException {
        for (int i = 0; i < PATIENCE_SECONDS * 20 && !Files.exists(folder.resolve(name)); i++) {
            Thread.sleep(50);
        }
        return Files.readAllBytes(folder.resolve(name));
    }

    void pressEscape() throws IOException, InterruptedException {
        call("Input.dispatchKeyEvent", Map.of("type", "keyDown", "key", "Escape"));
    }

    void open(String url) throws IOException, InterruptedException {
        call("Page.navigate", Map.of("url", url));
        await("location.origin === new URL('" + url
                + "').origin && /^(Live|Locked)/.test(document.getElementById('pulse')?.textContent)");
        complaints.clear();
    }

    /** The value of a JavaScript expression, as text. */
    String value(String expression) throws IOException, InterruptedException {
        JsonNode outcome = call("Runtime.evaluate", Map.of("expression", expression));
        assertThat(outcome.has("exceptionDetails")).as(outcome.toString()).isFalse();
        return outcome.at("/result/value").asText();
    }

    void await(String condition) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
        while (!value("Boolean(" + condition + ")").equals("true")) {
            assertThat(deadline - System.nanoTime())
                    .as(condition + " " + complaints)
                    .isPositive();
            Thread.sleep(50);
        }
    }

    /** Uncaught exceptions, failed requests and breaches of the content security policy since the page opened. */
    List<String> complaints() {
        return complaints;
    }

    void screenshot(Path file) throws IOException, InterruptedException {
        Files.createDirectories(requireNonNull(file.getParent()));
        Files.write(
                file,
                Base64.getDecoder()
                        .decode(call("Page.captureScreenshot", Map.of())
                                .path("data")
                                .asText()));
    }

    @Override
    public @Nullable CompletionStage<?> onText(WebSocket from, CharSequence text, boolean last) {
        partial.append(text);
        if (last) {
            String message = partial.toString();
            partial.setLength(0);
            if (message.startsWith("{\"id\"")) {
                answers.add(message);
            } else if (message.contains("Runtime.exceptionThrown") || message.contains("Log.entryAdded")) {
                complaints.add(message);
            }
        }
        from.request(1);
        return null;
    }

    @Override
    public void close() {
        client.shutdownNow();
        List<ProcessHandle> family = Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .toList();
        family.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }

    private static URI address(Path log) throws IOException, InterruptedException {
        for (int i = 0; i < PATIENCE_SECONDS * 20; i++) {
            var found = Pattern.compile("listening on (ws://\\S+)\\n").matcher(Files.readString(log));
            if (found.find()) {
                return URI.create(found.group(1));
            }
            Thread.sleep(50);
        }
        throw new AssertionError("Chromium did not start: " + Files.readString(log));
    }

    private JsonNode call(String method, Map<String, ?> parameters) throws IOException, InterruptedException {
        Map<String, Object> message = new HashMap<>(Map.of("id", 1, "method", method, "params", parameters));
        if (!session.isEmpty()) {
            message.put("sessionId", session);
        }
        socket.sendText(JSON.writeValueAsString(message), true).join();
        JsonNode answer = JSON.readTree(requireNonNull(answers.poll(PATIENCE_SECONDS, TimeUnit.SECONDS), method));
        assertThat(answer.has("error")).as(answer.toString()).isFalse();
        return answer.path("result");
    }
}
