package org.cep.fuzz;

import java.util.Optional;
import java.util.function.Supplier;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** What every parser owes its caller. */
final class Oracle {
    private Oracle() {}

    /** The value, or nothing if it was refused with a {@link Problem} that is fit to print. Anything else escapes. */
    static <T> Optional<T> attempt(Supplier<T> parser) {
        try {
            return Optional.of(parser.get());
        } catch (Problem problem) {
            checkFitToPrint(problem);
            return Optional.empty();
        }
    }

    static void checkFitToPrint(Problem problem) {
        String message = problem.getMessage();
        if (message == null || message.isBlank() || !Text.printable(message).equals(message)) {
            throw new AssertionError("a refusal must be one printable line", problem);
        }
    }

    /** AssertJ would take most of a fuzzer's time. */
    static void check(boolean holds, String promise) {
        if (!holds) {
            throw new AssertionError(promise);
        }
    }
}
