package io.clpulse.query.questions;

import io.clpulse.schemas.avro.Outcome;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All runs of a revision or job, across lanes.
 *
 * @param anchor one of them, whose labels name the build
 * @param byJob its job chose the runs, whatever their revisions
 * @param outcome the worst of the runs that stand; never passed while something is awaited
 * @param others a run of each other build with this label, such as the change that it merged
 */
public record BuildState(
        Run anchor,
        boolean byJob,
        boolean change,
        Outcome outcome,
        GateState gate,
        List<Part> runs,
        List<Awaited> awaited,
        List<Run> others) {

    /** What a gate on regressions says of all the runs together. */
    public enum GateState {
        FAILED,
        WAITING,
        PASSED
    }

    /**
     * One run.
     *
     * @param replaced a rerun stands for it
     * @param problems what keeps it from passing outside its tests
     * @param judgement null until it is judged
     */
    public record Part(
            ListedRun run,
            boolean replaced,
            List<String> problems,
            @Nullable Judged judgement) {}

    /**
     * What history made of a run.
     *
     * @param findings what is new beside failures, such as a slow-down
     * @param base the last run of the build that a change was compared with
     */
    public record Judged(
            long regressions,
            long excused,
            long newSkips,
            long fallbacks,
            List<RunDetails.Finding> findings,
            List<String> notes,
            @Nullable RunLabel base) {}

    /**
     * What has not reported.
     *
     * @param part such as a shard; null for the whole lane
     */
    public record Awaited(
            String suite, String device, @Nullable String part) {}
}
