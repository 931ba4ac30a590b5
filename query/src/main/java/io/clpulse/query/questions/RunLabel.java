package io.clpulse.query.questions;

import io.clpulse.storage.Row;
import org.jspecify.annotations.Nullable;

/** A run as an alert cites it. */
public record RunLabel(
        String runId, @Nullable Long position, @Nullable String revision) {
    static RunLabel of(Row row, String prefix) {
        return new RunLabel(
                row.text(prefix + "_run_id"),
                row.numberOrNull(prefix + "_position"),
                row.textOrNull(prefix + "_revision"));
    }

    /** Its revision, else its position, else its id. */
    public String label() {
        if (revision != null) {
            return position == null ? revision : revision + " (position " + position + ")";
        }
        return position == null ? "run " + runId : "position " + position;
    }
}
