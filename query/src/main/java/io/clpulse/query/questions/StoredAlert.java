package io.clpulse.query.questions;

import io.clpulse.schemas.avro.AlertKind;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An alert in its latest state.
 *
 * @param changes what else differs between the last good and the first bad run
 * @param tests the first of its testCount tests, those that keep it open first
 * @param mutedUntil null also for a mute with no end
 * @param note the latest one
 * @param standingCount its tests that have neither recovered nor gone
 * @param resolvedBy the id of the run whose judgement resolved it
 */
public record StoredAlert(
        String alertId,
        AlertKind kind,
        State state,
        String suite,
        String device,
        String title,
        @Nullable String detail,
        @Nullable RunLabel lastGood,
        RunLabel firstBad,
        RunLabel raised,
        Instant raisedAt,
        Instant updatedAt,
        List<String> changes,
        long testCount,
        List<Test> tests,
        @Nullable Instant mutedUntil,
        @Nullable String note,
        @Nullable String owner,
        @Nullable String bug,
        long standingCount,
        @Nullable String resolvedBy) {

    public static final Set<State> UNRESOLVED = Set.of(State.OPEN, State.ACKNOWLEDGED, State.MUTED);

    /** The most urgent first. */
    public enum State {
        OPEN,
        ACKNOWLEDGED,
        MUTED,
        RESOLVED
    }

    /**
     * A test, or one of its timing series with the typical values on either side of the step.
     *
     * @param gone it has left the suite without recovering
     * @param kernel that of its finding, or in a fallback those that it no longer launches
     */
    public record Test(
            @Nullable String test,
            @Nullable String subtest,
            @Nullable String series,
            @Nullable Double before,
            @Nullable Double after,
            boolean recovered,
            boolean gone,
            @Nullable String kernel,
            @Nullable String finding) {}
}
