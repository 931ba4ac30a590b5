package io.clpulse.schemas;

import org.jspecify.annotations.Nullable;

/** A value on a topic is garbage, or was written with a schema that this version does not know. */
public final class UndecodableException extends Exception {
    private static final long serialVersionUID = 1L;

    /** How the message begins when the schema is known, and only an upgrade helps. */
    public static final String LATER_RELEASE = "only a later release can read ";

    public static UndecodableException ofLaterRelease(String what) {
        return new UndecodableException(LATER_RELEASE + what, null);
    }

    UndecodableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
