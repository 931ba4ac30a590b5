package io.clpulse.query.questions;

import org.jspecify.annotations.Nullable;

/** A run as an alert or a judgement cites it. */
public record RunLabel(
        String runId, @Nullable Long position, @Nullable String revision) {

    /** Its revision, else its position, else its id. */
    public String label() {
        if (revision != null) {
            return position == null ? revision : revision + " (position " + position + ")";
        }
        return position == null ? "run " + runId : "position " + position;
    }
}
