package org.cep.host.cli;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.cep.host.log.Log;

/** How a long-running program ends: on SIGTERM or SIGINT with status 0, or at its first fatal fault with status 1. */
public final class Lifetime {
    private record Ending(int status, String reason) {}

    private static final String STOPPED_BY = "stopped by SIG";

    private final CompletableFuture<Ending> ending = new CompletableFuture<>();
    private final Log log;

    /** Takes over the process's signals and uncaught exceptions. */
    public Lifetime(Log log) {
        this.log = log;
        for (String signal : List.of("TERM", "INT")) {
            Signals.on(signal, () -> ending.complete(new Ending(0, STOPPED_BY + signal)));
        }
        Thread.setDefaultUncaughtExceptionHandler(
                (thread, e) -> fail("the " + thread.getName() + " thread died: " + Failures.describe(e)));
    }

    public void fail(String reason) {
        ending.complete(new Ending(1, "exiting: " + reason));
    }

    /** A fault on the control thread costs one connection or task, unless the JVM itself is in trouble. */
    public void controlFault(Throwable fault) {
        if (fault instanceof Error) {
            fail(Failures.describe(fault));
        } else {
            log.accept(Failures.describe(fault));
        }
    }

    /** Waits for the end, and returns whether it was Ctrl-C. */
    public boolean awaitInterrupt() {
        return ending.join().reason.equals(STOPPED_BY + "INT");
    }

    /** Waits for the end, and returns the exit status. Stored state is whole at every moment, so nothing need be saved. */
    public int await() {
        Ending end = ending.join();
        log.finish(end.reason);
        return end.status;
    }
}
