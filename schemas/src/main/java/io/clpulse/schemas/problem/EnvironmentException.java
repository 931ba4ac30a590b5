package io.clpulse.schemas.problem;

import org.jspecify.annotations.Nullable;

/** A device, broker or disk failed. The message is one line for the user: the cause, then the remedy. */
public class EnvironmentException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public EnvironmentException(String message) {
        super(message);
    }

    public EnvironmentException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
