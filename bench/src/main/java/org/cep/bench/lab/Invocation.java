package org.cep.bench.lab;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.cep.core.wire.Problem;

/** A program to run, with its words passed as they are and no shell in between. */
public record Invocation(List<String> words, Map<String, String> environment) {
    /** How a command ended. */
    public record Result(int exitCode, String output, String errors) {}

    public static Invocation of(Object... words) {
        return new Invocation(List.of(), Map.of()).with(words);
    }

    /** One of the product's programs, from the distribution that the property cep.home names. */
    public static Path program(String name) {
        return program(distribution(), name);
    }

    static Path distribution() {
        return Path.of(System.getProperty("cep.home", System.getProperty("cep.root", ".") + "/dist"));
    }

    static Path program(Path distribution, String name) {
        Path program = distribution.resolve("bin", name).toAbsolutePath();
        if (!Files.isExecutable(program)) {
            throw new Problem(program + " is missing; ./run build makes it");
        }
        return program;
    }

    /** Runs lines of ip(8) in our own namespace. */
    static void ip(List<String> lines) {
        of("ip").batch(lines);
    }

    public Invocation with(Object... more) {
        return new Invocation(
                Stream.concat(words.stream(), Stream.of(more).map(Object::toString))
                        .toList(),
                environment);
    }

    Invocation behind(List<String> wrapper) {
        return new Invocation(Stream.concat(wrapper.stream(), words.stream()).toList(), environment);
    }

    /** Runs it, and returns its standard output; any exit code but 0 is a {@link Problem}. */
    public String output() {
        Result result = attempt();
        if (result.exitCode() != 0) {
            throw new Problem(summary() + " failed: " + result.errors());
        }
        return result.output();
    }

    public Result attempt() {
        return attempt("");
    }

    void batch(List<String> lines) {
        Result result = with("-batch", "-").attempt(String.join("\n", lines) + "\n");
        if (result.exitCode() != 0) {
            throw new Problem("could not cable the lab: " + result.errors() + "\n" + String.join("\n", lines));
        }
    }

    ProcessBuilder builder() {
        ProcessBuilder builder = new ProcessBuilder(words);
        builder.environment().putAll(environment);
        return builder;
    }

    private Result attempt(String input) {
        try {
            Process process = builder().start();
            try {
                Future<String> output = drain(process.getInputStream());
                Future<String> errors = drain(process.getErrorStream());
                try (OutputStream stream = process.getOutputStream()) {
                    stream.write(input.getBytes(StandardCharsets.UTF_8));
                }
                if (!process.waitFor(Await.PATIENCE)) {
                    throw new Problem(summary() + " did not finish in " + Await.PATIENCE.toSeconds() + " s");
                }
                return new Result(process.exitValue(), Await.result(output), Await.result(errors));
            } finally {
                process.destroyForcibly();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw Await.interrupted(e);
        }
    }

    private static Future<String> drain(InputStream stream) {
        var text = new FutureTask<>(() -> new String(stream.readAllBytes(), StandardCharsets.UTF_8).strip());
        Thread.ofPlatform().daemon().start(text);
        return text;
    }

    /** The program and its first word. The rest is left out, because it may hold a token. */
    private String summary() {
        int start = words.size() > 4 && words.subList(0, 3).equals(List.of("ip", "netns", "exec")) ? 4 : 0;
        if (words.contains(BpfFileSystem.BIND)) {
            start = words.indexOf(BpfFileSystem.BIND) + 2;
        }
        return String.join(" ", words.subList(start, Math.min(words.size(), start + 2)));
    }
}
