package io.clpulse.query.questions;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a person does about some alerts.
 *
 * @param until the end of a mute
 */
public record AlertDecision(
        List<String> alertIds,
        Kind kind,
        @Nullable Instant until,
        @Nullable String note) {
    /** A clearing takes back either of the others. */
    public enum Kind {
        ACK,
        MUTE,
        CLEAR
    }
}
