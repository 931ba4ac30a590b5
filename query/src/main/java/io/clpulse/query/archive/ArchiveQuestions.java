package io.clpulse.query.archive;

import io.clpulse.processors.flakiness.TestClass;
import io.clpulse.query.questions.ClassifiedTests;
import io.clpulse.query.questions.Diff;
import io.clpulse.query.questions.EvidenceContent;
import io.clpulse.query.questions.EvidencePiece;
import io.clpulse.query.questions.ExecutionFilter;
import io.clpulse.query.questions.ExpectationFile;
import io.clpulse.query.questions.FailureGroup;
import io.clpulse.query.questions.Found;
import io.clpulse.query.questions.LaneState;
import io.clpulse.query.questions.ListedRun;
import io.clpulse.query.questions.LogPiece;
import io.clpulse.query.questions.Questions;
import io.clpulse.query.questions.ResultFilter;
import io.clpulse.query.questions.Run;
import io.clpulse.query.questions.RunDetails;
import io.clpulse.query.questions.RunFilter;
import io.clpulse.query.questions.RunTimings;
import io.clpulse.query.questions.Scope;
import io.clpulse.query.questions.Slice;
import io.clpulse.query.questions.StoredAlert;
import io.clpulse.query.questions.StoredApiError;
import io.clpulse.query.questions.StoredBuild;
import io.clpulse.query.questions.StoredFinding;
import io.clpulse.query.questions.StoredStack;
import io.clpulse.query.questions.TestResult;
import io.clpulse.query.questions.Trend;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.Table;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.Status;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.RunMemory;
import io.clpulse.storage.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers from an archive. It is thread-safe. */
public final class ArchiveQuestions implements Questions {
    private static final Sql ALERT_RUNS = load("alert-runs.sql");
    private static final Sql JOBS = load("jobs.sql");
    private static final Sql SUMMARY = load("run.sql");
    private static final Sql TESTS = load("tests.sql");
    private static final Sql VERDICTS = load("verdicts.sql");
    private static final Sql EXECUTION = load("execution.sql");
    private static final Sql PRUNED_EXECUTION = load("pruned-execution.sql");
    private static final Sql GRID = load("grid.sql");
    private static final Sql SERIES = load("timings.sql");
    private static final Sql LOG = load("log.sql");
    private static final Sql ALERT_TESTS = load("alert-tests.sql");

    private static final List<Status> WORST_FIRST = Arrays.stream(Status.values())
            .sorted((first, second) -> first == second ? 0 : Statuses.worse(first, second) == first ? -1 : 1)
            .toList();
    private static final List<Status> PASSES =
            WORST_FIRST.stream().filter(Statuses::isPass).toList();
    private static final List<Status> FAILURES =
            WORST_FIRST.stream().filter(Statuses::isFailure).toList();

    private final Database database;

    private record Jobs(Slice slice) implements RunMemory.Question<Table> {
        /** A job with its listed runs takes about the room of ten whole runs. */
        @Override
        public long weightOf(Table jobs) {
            return 10L * jobs.rows().size();
        }
    }

    /** Closing it closes the database. */
    public ArchiveQuestions(Database database) {
        this.database = database;
    }

    @Override
    public List<ListedRun> runs(RunFilter filter, Slice slice) {
        return new RunSearch(database).list(filter, slice);
    }

    @Override
    public List<LaneState> lanes(Slice slice) {
        return new Overview(database).lanes(slice);
    }

    @Override
    public List<Lane> laneNames() {
        return new LaneDigests(database).lanes(Scope.ALL);
    }

    @Override
    public Table jobs(Slice slice) {
        return database.memory()
                .answer(new Jobs(slice), () -> List.of(database.query(JOBS, paged(slice))))
                .get(0);
    }

    @Override
    public Run findRun(String reference, Scope scope) {
        return new RunSearch(database).find(reference, scope);
    }

    @Override
    public Optional<Run> run(String runId) {
        return StoredRuns.withId(database, runId);
    }

    @Override
    public Table summary(String runId) {
        return ofRun(runId).query(SUMMARY, runId);
    }

    @Override
    public RunDetails details(Run run) {
        return new RunReports(ofRun(run.runId())).details(run);
    }

    @Override
    public void forEachResult(Run run, int limit, Consumer<TestResult> action) {
        new RunReports(ofRun(run.runId())).forEachResult(run, limit, action);
    }

    @Override
    public Map<TestResult.Standing, Long> resultCounts(Run run) {
        return new RunReports(ofRun(run.runId())).standings(run);
    }

    @Override
    public RunTimings timings(Run run, int limit) {
        return new RunReports(ofRun(run.runId())).timings(run, limit);
    }

    @Override
    public Found<FailureGroup> failures(Run run, int limit) {
        return new FailureGroups(database).of(run, limit);
    }

    @Override
    public Found<FailureGroup> unfinished(Run run, int limit) {
        return new FailureGroups(database).unfinishedIn(run, limit);
    }

    @Override
    public Table tests(String runId, ResultFilter filter, boolean onlyFlaky, Slice slice) {
        return page(TESTS, slice, runId, WORST_FIRST, filter.search(), filter.status(), filter.level(), onlyFlaky);
    }

    @Override
    public Table verdicts(
            String runId, ResultFilter filter, ExecutionFilter executions, @Nullable String order, Slice slice) {
        Supplier<Table> answer = () -> page(
                VERDICTS,
                slice,
                runId,
                WORST_FIRST,
                filter.search(),
                filter.status(),
                filter.level(),
                executions.test(),
                executions.subtest(),
                executions.iteration(),
                order);
        return PrunedRuns.unlessPruned(database, runId, answer);
    }

    @Override
    public Table execution(String runId, String test, @Nullable String subtest, @Nullable Long iteration) {
        return PrunedRuns.either(
                database,
                List.of(runId),
                () -> ofRun(runId).query(EXECUTION, runId, test, subtest, iteration, WORST_FIRST, PASSES, FAILURES),
                () -> ofRun(runId).query(PRUNED_EXECUTION, runId, test, subtest, iteration));
    }

    @Override
    public Table grid(String runId, @Nullable String search, Slice slice) {
        return PrunedRuns.unlessPruned(
                database, runId, () -> page(GRID, slice, runId, search, WORST_FIRST, PASSES, FAILURES));
    }

    @Override
    public Table pastResults(String runId, String test, @Nullable String subtest, Slice slice) {
        return PastResults.of(database, runId, test, subtest, slice);
    }

    @Override
    public Table series(String runId, @Nullable String search, Slice slice) {
        return page(SERIES, slice, runId, search);
    }

    @Override
    public Found<StoredFinding> findings(String runId, @Nullable String test, Slice slice) {
        return new RunEvidence(ofRun(runId)).findings(runId, test, slice);
    }

    @Override
    public Found<StoredBuild> builds(String runId, ExecutionFilter executions, StoredBuild.Which which, Slice slice) {
        return new RunEvidence(ofRun(runId)).builds(runId, executions, which, slice);
    }

    @Override
    public Found<StoredApiError> apiErrors(String runId, ExecutionFilter executions, Slice slice) {
        return new RunEvidence(ofRun(runId)).apiErrors(runId, executions, slice);
    }

    @Override
    public Found<StoredStack> stacks(String runId, ExecutionFilter executions, Slice slice) {
        return new RunEvidence(ofRun(runId)).stacks(runId, executions, slice);
    }

    @Override
    public List<EvidencePiece> pieces(String runId, String hashStart) {
        return new RunEvidence(ofRun(runId)).startingWith(runId, hashStart);
    }

    @Override
    public Optional<EvidenceContent> content(EvidencePiece piece) {
        return piece.state() == EvidencePiece.Availability.STORED
                ? database.evidence().verified(piece.hash()).map(EvidenceContent::new)
                : Optional.empty();
    }

    @Override
    public List<LogPiece> logAfter(String runId, long seq, int limit) {
        return ofRun(runId).list(LOG, ArchiveQuestions::piece, runId, seq, Long.MAX_VALUE, false, limit);
    }

    @Override
    public List<LogPiece> logBefore(String runId, long seq, int limit) {
        return ofRun(runId).list(LOG, ArchiveQuestions::piece, runId, -1L, seq, true, limit);
    }

    @Override
    public Diff diff(@Nullable String before, String after, Scope scope, double threshold, Slice slice) {
        return new Diffs(database).compare(before, after, scope, threshold, slice);
    }

    @Override
    public ClassifiedTests classes(Scope scope, Set<TestClass> classes, @Nullable String nameContains, int limit) {
        return new LabClasses(database, classes, nameContains, limit).in(scope);
    }

    @Override
    public ClassifiedTests classesWithin(Run run, Set<TestClass> classes, @Nullable String nameContains, int limit) {
        return new LabClasses(database, classes, nameContains, limit).within(run);
    }

    @Override
    public ExpectationFile expectations(Scope scope, ExpectationFile.Kind kind) {
        return ExpectationFiles.of(database, scope).write(kind);
    }

    @Override
    public Found<Trend> trends(Scope scope, @Nullable String nameContains, int limit) {
        return new Trends(database, nameContains, limit).in(scope);
    }

    @Override
    public Found<StoredAlert> alerts(Scope scope, Set<StoredAlert.State> states, Set<AlertKind> kinds, Slice slice) {
        return new Alerts(database).in(scope, states, kinds, slice);
    }

    @Override
    public Optional<StoredAlert> alert(String alertId, int mostTests) {
        return new Alerts(database).byId(alertId, mostTests);
    }

    @Override
    public StoredAlert findAlert(String reference, int mostTests) {
        return new Alerts(database).find(reference, mostTests);
    }

    @Override
    public Table alertTests(String alertId, Slice slice) {
        return database.query(ALERT_TESTS, paged(slice, alertId));
    }

    @Override
    public Found<StoredFinding> alertFindings(String alertId, Slice slice) {
        return new RunEvidence(database.ofRuns(database.list(ALERT_RUNS, StoredRuns::id, alertId)))
                .alertFindings(alertId, slice);
    }

    @Override
    public void trace(String runId, Consumer<String> text) {
        RunTraces.write(database, runId, text);
    }

    @Override
    public void close() {
        database.close();
    }

    private Database ofRun(String runId) {
        return database.ofRuns(List.of(runId));
    }

    /** The run's id is $3. */
    private Table page(Sql sql, Slice slice, String runId, @Nullable Object... parameters) {
        List<@Nullable Object> all = new ArrayList<>(List.of(runId));
        all.addAll(Arrays.asList(parameters));
        return ofRun(runId).query(sql, paged(slice, all.toArray()));
    }

    /** The slice is $1 and $2; the other parameters follow. */
    static @Nullable Object[] paged(Slice slice, @Nullable Object... parameters) {
        List<@Nullable Object> all = new ArrayList<>(List.of(slice.limit(), slice.offset()));
        all.addAll(Arrays.asList(parameters));
        return all.toArray();
    }

    private static LogPiece piece(Row row) {
        return new LogPiece(row.number("seq"), row.bytes("gzip"));
    }

    private static Sql load(String name) {
        return Sql.load(ArchiveQuestions.class, name);
    }
}
