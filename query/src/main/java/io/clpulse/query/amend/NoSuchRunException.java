package io.clpulse.query.amend;

import io.clpulse.schemas.problem.InputException;

/** A word names no run that can be amended. */
public final class NoSuchRunException extends InputException {
    private static final long serialVersionUID = 1L;

    NoSuchRunException(String message) {
        super(message);
    }
}
