package io.clpulse.query.archive;

import static java.util.Comparator.comparing;

import io.clpulse.processors.history.LaneRun;
import io.clpulse.query.questions.FailureGroup;
import io.clpulse.query.questions.FailureGroup.FailedTest;
import io.clpulse.query.questions.Found;
import io.clpulse.query.questions.Run;
import io.clpulse.schemas.avro.FailureMark;
import io.clpulse.schemas.avro.Mark;
import io.clpulse.schemas.avro.RunReference;
import io.clpulse.schemas.avro.Status;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Groups a run's failures by cause, and shows the judgement's marks. It works on a run that is still going. */
final class FailureGroups {
    private static final Sql FAILURES = Sql.load(FailureGroups.class, "wrong-verdicts.sql", "failures.sql");
    private static final int TESTS_PER_GROUP = 500;

    private final Database database;

    /** A group while its rows come in. The query lists a sample of each bucket's tests, with the bucket's totals. */
    private static final class Members {
        final FailureCause cause;
        final Row first;
        final Map<TestName, FailedTest> tests = new LinkedHashMap<>();
        Mark mark = Mark.FLAKY;
        long failures;
        long unlistedTests;

        Members(FailureCause cause, Row first) {
            this.cause = cause;
            this.first = first;
        }

        void add(Row row, FailedTest test) {
            tests.merge(TestName.of(row), test, Members::merged);
            mark = test.mark().compareTo(mark) < 0 ? test.mark() : mark;
            unlistedTests--;
            if (row.number("place") == 1) {
                failures += row.number("bucket_failures");
                unlistedTests += row.number("bucket_tests");
            }
        }

        List<FailedTest> listed() {
            return tests.values().stream()
                    .sorted(comparing(FailedTest::mark))
                    .limit(TESTS_PER_GROUP)
                    .toList();
        }

        FailureGroup group(KernelComparison comparison) {
            return new FailureGroup(
                    cause.id(),
                    cause.status(),
                    first.textOrNull("message"),
                    first.textOrNull("location"),
                    mark,
                    failures,
                    tests.size() + unlistedTests,
                    listed(),
                    comparison.failures(),
                    comparison.passes(),
                    comparison.kernels());
        }

        private static FailedTest merged(FailedTest one, FailedTest other) {
            List<Integer> iterations = Stream.concat(one.iterations().stream(), other.iterations().stream())
                    .sorted()
                    .limit(100)
                    .toList();
            return new FailedTest(
                    one.test(),
                    one.subtest(),
                    one.mark(),
                    one.reason(),
                    one.explanation(),
                    one.since(),
                    one.failures() + other.failures(),
                    iterations,
                    one.rerun());
        }
    }

    FailureGroups(Database database) {
        this.database = database;
    }

    Found<FailureGroup> of(Run run, int limit) {
        return grouped(run, FailureCause.FAILURES, StoredRuns.marksOf(database, run.runId()), limit);
    }

    Found<FailureGroup> unfinishedIn(Run run, int limit) {
        return grouped(run, Set.of(Status.INCOMPLETE), List.of(), limit);
    }

    private Found<FailureGroup> grouped(Run run, Set<Status> statuses, List<FailureMark> marks, int limit) {
        List<FailureMark> excused =
                marks.stream().filter(mark -> mark.getMark() != Mark.NEW).toList();
        Object[] parameters = {
            List.of(run.runId()),
            statuses,
            TESTS_PER_GROUP,
            excused.stream().map(FailureMark::getTest).toList(),
            excused.stream()
                    .map(mark -> Objects.requireNonNullElse(mark.getSubtest(), ""))
                    .toList()
        };
        List<Row> rows = PrunedRuns.aboutFailures(
                database,
                List.of(run.runId()),
                FAILURES,
                sql -> database.ofRuns(List.of(run.runId())).list(sql, row -> row, parameters));
        if (rows.isEmpty()) {
            return new Found<>(List.of(), 0);
        }
        DiffSides sides = new DiffSides(database);
        StoredRuns lane = sides.runsOf(run.lane());
        String runBefore = sides.before(List.of(lane.facts(run.runId()))).stream()
                .max(LaneRun.ORDER)
                .map(LaneRun::runId)
                .orElse(null);
        Map<TestName, FailureMark> marksByName = new HashMap<>();
        marks.forEach(mark -> marksByName.put(new TestName(mark.getTest(), mark.getSubtest()), mark));
        Map<FailureCause, Members> causes = new LinkedHashMap<>();
        Map<String, FailureCause> buckets = new HashMap<>();
        for (Row row : rows) {
            FailureCause cause = buckets.computeIfAbsent(row.text("bucket"), bucket -> FailureCause.of(row));
            causes.computeIfAbsent(cause, key -> new Members(key, row))
                    .add(row, failed(row, marksByName.get(TestName.of(row)), lane));
        }
        List<Members> shown = causes.values().stream()
                .sorted(comparing((Members members) -> members.mark).thenComparing(members -> -members.failures))
                .limit(limit)
                .toList();
        List<KernelComparison> comparisons = KernelComparison.of(
                database, run, runBefore, shown.stream().map(Members::listed).toList());
        return new Found<>(
                IntStream.range(0, shown.size())
                        .mapToObj(at -> shown.get(at).group(comparisons.get(at)))
                        .toList(),
                causes.size());
    }

    /** Nothing excuses a failure that has no mark. */
    private static FailedTest failed(Row row, @Nullable FailureMark mark, StoredRuns lane) {
        RunReference since = mark == null ? null : mark.getSince();
        return new FailedTest(
                row.text("test"),
                row.textOrNull("subtest"),
                mark == null ? Mark.NEW : mark.getMark(),
                mark == null ? null : mark.getReason(),
                mark == null ? null : mark.getExplanation(),
                since == null
                        ? null
                        : lane.cited(since.getRunId()).map(lane::shown).orElse(null),
                row.number("failures"),
                AnswerRows.integers(row, "iterations"),
                row.textOrNull("rerun"));
    }
}
