package io.clpulse.schemas;

import org.jspecify.annotations.Nullable;

/** A value on a topic is garbage, or was written with a schema that this version does not know. */
public final class UndecodableException extends Exception {
    private static final long serialVersionUID = 1L;

    UndecodableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
