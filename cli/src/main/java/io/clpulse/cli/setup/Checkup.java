package io.clpulse.cli.setup;

import io.clpulse.schemas.problem.Problems;
import org.jspecify.annotations.Nullable;

/** What one of the doctor's checks found. */
record Checkup(Health health, String text, @Nullable String remedy) {
    enum Health {
        OK,
        WARN,
        FAIL
    }

    /** Our failures give their cause first, and their remedy after a full stop or a semicolon. */
    static Checkup of(RuntimeException failure) {
        String[] parts = Problems.reason(failure).split("[.;] ", 2);
        return new Checkup(Health.FAIL, parts[0], parts.length == 2 ? parts[1] : null);
    }

    static Checkup ok(String text) {
        return new Checkup(Health.OK, text, null);
    }

    static Checkup warn(String text, String remedy) {
        return new Checkup(Health.WARN, text, remedy);
    }

    static Checkup fail(String text, String remedy) {
        return new Checkup(Health.FAIL, text, remedy);
    }
}
