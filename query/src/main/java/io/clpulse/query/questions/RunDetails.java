package io.clpulse.query.questions;

import io.clpulse.schemas.avro.Severity;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a report says about a run as a whole.
 *
 * @param base as it was named, for a proposed change
 * @param distinctTests each counted once, however often it ran; 0 while that is not known
 * @param testCounts tests' own verdicts by status
 * @param regressions the findings that would fail a gate; null until the run has been judged
 * @param notes what the run was compared with, and what keeps history from saying more
 * @param judgedBase the last run of the build that a change was compared with
 */
public record RunDetails(
        Run run,
        @Nullable String host,
        @Nullable String platform,
        @Nullable String selection,
        @Nullable String arguments,
        @Nullable String base,
        @Nullable Long seed,
        Map<String, String> properties,
        long distinctTests,
        Map<String, Long> testCounts,
        Map<String, Long> subtestCounts,
        long flakyTests,
        long launches,
        long lenientPasses,
        List<Notice> notices,
        @Nullable Long regressions,
        List<Finding> findings,
        List<String> notes,
        @Nullable RunLabel judgedBase) {

    /** Something to know that is no verdict. */
    public record Notice(
            Severity severity,
            String message,
            @Nullable String test,
            @Nullable String location) {}

    /** Something that is new against the lane's history. */
    public record Finding(
            String kind, String title, @Nullable String alertId) {}
}
