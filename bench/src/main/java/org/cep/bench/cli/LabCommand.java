package org.cep.bench.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command that builds a lab, and so runs only in isolation. Progress goes to standard error. */
abstract class LabCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec spec;

    /** Refuses whatever would look different from inside the namespaces. */
    void checkOutside() throws IOException {}

    /** Sets up whatever must be outside the namespaces, and returns more arguments for the process inside. */
    List<String> prepareOutside() throws IOException {
        return List.of();
    }

    /** Returns whether the outcome was as promised. */
    abstract boolean runInLab() throws IOException;

    @Override
    public final Integer call() throws IOException, InterruptedException {
        if (!Isolation.entered()) {
            checkOutside();
            List<String> arguments = new ArrayList<>(
                    requireNonNull(spec).root().commandLine().getParseResult().originalArgs());
            arguments.addAll(prepareOutside());
            return Isolation.rerun(arguments);
        }
        return runInLab() ? 0 : 1;
    }

    final void progress(String line) {
        requireNonNull(spec).commandLine().getErr().println(line);
    }

    final PrintWriter out() {
        return requireNonNull(spec).commandLine().getOut();
    }

    final void show(List<String> screen) {
        progress("");
        screen.forEach(out()::println);
    }
}
