package io.clpulse.query.questions;

import org.jspecify.annotations.Nullable;

/** Some executions of a run. Null means any. */
public record ExecutionFilter(
        @Nullable String test,
        @Nullable String subtest,
        @Nullable Long iteration) {
    public static final ExecutionFilter ANY = new ExecutionFilter(null, null, null);
}
