package org.cep.bench.lab;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.jspecify.annotations.Nullable;

/** A long-running program, which can be ended and started again. Each start has a log of its own. */
public final class Daemon {
    private static final int TAIL_LINES = 15;

    private final String name;
    private final Supplier<Invocation> command;
    private final Path folder;
    private volatile @Nullable Run run;

    private record Run(Process process, Path log) {}

    Daemon(String name, Supplier<Invocation> command, Path folder) {
        this.name = name;
        this.command = command;
        this.folder = folder;
    }

    public synchronized void start() {
        if (alive()) {
            throw new IllegalStateException(name + " is already running");
        }
        try {
            Path log = Files.createTempFile(folder, "run", ".log");
            ProcessBuilder builder = command.get().builder();
            run = new Run(
                    builder.redirectErrorStream(true)
                            .redirectOutput(Redirect.appendTo(log.toFile()))
                            .start(),
                    log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public boolean alive() {
        Run current = run;
        return current != null && current.process().isAlive();
    }

    /** The program's own process: whatever launched it has been replaced by it. */
    public long pid() {
        return latest().process().pid();
    }

    /** Sends SIGKILL if it is running, and waits for its end. */
    public synchronized void kill() {
        if (alive()) {
            latest().process().destroyForcibly().onExit().join();
        }
    }

    /** Sends a signal such as TERM, HUP or STOP. */
    public void signal(String signal) {
        requireAlive();
        Invocation.of("sh", "-c", "kill -s \"$1\" \"$2\"", "kill", signal, pid())
                .output();
    }

    /** Waits for it to end, and returns its exit code. */
    public int awaitExit() {
        Await.until(name + " to exit", () -> !alive());
        return latest().process().exitValue();
    }

    /** Both output streams since the last start. */
    public String log() {
        try {
            return new String(Files.readAllBytes(latest().log()), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void awaitLog(String text) {
        await("log " + Text.quote(text), () -> log().contains(text));
    }

    /** Waits for it to do something, and fails with the end of its log if it exits or takes too long. */
    public void await(String action, BooleanSupplier done) {
        boolean inTime = Await.within(Await.PATIENCE, () -> {
            boolean running = alive();
            if (done.getAsBoolean()) {
                return true;
            }
            if (!running) {
                requireAlive();
            }
            return false;
        });
        if (!inTime) {
            throw new Problem("gave up waiting for " + name + " to " + action + tail());
        }
    }

    public void requireAlive() {
        if (!alive()) {
            throw new Problem(name + " exited with code " + latest().process().exitValue() + tail());
        }
    }

    private String tail() {
        List<String> lines = log().lines().toList();
        return lines.stream()
                .skip(Math.max(0, lines.size() - TAIL_LINES))
                .map(line -> "\n  " + Text.printable(line))
                .collect(Collectors.joining());
    }

    private Run latest() {
        Run current = run;
        if (current == null) {
            throw new IllegalStateException(name + " was never started");
        }
        return current;
    }
}
