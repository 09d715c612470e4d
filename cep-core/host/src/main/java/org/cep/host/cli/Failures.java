package org.cep.host.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import org.cep.core.wire.Problem;

/** Puts exceptions into words. */
public final class Failures {
    private Failures() {}

    public static String describe(Throwable failure) {
        return switch (failure) {
            case Problem e -> String.valueOf(e.getMessage());
            case UncheckedIOException e -> describe(requireNonNull(e.getCause()));
            case NoSuchFileException e -> e.getFile() + ": no such file or directory";
            case AccessDeniedException e -> e.getFile() + ": permission denied";
            case FileAlreadyExistsException e -> e.getFile() + ": a file of that name is in the way";
            case IOException e ->
                Objects.requireNonNullElse(e.getMessage(), e.getClass().getSimpleName());
            default -> {
                StackTraceElement[] stack = failure.getStackTrace();
                yield "internal error: " + failure + (stack.length == 0 ? "" : " at " + stack[0]);
            }
        };
    }
}
