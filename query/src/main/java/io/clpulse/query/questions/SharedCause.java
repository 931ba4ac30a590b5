package io.clpulse.query.questions;

import io.clpulse.schemas.avro.Mark;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The failures of a build that share a status, a normalised message and a location.
 *
 * @param id as in {@link FailureGroup}
 * @param mark the most urgent of its failures' marks; null if none is new and some have no mark yet
 * @param testCount distinct tests and subtests
 * @param tests the first of them
 * @param alerts the unresolved ones about it
 */
public record SharedCause(
        String id,
        String status,
        @Nullable String message,
        @Nullable String location,
        @Nullable Mark mark,
        long testCount,
        List<InRun> runs,
        List<Member> tests,
        List<Handling> alerts) {

    /** How many of its tests failed in one run. */
    public record InRun(String runId, @Nullable Mark mark, long tests) {}

    /** A test or subtest, with each run in which it failed so. */
    public record Member(String test, @Nullable String subtest, List<Occurrence> failures) {}

    /**
     * A test's failure in one run.
     *
     * @param since the run where the break or the flakiness began, if an earlier one
     */
    public record Occurrence(
            String runId,
            long iteration,
            @Nullable Mark mark,
            @Nullable String explanation,
            @Nullable RunLabel since) {}

    /** Who has an alert. */
    public record Handling(
            String alertId,
            StoredAlert.State state,
            @Nullable String owner,
            @Nullable String bug) {}
}
