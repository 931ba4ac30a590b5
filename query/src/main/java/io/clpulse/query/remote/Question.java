package io.clpulse.query.remote;

import io.clpulse.processors.flakiness.TestClass;
import io.clpulse.query.questions.ClassifiedTests;
import io.clpulse.query.questions.Diff;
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
import io.clpulse.schemas.problem.InputException;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A call of {@link Questions} as it travels to a server. A record's name and fields are its form on the wire, so they
 * are only ever added to. An answer is any number of parts.
 */
public sealed interface Question<A> {
    /** Of a table that only the page shows. Such a table can have a row for each launch, and is held in memory. */
    int TABLE_ROWS = 10_000;

    int LOG_PIECES = 100;
    int EVIDENCE_BYTES = 4 << 20;

    void answer(Questions archive, Consumer<A> parts);

    record ListRuns(RunFilter filter, Slice slice) implements Question<ListedRun> {
        @Override
        public void answer(Questions archive, Consumer<ListedRun> parts) {
            archive.runs(filter, slice).forEach(parts);
        }
    }

    record ListLanes(Slice slice) implements Question<LaneState> {
        @Override
        public void answer(Questions archive, Consumer<LaneState> parts) {
            archive.lanes(slice).forEach(parts);
        }
    }

    record LaneNames() implements Question<Lane> {
        @Override
        public void answer(Questions archive, Consumer<Lane> parts) {
            archive.laneNames().forEach(parts);
        }
    }

    record Jobs(Slice slice) implements Question<Table> {
        @Override
        public void answer(Questions archive, Consumer<Table> parts) {
            parts.accept(archive.jobs(page(slice)));
        }
    }

    record FindRun(String reference, Scope scope) implements Question<Run> {
        @Override
        public void answer(Questions archive, Consumer<Run> parts) {
            parts.accept(archive.findRun(reference, scope));
        }
    }

    record RunWithId(String runId) implements Question<Run> {
        @Override
        public void answer(Questions archive, Consumer<Run> parts) {
            archive.run(runId).ifPresent(parts);
        }
    }

    record RunSummary(String runId) implements Question<Table> {
        @Override
        public void answer(Questions archive, Consumer<Table> parts) {
            parts.accept(archive.summary(runId));
        }
    }

    record Details(Run run) implements Question<RunDetails> {
        @Override
        public void answer(Questions archive, Consumer<RunDetails> parts) {
            parts.accept(archive.details(run));
        }
    }

    record Timings(Run run, int limit) implements Question<RunTimings> {
        @Override
        public void answer(Questions archive, Consumer<RunTimings> parts) {
            parts.accept(archive.timings(run, limit));
        }
    }

    record FailedGroups(Run run, int limit) implements Question<Found<FailureGroup>> {
        @Override
        public void answer(Questions archive, Consumer<Found<FailureGroup>> parts) {
            parts.accept(archive.failures(run, limit));
        }
    }

    record UnfinishedGroups(Run run, int limit) implements Question<Found<FailureGroup>> {
        @Override
        public void answer(Questions archive, Consumer<Found<FailureGroup>> parts) {
            parts.accept(archive.unfinished(run, limit));
        }
    }

    record Tests(String runId, ResultFilter filter, boolean onlyFlaky, Slice slice) implements Question<Table> {
        @Override
        public void answer(Questions archive, Consumer<Table> parts) {
            parts.accept(archive.tests(runId, filter, onlyFlaky, page(slice)));
        }
    }

    record Verdicts(
            String runId,
            ResultFilter filter,
            ExecutionFilter executions,
            @Nullable String order,
            Slice slice) implements Question<Table> {
        @Override
        public void answer(Questions archive, Consumer<Table> parts) {
            parts.accept(archive.verdicts(runId, filter, executions, order, page(slice)));
        }
    }

    record Execution(
            String runId,
            String test,
            @Nullable String subtest,
            @Nullable Long iteration) implements Question<Table> {
        @Override
        public void answer(Questions archive, Consumer<Table> parts) {
            parts.accept(archive.execution(runId, test, subtest, iteration));
        }
    }

    record Grid(String runId, @Nullable String search, Slice slice) implements Question<Table> {
        @Override
        public void answer(Questions archive, Consumer<Table> parts) {
            parts.accept(archive.grid(runId, search, page(slice)));
        }
    }

    record PastResults(String runId, String test, @Nullable String subtest, Slice slice) implements Question<Table> {
        @Override
        public void answer(Questions archive, Consumer<Table> parts) {
            parts.accept(archive.pastResults(runId, test, subtest, page(slice)));
        }
    }

    record Series(String runId, @Nullable String search, Slice slice) implements Question<Table> {
        @Override
        public void answer(Questions archive, Consumer<Table> parts) {
            parts.accept(archive.series(runId, search, page(slice)));
        }
    }

    record Findings(String runId, @Nullable String test, Slice slice) implements Question<Found<StoredFinding>> {
        @Override
        public void answer(Questions archive, Consumer<Found<StoredFinding>> parts) {
            parts.accept(archive.findings(runId, test, slice));
        }
    }

    record Builds(String runId, ExecutionFilter executions, StoredBuild.Which which, Slice slice)
            implements Question<Found<StoredBuild>> {
        @Override
        public void answer(Questions archive, Consumer<Found<StoredBuild>> parts) {
            parts.accept(archive.builds(runId, executions, which, slice));
        }
    }

    record ApiErrors(String runId, ExecutionFilter executions, Slice slice) implements Question<Found<StoredApiError>> {
        @Override
        public void answer(Questions archive, Consumer<Found<StoredApiError>> parts) {
            parts.accept(archive.apiErrors(runId, executions, slice));
        }
    }

    record Stacks(String runId, ExecutionFilter executions, Slice slice) implements Question<Found<StoredStack>> {
        @Override
        public void answer(Questions archive, Consumer<Found<StoredStack>> parts) {
            parts.accept(archive.stacks(runId, executions, slice));
        }
    }

    record Pieces(String runId, String hashStart) implements Question<EvidencePiece> {
        @Override
        public void answer(Questions archive, Consumer<EvidencePiece> parts) {
            archive.pieces(runId, hashStart).forEach(parts);
        }
    }

    record LogAfter(String runId, long seq, int limit) implements Question<LogPiece> {
        @Override
        public void answer(Questions archive, Consumer<LogPiece> parts) {
            archive.logAfter(runId, seq, atMost(limit, LOG_PIECES)).forEach(parts);
        }
    }

    record LogBefore(String runId, long seq, int limit) implements Question<LogPiece> {
        @Override
        public void answer(Questions archive, Consumer<LogPiece> parts) {
            archive.logBefore(runId, seq, atMost(limit, LOG_PIECES)).forEach(parts);
        }
    }

    record Compare(@Nullable String before, String after, Scope scope, double threshold, Slice slice)
            implements Question<Diff> {
        @Override
        public void answer(Questions archive, Consumer<Diff> parts) {
            parts.accept(archive.diff(before, after, scope, threshold, slice));
        }
    }

    record Classes(
            Scope scope, Set<TestClass> classes, @Nullable String nameContains, int limit)
            implements Question<ClassifiedTests> {
        @Override
        public void answer(Questions archive, Consumer<ClassifiedTests> parts) {
            parts.accept(archive.classes(scope, classes, nameContains, limit));
        }
    }

    record ClassesWithin(
            Run run, Set<TestClass> classes, @Nullable String nameContains, int limit)
            implements Question<ClassifiedTests> {
        @Override
        public void answer(Questions archive, Consumer<ClassifiedTests> parts) {
            parts.accept(archive.classesWithin(run, classes, nameContains, limit));
        }
    }

    record ExpectationLines(Scope scope, ExpectationFile.Kind kind) implements Question<ExpectationFile> {
        @Override
        public void answer(Questions archive, Consumer<ExpectationFile> parts) {
            parts.accept(archive.expectations(scope, kind));
        }
    }

    record ListTrends(Scope scope, @Nullable String nameContains, int limit) implements Question<Found<Trend>> {
        @Override
        public void answer(Questions archive, Consumer<Found<Trend>> parts) {
            parts.accept(archive.trends(scope, nameContains, limit));
        }
    }

    record ListAlerts(Scope scope, Set<StoredAlert.State> states, Set<AlertKind> kinds, Slice slice)
            implements Question<Found<StoredAlert>> {
        @Override
        public void answer(Questions archive, Consumer<Found<StoredAlert>> parts) {
            parts.accept(archive.alerts(scope, states, kinds, slice));
        }
    }

    record AlertWithId(String alertId, int mostTests) implements Question<StoredAlert> {
        @Override
        public void answer(Questions archive, Consumer<StoredAlert> parts) {
            archive.alert(alertId, mostTests).ifPresent(parts);
        }
    }

    record FindAlert(String reference, int mostTests) implements Question<StoredAlert> {
        @Override
        public void answer(Questions archive, Consumer<StoredAlert> parts) {
            parts.accept(archive.findAlert(reference, mostTests));
        }
    }

    record AlertTests(String alertId, Slice slice) implements Question<Table> {
        @Override
        public void answer(Questions archive, Consumer<Table> parts) {
            parts.accept(archive.alertTests(alertId, page(slice)));
        }
    }

    record AlertFindings(String alertId, Slice slice) implements Question<Found<StoredFinding>> {
        @Override
        public void answer(Questions archive, Consumer<Found<StoredFinding>> parts) {
            parts.accept(archive.alertFindings(alertId, slice));
        }
    }

    record Results(Run run, int limit) implements Question<TestResult> {
        @Override
        public void answer(Questions archive, Consumer<TestResult> parts) {
            archive.forEachResult(run, limit, parts);
        }
    }

    record ResultCounts(Run run) implements Question<ResultCounts.Count> {
        record Count(TestResult.Standing standing, long results) {}

        @Override
        public void answer(Questions archive, Consumer<ResultCounts.Count> parts) {
            archive.resultCounts(run).forEach((standing, results) -> parts.accept(new Count(standing, results)));
        }
    }

    /** No part if the piece has no content. */
    record EvidenceBytes(EvidencePiece piece, long firstByte, int mostBytes) implements Question<byte[]> {
        @Override
        public void answer(Questions archive, Consumer<byte[]> parts) {
            archive.content(piece)
                    .ifPresent(content -> parts.accept(content.read(firstByte, atMost(mostBytes, EVIDENCE_BYTES))));
        }
    }

    record TraceText(String runId) implements Question<String> {
        @Override
        public void answer(Questions archive, Consumer<String> parts) {
            archive.trace(runId, parts);
        }
    }

    private static Slice page(Slice slice) {
        return new Slice(atMost(slice.limit(), TABLE_ROWS), slice.offset());
    }

    private static int atMost(int wanted, int most) {
        if (wanted > most) {
            throw new InputException("a server gives at most %d of these at once, not %d".formatted(most, wanted));
        }
        return wanted;
    }
}
