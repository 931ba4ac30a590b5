package io.clpulse.query.questions;

import io.clpulse.schemas.Lane;
import org.jspecify.annotations.Nullable;

/** The lanes that a question is about. Null means any. */
public record Scope(@Nullable String suite, @Nullable String device) {
    public static final Scope ALL = new Scope(null, null);

    public static Scope of(Lane lane) {
        return new Scope(lane.suite(), lane.device());
    }
}
