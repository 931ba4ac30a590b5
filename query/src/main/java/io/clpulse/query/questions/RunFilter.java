package io.clpulse.query.questions;

import io.clpulse.schemas.avro.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * The runs to list. Null means any.
 *
 * @param search a text in any of their labels
 */
public record RunFilter(
        Scope scope,
        @Nullable String job,
        @Nullable String revision,
        @Nullable String branch,
        @Nullable Outcome outcome,
        @Nullable String search) {
    public static RunFilter of(Scope scope) {
        return new RunFilter(scope, null, null, null, null, null);
    }
}
