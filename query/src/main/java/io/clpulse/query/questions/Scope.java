package io.clpulse.query.questions;

import io.clpulse.schemas.Lane;
import io.clpulse.schemas.problem.InputException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The lanes that a question is about. Null means any. */
public record Scope(@Nullable String suite, @Nullable String device) {
    public static final Scope ALL = new Scope(null, null);

    public static Scope of(Lane lane) {
        return new Scope(lane.suite(), lane.device());
    }

    /** Empty unless it names both a suite and a device. */
    public Optional<Lane> lane() {
        return suite == null || device == null ? Optional.empty() : Optional.of(new Lane(suite, device));
    }

    public boolean holds(Lane lane) {
        return (suite == null || suite.equals(lane.suite())) && (device == null || device.equals(lane.device()));
    }

    /** Says why a question about it has no answer. */
    public InputException withoutRuns() {
        return new InputException(
                equals(ALL)
                        ? "the archive holds no runs; add one with clpulse run, exec or ingest, or check --data"
                        : "no run has that suite and device; clpulse runs lists them");
    }
}
