package io.clpulse.query.questions;

import io.clpulse.processors.history.Branches;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.storage.Row;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The facts that place a run among others.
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

    static Run of(Row row) {
        return new Run(
                row.text("run_id"),
                row.text("suite"),
                row.text("device"),
                row.textOrNull("source"),
                row.textOrNull("job"),
                row.textOrNull("revision"),
                row.numberOrNull("position"),
                row.textOrNull("branch"),
                row.textOrNull("driver_version"),
                row.textOrNull("suite_version"),
                row.instant("started_at"),
                row.text("outcome"),
                row.textOrNull("ending"),
                row.number("verdicts"));
    }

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

    boolean isHistory() {
        return ending != null && !ending.equals("lost") && Branches.isMain(branch);
    }

    boolean testsSameBuildAs(Run other) {
        return (revision != null || position != null)
                && Objects.equals(revision, other.revision)
                && (revision != null || Objects.equals(position, other.position))
                && Objects.equals(driverVersion, other.driverVersion)
                && Objects.equals(suiteVersion, other.suiteVersion);
    }
}
