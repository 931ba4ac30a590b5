package io.clpulse.query.questions;

import io.clpulse.schemas.Lane;
import io.clpulse.schemas.problem.InputException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A run as answers cite it.
 *
 * @param verdicts of tests and subtests together
 */
public record Run(
        String runId,
        String suite,
        String device,
        @Nullable String source,
        @Nullable String job,
        @Nullable String revision,
        @Nullable Long position,
        @Nullable String branch,
        @Nullable String driverVersion,
        @Nullable String suiteVersion,
        Instant startedAt,
        String outcome,
        @Nullable String ending,
        long verdicts) {

    public Lane lane() {
        return new Lane(suite, device);
    }

    /** Its revision, else its position, else its id. */
    public String label() {
        return new RunLabel(runId, position, revision).label();
    }

    /** For a question that needs its summaries. Throws an InputException while it runs. */
    public Run requireEnded() {
        if (ending == null) {
            throw new InputException("run " + runId + " is still running; ask again once it has ended");
        }
        return this;
    }
}
