package io.clpulse.query.questions;

import io.clpulse.schemas.avro.Outcome;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A lane in the overview.
 *
 * @param outcome the worst among the runs of its latest build that no rerun has replaced
 * @param runId the run behind that outcome
 * @param unplacedAlertId an unresolved alert on a run with no sure place, which keeps the lane from passing
 * @param runs the last ones, newest first
 */
public record LaneState(
        String suite,
        String device,
        Outcome outcome,
        String runId,
        @Nullable String unplacedAlertId,
        List<Recent> runs) {
    /** One of a lane's last runs. */
    public record Recent(
            String runId,
            @Nullable String revision,
            @Nullable Long position,
            String outcome) {}
}
