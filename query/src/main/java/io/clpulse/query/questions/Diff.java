package io.clpulse.query.questions;

import io.clpulse.processors.history.SetupChange;
import io.clpulse.schemas.Lane;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What differs between two sets of runs.
 *
 * @param totals the number of changes of each kind that occurs, listed or not
 * @param changes in the order of their kinds
 * @param setup for each lane whose driver was set up differently
 * @param notRun the earlier side's lanes that the later side has no run of
 */
public record Diff(
        List<Run> before,
        List<Run> after,
        Map<Kind, Long> totals,
        List<Change> changes,
        List<LaneSetup> setup,
        List<Lane> notRun) {
    /** The smallest change in time to list, unless the caller has its own. */
    public static final double DEFAULT_THRESHOLD = 0.1;

    /** What differs among the variables, extensions and limits of one lane's runs. */
    public record LaneSetup(String suite, String device, List<SetupChange> changes) {}

    /** The most urgent first. */
    public enum Kind {
        NEW_FAILURE,
        NEW_FLAKE,
        FIXED,
        MISSING,
        NEWLY_SKIPPED,
        SLOWER,
        FASTER,
        /** Any other new status, such as a failure that became a crash. */
        CHANGED,
        ADDED,
        /** A time that differs, from samples too few to tell a change from noise. */
        UNCERTAIN_TIME
    }

    /**
     * A change of status, where null means absent, or a change in the time of a series.
     *
     * @param arguments those that the test ran with, if they were recorded
     */
    public record Change(
            Kind kind,
            String suite,
            String device,
            @Nullable String arguments,
            @Nullable String test,
            @Nullable String subtest,
            @Nullable String before,
            @Nullable String after,
            @Nullable String message,
            @Nullable String series,
            @Nullable Double beforeNs,
            @Nullable Double afterNs,
            @Nullable Long beforeSamples,
            @Nullable Long afterSamples) {}
}
