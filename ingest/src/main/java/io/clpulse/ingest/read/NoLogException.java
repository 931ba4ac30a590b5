package io.clpulse.ingest.read;

import io.clpulse.schemas.problem.InputException;

/** Refuses what is no log at all, as against a log that cannot be read. In an artifact, it is passed over. */
final class NoLogException extends InputException {
    private static final long serialVersionUID = 1L;

    private final String reason;

    NoLogException(String reason, String advice) {
        super(reason + advice);
        this.reason = reason;
    }

    String reason() {
        return reason;
    }
}
