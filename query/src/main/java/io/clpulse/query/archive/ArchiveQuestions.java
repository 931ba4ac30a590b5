package io.clpulse.query.archive;

import io.clpulse.processors.flakiness.TestClass;
import io.clpulse.processors.history.LaneRun;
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
    private static final Sql LANE_NAMES = load("lane-names.sql");
    private static final Sql JOBS = load("jobs.sql");
    private static final Sql SUMMARY = load("run.sql");
    private static final Sql TESTS = load("tests.sql");
    private static final Sql VERDICTS = load("verdicts.sql");
    private static final Sql EXECUTION = load("execution.sql");
    private static final Sql PRUNED_EXECUTION = load("pruned-execution.sql");
    private static final Sql GRID = load("grid.sql");
    private static final Sql PAST_RESULTS = load("history.sql");
    private static final Sql LAUNCHES = load("launches.sql");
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

    /** Closing it closes the database. */
    public ArchiveQuestions(Database database) {
        this.database = database;
    }

    @Override
    public List<ListedRun> runs(RunFilter filter, Slice slice) {
        return StoredRuns.list(database, filter, slice);
    }

    @Override
    public List<LaneState> lanes(Slice slice) {
        return new Overview(database).lanes(slice);
    }

    @Override
    public List<Lane> laneNames() {
        return database.list(LANE_NAMES, row -> new Lane(row.text("suite"), row.text("device")));
    }

    @Override
    public Table jobs(Slice slice) {
        return page(JOBS, slice);
    }

    @Override
    public Run findRun(String reference, Scope scope) {
        return StoredRuns.atLeastOne(database, scope).find(reference);
    }

    @Override
    public Optional<Run> run(String runId) {
        return StoredRuns.withId(database, runId);
    }

    @Override
    public Table summary(String runId) {
        return database.query(SUMMARY, runId);
    }

    @Override
    public RunDetails details(Run run) {
        return new RunReports(database).details(run);
    }

    @Override
    public void forEachResult(Run run, int limit, Consumer<TestResult> action) {
        new RunReports(database).forEachResult(run, limit, action);
    }

    @Override
    public Map<TestResult.Standing, Long> resultCounts(Run run) {
        return new RunReports(database).standings(run);
    }

    @Override
    public RunTimings timings(Run run, int limit) {
        return new RunReports(database).timings(run, limit);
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
                runId,
                () -> database.query(EXECUTION, runId, test, subtest, iteration, WORST_FIRST, PASSES, FAILURES),
                () -> database.query(PRUNED_EXECUTION, runId, test, subtest, iteration));
    }

    @Override
    public Table grid(String runId, @Nullable String search, Slice slice) {
        return PrunedRuns.unlessPruned(
                database, runId, () -> page(GRID, slice, runId, search, WORST_FIRST, PASSES, FAILURES));
    }

    @Override
    public Table pastResults(String runId, String test, @Nullable String subtest, Slice slice) {
        List<LaneRun> runs = run(runId)
                .map(run -> StoredRuns.in(database, Scope.of(run.lane())).mainAndBranchOf(run))
                .orElse(List.of());
        return page(PAST_RESULTS, slice, StoredRuns.ids(runs), test, subtest);
    }

    @Override
    public Table launches(String runId, ExecutionFilter executions, Slice slice) {
        return page(LAUNCHES, slice, runId, executions.test(), executions.subtest(), executions.iteration());
    }

    @Override
    public Table series(String runId, @Nullable String search, Slice slice) {
        return page(SERIES, slice, runId, search);
    }

    @Override
    public Found<StoredFinding> findings(String runId, @Nullable String test, Slice slice) {
        return new RunEvidence(database).findings(runId, test, slice);
    }

    @Override
    public Found<StoredBuild> builds(String runId, ExecutionFilter executions, StoredBuild.Which which, Slice slice) {
        return new RunEvidence(database).builds(runId, executions, which, slice);
    }

    @Override
    public Found<StoredApiError> apiErrors(String runId, ExecutionFilter executions, Slice slice) {
        return new RunEvidence(database).apiErrors(runId, executions, slice);
    }

    @Override
    public Found<StoredStack> stacks(String runId, ExecutionFilter executions, Slice slice) {
        return new RunEvidence(database).stacks(runId, executions, slice);
    }

    @Override
    public List<EvidencePiece> pieces(String runId, String hashStart) {
        return new RunEvidence(database).startingWith(runId, hashStart);
    }

    @Override
    public Optional<EvidenceContent> content(EvidencePiece piece) {
        return piece.state() == EvidencePiece.Availability.STORED
                ? database.evidence().verified(piece.hash()).map(EvidenceContent::new)
                : Optional.empty();
    }

    @Override
    public List<LogPiece> logAfter(String runId, long seq, int limit) {
        return database.list(LOG, ArchiveQuestions::piece, runId, seq, Long.MAX_VALUE, false, limit);
    }

    @Override
    public List<LogPiece> logBefore(String runId, long seq, int limit) {
        return database.list(LOG, ArchiveQuestions::piece, runId, -1L, seq, true, limit);
    }

    @Override
    public Diff diff(@Nullable String before, String after, Scope scope, double threshold, Slice slice) {
        return new Diffs(database).compare(before, after, scope, threshold, slice);
    }

    @Override
    public ClassifiedTests classes(Scope scope, Set<TestClass> classes, @Nullable String nameContains, int limit) {
        StoredRuns runs = StoredRuns.in(database, scope);
        return new TestClasses(database, runs).over(runs.windows(), classes, nameContains, limit);
    }

    @Override
    public ClassifiedTests classesWithin(Run run, Set<TestClass> classes, @Nullable String nameContains, int limit) {
        StoredRuns runs = StoredRuns.in(database, Scope.of(run.lane()));
        return new TestClasses(database, runs).over(List.of(List.of(runs.facts(run))), classes, nameContains, limit);
    }

    @Override
    public ExpectationFile expectations(Scope scope, ExpectationFile.Kind kind) {
        return ExpectationFiles.of(database, scope).write(kind);
    }

    @Override
    public Found<Trend> trends(Scope scope, @Nullable String nameContains, int limit) {
        return new Trends(database).in(scope, nameContains, limit);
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
        return page(ALERT_TESTS, slice, alertId);
    }

    @Override
    public Found<StoredFinding> alertFindings(String alertId, Slice slice) {
        return new RunEvidence(database).alertFindings(alertId, slice);
    }

    @Override
    public void close() {
        database.close();
    }

    private Table page(Sql sql, Slice slice, @Nullable Object... parameters) {
        return database.query(sql, paged(slice, parameters));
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
