package io.clpulse.processors.history;

import io.clpulse.schemas.avro.AffectedTest;
import io.clpulse.schemas.avro.AlertKind;
import org.jspecify.annotations.Nullable;

/**
 * Something that a check found in one subject.
 *
 * @param alerts it belongs in an alert
 */
record Symptom(AlertKind kind, Cause cause, AffectedTest affected, Onset onset, Weight weight, boolean alerts) {
    /** Where it began. */
    record Onset(@Nullable LaneRun lastGood, LaneRun firstBad) {}

    /** What it means for the run's judgement. */
    enum Weight {
        /** It was there before this build. */
        KNOWN,
        /** New, and no reason to fail a gate. */
        NOTE,
        REGRESSION
    }

    Subject subject() {
        return Subject.of(affected);
    }
}
