package io.clpulse.schemas.problem;

import org.jspecify.annotations.Nullable;

/** Wrong usage or unreadable input. The message is one line for the user: the cause, then the remedy. */
public class InputException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public InputException(String message) {
        super(message);
    }

    public InputException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
