package io.clpulse.query.questions;

import io.clpulse.processors.flakiness.TestClass;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Table;
import io.clpulse.schemas.avro.AlertKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * All that commands and routes ask about stored runs. A {@link Table} has the fields that the API gives for the same
 * question. A name that fits nothing, or several things, is an InputException.
 */
public interface Questions extends AutoCloseable {
    /** The last to arrive first. */
    List<ListedRun> runs(RunFilter filter, Slice slice);

    /** By suite and device. */
    List<LaneState> lanes(Slice slice);

    /** Every lane that has a run, by suite and device. */
    List<Lane> laneNames();

    /** The one with the newest run first. */
    Table jobs(Slice slice);

    /** Takes an id, the start or the end of one, or {@code latest}. */
    Run findRun(String reference, Scope scope);

    Optional<Run> run(String runId);

    /** The run's latest summary, or no row. */
    Table summary(String runId);

    RunDetails details(Run run);

    /** Those that fail the run first, then the others that went wrong; by name within each. None while it runs. */
    void forEachResult(Run run, int limit, Consumer<TestResult> action);

    /** How many tests and subtests have each standing. */
    Map<TestResult.Standing, Long> resultCounts(Run run);

    /** Of launches and of measurements, at most limit series each. */
    RunTimings timings(Run run, int limit);

    /** By cause: new ones first, then the largest. It works on a run that is still going. */
    Found<FailureGroup> failures(Run run, int limit);

    /** The executions that started and have no result, which are no failures. */
    Found<FailureGroup> unfinished(Run run, int limit);

    /** Worst first. */
    Table tests(String runId, ResultFilter filter, boolean onlyFlaky, Slice slice);

    /** The order is oldest, which is the default, newest or worst. */
    Table verdicts(String runId, ResultFilter filter, ExecutionFilter executions, @Nullable String order, Slice slice);

    /** The verdict of this iteration, else the first of the worst; or no row. */
    Table execution(String runId, String test, @Nullable String subtest, @Nullable Long iteration);

    /** The tests that ran more than once, by iteration. */
    Table grid(String runId, @Nullable String search, Slice slice);

    /** A test in the main runs of this run's lane and in those of its own branch, newest first. */
    Table pastResults(String runId, String test, @Nullable String subtest, Slice slice);

    /** The slowest kernels first. */
    Table series(String runId, @Nullable String search, Slice slice);

    /** Of one test, or of all. Those that blame something come first. */
    Found<StoredFinding> findings(String runId, @Nullable String test, Slice slice);

    /** What the executions built or launched a kernel of: failed builds first, then those behind a failure. */
    Found<StoredBuild> builds(String runId, ExecutionFilter executions, StoredBuild.Which which, Slice slice);

    /** Those of tests that failed come first. */
    Found<StoredApiError> apiErrors(String runId, ExecutionFilter executions, Slice slice);

    Found<StoredStack> stacks(String runId, ExecutionFilter executions, Slice slice);

    /** The run's evidence whose hash starts so. */
    List<EvidencePiece> pieces(String runId, String hashStart);

    /** Empty if it is missing, or no longer fits its hash. */
    Optional<EvidenceContent> content(EvidencePiece piece);

    /** The run in the JSON Trace Event Format, a piece at a time. */
    void trace(String runId, Consumer<String> text);

    /** The first pieces after this event, oldest first. */
    List<LogPiece> logAfter(String runId, long seq, int limit);

    /** The last pieces before this event, newest first. */
    List<LogPiece> logBefore(String runId, long seq, int limit);

    /**
     * Takes, for each side, a run id, {@code latest}, or a revision, device, job, position, branch or source. With no
     * word for the earlier side, it is the build before, or a change's base. The slice is of each kind of change.
     */
    Diff diff(@Nullable String before, String after, Scope scope, double threshold, Slice slice);

    /** Over the window of each lane in scope. */
    ClassifiedTests classes(Scope scope, Set<TestClass> classes, @Nullable String nameContains, int limit);

    /** Over the iterations of one run alone, whatever its branch. */
    ClassifiedTests classesWithin(Run run, Set<TestClass> classes, @Nullable String nameContains, int limit);

    /** The scope must hold one lane with a history. */
    ExpectationFile expectations(Scope scope, ExpectationFile.Kind kind);

    /** Those with a step first, the largest slow-down at the top; then the slowest kernels. */
    Found<Trend> trends(Scope scope, @Nullable String nameContains, int limit);

    /** Open ones first, the newest at the top, each with its first tests. With no kinds, those of any kind. */
    Found<StoredAlert> alerts(Scope scope, Set<StoredAlert.State> states, Set<AlertKind> kinds, Slice slice);

    Optional<StoredAlert> alert(String alertId, int mostTests);

    /** Takes an id or the start of one. */
    StoredAlert findAlert(String reference, int mostTests);

    /** Those that keep it open first. */
    Table alertTests(String alertId, Slice slice);

    /** At most one for each of its tests, from the runs that raised or changed it. */
    Found<StoredFinding> alertFindings(String alertId, Slice slice);

    @Override
    void close();
}
