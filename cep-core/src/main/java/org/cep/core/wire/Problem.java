package org.cep.core.wire;

/** Something that a person must hear about. The message names the cause and the place, and holds no secret. */
public class Problem extends RuntimeException {
    public Problem(String message) {
        super(message);
    }

    public Problem(String message, Throwable cause) {
        super(message, cause);
    }
}
