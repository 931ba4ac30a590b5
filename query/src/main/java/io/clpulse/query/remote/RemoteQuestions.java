package io.clpulse.query.remote;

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
import io.clpulse.schemas.Table;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.problem.EnvironmentException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Answers from a server, which puts each question to its archive. It is thread-safe. */
public final class RemoteQuestions implements Questions {
    /** Nearly every source or log fits, and a reproducer that is only named costs little. */
    private static final int FIRST_EVIDENCE_BYTES = 256 << 10;

    private final AskedServer server;

    public RemoteQuestions(AskedServer server) {
        this.server = server;
    }

    @Override
    public List<ListedRun> runs(RunFilter filter, Slice slice) {
        return server.list(new Question.ListRuns(filter, slice));
    }

    @Override
    public List<LaneState> lanes(Slice slice) {
        return server.list(new Question.ListLanes(slice));
    }

    @Override
    public List<Lane> laneNames() {
        return server.list(new Question.LaneNames());
    }

    @Override
    public Table jobs(Slice slice) {
        return server.one(new Question.Jobs(slice));
    }

    @Override
    public Run findRun(String reference, Scope scope) {
        return server.one(new Question.FindRun(reference, scope));
    }

    @Override
    public Optional<Run> run(String runId) {
        return server.list(new Question.RunWithId(runId)).stream().findAny();
    }

    @Override
    public Table summary(String runId) {
        return server.one(new Question.RunSummary(runId));
    }

    @Override
    public RunDetails details(Run run) {
        return server.one(new Question.Details(run));
    }

    @Override
    public RunTimings timings(Run run, int limit) {
        return server.one(new Question.Timings(run, limit));
    }

    @Override
    public Found<FailureGroup> failures(Run run, int limit) {
        return server.one(new Question.FailedGroups(run, limit));
    }

    @Override
    public Found<FailureGroup> unfinished(Run run, int limit) {
        return server.one(new Question.UnfinishedGroups(run, limit));
    }

    @Override
    public Table tests(String runId, ResultFilter filter, boolean onlyFlaky, Slice slice) {
        return server.one(new Question.Tests(runId, filter, onlyFlaky, slice));
    }

    @Override
    public Table verdicts(
            String runId, ResultFilter filter, ExecutionFilter executions, @Nullable String order, Slice slice) {
        return server.one(new Question.Verdicts(runId, filter, executions, order, slice));
    }

    @Override
    public Table execution(String runId, String test, @Nullable String subtest, @Nullable Long iteration) {
        return server.one(new Question.Execution(runId, test, subtest, iteration));
    }

    @Override
    public Table grid(String runId, @Nullable String search, Slice slice) {
        return server.one(new Question.Grid(runId, search, slice));
    }

    @Override
    public Table pastResults(String runId, String test, @Nullable String subtest, Slice slice) {
        return server.one(new Question.PastResults(runId, test, subtest, slice));
    }

    @Override
    public Table series(String runId, @Nullable String search, Slice slice) {
        return server.one(new Question.Series(runId, search, slice));
    }

    @Override
    public Found<StoredFinding> findings(String runId, @Nullable String test, Slice slice) {
        return server.one(new Question.Findings(runId, test, slice));
    }

    @Override
    public Found<StoredBuild> builds(String runId, ExecutionFilter executions, StoredBuild.Which which, Slice slice) {
        return server.one(new Question.Builds(runId, executions, which, slice));
    }

    @Override
    public Found<StoredApiError> apiErrors(String runId, ExecutionFilter executions, Slice slice) {
        return server.one(new Question.ApiErrors(runId, executions, slice));
    }

    @Override
    public Found<StoredStack> stacks(String runId, ExecutionFilter executions, Slice slice) {
        return server.one(new Question.Stacks(runId, executions, slice));
    }

    @Override
    public List<EvidencePiece> pieces(String runId, String hashStart) {
        return server.list(new Question.Pieces(runId, hashStart));
    }

    @Override
    public List<LogPiece> logAfter(String runId, long seq, int limit) {
        return server.list(new Question.LogAfter(runId, seq, limit));
    }

    @Override
    public List<LogPiece> logBefore(String runId, long seq, int limit) {
        return server.list(new Question.LogBefore(runId, seq, limit));
    }

    @Override
    public Diff diff(@Nullable String before, String after, Scope scope, double threshold, Slice slice) {
        return server.one(new Question.Compare(before, after, scope, threshold, slice));
    }

    @Override
    public ClassifiedTests classes(Scope scope, Set<TestClass> classes, @Nullable String nameContains, int limit) {
        return server.one(new Question.Classes(scope, classes, nameContains, limit));
    }

    @Override
    public ClassifiedTests classesWithin(Run run, Set<TestClass> classes, @Nullable String nameContains, int limit) {
        return server.one(new Question.ClassesWithin(run, classes, nameContains, limit));
    }

    @Override
    public ExpectationFile expectations(Scope scope, ExpectationFile.Kind kind) {
        return server.one(new Question.ExpectationLines(scope, kind));
    }

    @Override
    public Found<Trend> trends(Scope scope, @Nullable String nameContains, int limit) {
        return server.one(new Question.ListTrends(scope, nameContains, limit));
    }

    @Override
    public Found<StoredAlert> alerts(Scope scope, Set<StoredAlert.State> states, Set<AlertKind> kinds, Slice slice) {
        return server.one(new Question.ListAlerts(scope, states, kinds, slice));
    }

    @Override
    public Optional<StoredAlert> alert(String alertId, int mostTests) {
        return server.list(new Question.AlertWithId(alertId, mostTests)).stream()
                .findAny();
    }

    @Override
    public StoredAlert findAlert(String reference, int mostTests) {
        return server.one(new Question.FindAlert(reference, mostTests));
    }

    @Override
    public Table alertTests(String alertId, Slice slice) {
        return server.one(new Question.AlertTests(alertId, slice));
    }

    @Override
    public Found<StoredFinding> alertFindings(String alertId, Slice slice) {
        return server.one(new Question.AlertFindings(alertId, slice));
    }

    @Override
    public void forEachResult(Run run, int limit, Consumer<TestResult> action) {
        server.forEach(new Question.Results(run, limit), action);
    }

    @Override
    public Map<TestResult.Standing, Long> resultCounts(Run run) {
        Map<TestResult.Standing, Long> counts = new LinkedHashMap<>();
        server.forEach(new Question.ResultCounts(run), count -> counts.put(count.standing(), count.results()));
        return counts;
    }

    @Override
    public Optional<EvidenceContent> content(EvidencePiece piece) {
        return bytes(piece, 0, FIRST_EVIDENCE_BYTES)
                .map(start -> new EvidenceContent((firstByte, mostBytes) -> {
                    long end = firstByte + mostBytes;
                    if (start.length < FIRST_EVIDENCE_BYTES || end <= start.length) {
                        return Arrays.copyOfRange(
                                start, (int) Math.min(firstByte, start.length), (int) Math.min(end, start.length));
                    }
                    return bytes(piece, firstByte, mostBytes)
                            .orElseThrow(() -> new EnvironmentException(
                                    "evidence " + piece.shortHash() + " was pruned while it was read"));
                }));
    }

    @Override
    public void trace(String runId, Consumer<String> text) {
        server.forEach(new Question.TraceText(runId), text);
    }

    @Override
    public void close() {
        // Java 17 cannot close an HTTP client; its connections end when they are idle.
    }

    private Optional<byte[]> bytes(EvidencePiece piece, long firstByte, int mostBytes) {
        return server.list(new Question.EvidenceBytes(piece, firstByte, mostBytes)).stream()
                .findAny();
    }
}
