package org.cep.appliance.rules;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.cli.Failures;

/** The nft program. No shell comes between. */
final class Nft {
    static final String MISSING = "'kernel: true' needs the program nft; install the package nftables";

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private Nft() {}

    /** An ordinary user's PATH lacks the folders that it is in. */
    static Optional<Path> find() {
        return Stream.of((System.getenv().getOrDefault("PATH", "") + ":/usr/sbin:/sbin").split(":", -1))
                .filter(folder -> folder.startsWith("/"))
                .map(folder -> Path.of(folder, "nft"))
                .filter(Files::isExecutable)
                .findFirst();
    }

    /** Tries a script without changing anything. */
    static void check(String script) {
        run(script, "--check", "--file", "-");
    }

    /** A script is one transaction: it takes effect whole and at one instant, or not at all. */
    static void apply(String script) {
        run(script, "--file", "-");
    }

    static boolean hasTable(String name) {
        return run("", "list", "tables", "netdev").lines().anyMatch(("table netdev " + name)::equals);
    }

    private static String run(String input, String... arguments) {
        Path program = find().orElseThrow(() -> new Problem(MISSING));
        try {
            Process process = new ProcessBuilder(Stream.concat(Stream.of(program.toString()), Stream.of(arguments))
                            .toList())
                    .redirectErrorStream(true)
                    .start();
            CompletableFuture.delayedExecutor(PATIENCE.toSeconds(), TimeUnit.SECONDS, Runnable::run)
                    .execute(process.toHandle()::destroyForcibly);
            Thread.ofPlatform().daemon().start(() -> feed(process, input));
            try (InputStream stream = process.getInputStream()) {
                String output = new String(stream.readAllBytes(), StandardCharsets.UTF_8);
                if (process.waitFor() != 0) {
                    throw new Problem("nft failed: "
                            + Text.printable(
                                    output.strip().lines().findFirst().orElse("exit status " + process.exitValue())));
                }
                return output;
            }
        } catch (IOException | InterruptedException e) {
            throw new Problem("cannot run " + program + ": " + Failures.describe(e), e);
        }
    }

    private static void feed(Process process, String input) {
        try (OutputStream stream = process.getOutputStream()) {
            stream.write(input.getBytes(StandardCharsets.UTF_8));
        } catch (IOException stoppedReading) {
            // Its output and exit status say why.
        }
    }
}
