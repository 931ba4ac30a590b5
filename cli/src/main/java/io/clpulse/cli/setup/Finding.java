package io.clpulse.cli.setup;

import io.clpulse.schemas.problem.Problems;
import org.jspecify.annotations.Nullable;

/** What one of the doctor's checks found. */
record Finding(Health health, String text, @Nullable String remedy) {
    enum Health {
        OK,
        WARN,
        FAIL
    }

    /** Our failures give their cause first, and their remedy after a full stop or a semicolon. */
    static Finding of(RuntimeException failure) {
        String[] parts = Problems.reason(failure).split("[.;] ", 2);
        return new Finding(Health.FAIL, parts[0], parts.length == 2 ? parts[1] : null);
    }

    static Finding ok(String text) {
        return new Finding(Health.OK, text, null);
    }

    static Finding warn(String text, String remedy) {
        return new Finding(Health.WARN, text, remedy);
    }

    static Finding fail(String text, String remedy) {
        return new Finding(Health.FAIL, text, remedy);
    }
}
