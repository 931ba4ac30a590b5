package io.clpulse.query.questions;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A run in a list of runs.
 *
 * @param base as it was named, for a proposed change
 * @param testCounts tests' own verdicts by status
 * @param launches null when they were not traced
 */
public record ListedRun(
        String runId,
        @Nullable String source,
        @Nullable String job,
        String suite,
        @Nullable String host,
        String device,
        @Nullable String driverVersion,
        @Nullable String revision,
        @Nullable Long position,
        @Nullable String branch,
        @Nullable String base,
        @Nullable String selection,
        @Nullable Instant startedAt,
        Instant lastEventAt,
        String outcome,
        @Nullable String ending,
        @Nullable Long plannedTests,
        Map<String, Long> testCounts,
        long flakyTests,
        @Nullable Long launches) {}
