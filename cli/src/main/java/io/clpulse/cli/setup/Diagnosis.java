package io.clpulse.cli.setup;

import io.clpulse.schemas.problem.Problems;
import org.jspecify.annotations.Nullable;

/** What one of the doctor's checks found. */
record Diagnosis(Health health, String text, @Nullable String remedy) {
    enum Health {
        OK,
        WARN,
        FAIL
    }

    /** Our failures give their cause first, and their remedy after a full stop or a semicolon. */
    static Diagnosis of(RuntimeException failure) {
        String[] parts = Problems.reason(failure).split("[.;] ", 2);
        return new Diagnosis(Health.FAIL, parts[0], parts.length == 2 ? parts[1] : null);
    }

    static Diagnosis ok(String text) {
        return new Diagnosis(Health.OK, text, null);
    }

    static Diagnosis warn(String text, String remedy) {
        return new Diagnosis(Health.WARN, text, remedy);
    }

    static Diagnosis fail(String text, String remedy) {
        return new Diagnosis(Health.FAIL, text, remedy);
    }
}
