package io.clpulse.query.questions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;

import io.clpulse.processors.failures.FailureSignature;
import io.clpulse.processors.flakiness.Classification;
import io.clpulse.processors.flakiness.TestClass;
import io.clpulse.query.questions.FailureGroup.FailedTest;
import io.clpulse.query.questions.FailureGroup.Mark;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Status;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Groups a run's failures by cause. It works on a run that is still going. */
public final class FailureGroups {
    private static final Sql FAILURES = Sql.load(FailureGroups.class, "failures.sql");
    private static final Sql HISTORIES = Sql.load(FailureGroups.class, "test-histories.sql");
    private static final int TESTS_PER_GROUP = 500;

    private final Database database;

    /**
     * A run's groups.
     *
     * @param groups new ones first, then the largest
     * @param groupCount all groups, listed or not
     */
    public record Answer(List<FailureGroup> groups, int groupCount) {}

    private record Cause(String status, FailureSignature signature) {
        static Cause of(Row row) {
            return new Cause(
                    row.text("status"), FailureSignature.of(row.textOrNull("message"), row.textOrNull("location")));
        }

        String id() {
            String text = status + '\n' + signature.location() + '\n' + signature.message();
            return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().substring(0, 8);
        }
    }

    /** A group while its rows come in. The query lists a sample of each bucket's tests, with the bucket's totals. */
    private static final class Members {
        final Cause cause;
        final Row first;
        final Map<TestName, FailedTest> tests = new LinkedHashMap<>();
        Mark mark = Mark.FLAKY;
        long failures;
        long unlistedTests;

        Members(Cause cause, Row first) {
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
                    one.since(),
                    one.failures() + other.failures(),
                    iterations,
                    one.rerun());
        }
    }

    public FailureGroups(Database database) {
        this.database = database;
    }

    public Answer of(Run run, int limit) {
        return grouped(run, Set.of(Status.FAIL, Status.CRASH, Status.TIMEOUT, Status.UNEXPECTED_PASS), limit);
    }

    /** The executions that started and have no result, which are no failures. */
    public Answer unfinishedIn(Run run, int limit) {
        return grouped(run, Set.of(Status.INCOMPLETE), limit);
    }

    private Answer grouped(Run run, Set<Status> statuses, int limit) {
        LaneWindow window = LaneWindow.before(run, new Runs(database).in(Scope.of(run.lane())));
        String runBefore = window.runs().isEmpty()
                ? null
                : window.runIds().get(window.runs().size() - 1);
        List<Row> rows = database.list(FAILURES, row -> row, run.runId(), runBefore, TESTS_PER_GROUP, statuses);
        if (rows.isEmpty()) {
            return new Answer(List.of(), 0);
        }
        Map<TestName, List<Number>> histories = histories(window, rows);
        Map<Cause, Members> causes = new LinkedHashMap<>();
        Map<String, Cause> buckets = new HashMap<>();
        for (Row row : rows) {
            Cause cause = buckets.computeIfAbsent(row.text("bucket"), bucket -> Cause.of(row));
            TestHistory history = TestHistory.of(window, histories.getOrDefault(TestName.of(row), List.of()));
            causes.computeIfAbsent(cause, key -> new Members(key, row)).add(row, marked(row, run, history));
        }
        List<Members> shown = causes.values().stream()
                .sorted(comparing((Members members) -> members.mark).thenComparing(members -> -members.failures))
                .limit(limit)
                .toList();
        List<KernelComparison> comparisons = KernelComparison.of(
                database, run, runBefore, shown.stream().map(Members::listed).toList());
        return new Answer(
                IntStream.range(0, shown.size())
                        .mapToObj(at -> shown.get(at).group(comparisons.get(at)))
                        .toList(),
                causes.size());
    }

    private Map<TestName, List<Number>> histories(LaneWindow window, List<Row> failures) {
        Map<TestName, List<Number>> histories = new HashMap<>();
        if (!window.runs().isEmpty()) {
            List<String> tests =
                    failures.stream().map(row -> row.text("test")).distinct().toList();
            database.forEach(
                    HISTORIES,
                    row -> histories.put(TestName.of(row), Lists.numbers(row, "tallies")),
                    window.runIds(),
                    tests);
        }
        return histories;
    }

    private static FailedTest marked(Row row, Run run, TestHistory history) {
        Mark mark = Mark.NEW;
        Run since = null;
        if (Statuses.isFailure(Names.parse(Status.class, row.text("status")))) {
            history.add(run, (int) row.number("run_passes"), (int) row.number("run_failures"), row.flag("retried"));
            Classification classification = history.classify();
            Run start = history.start(classification);
            if (classification.testClass() == TestClass.BROKEN && !start.equals(run)) {
                mark = Mark.KNOWN;
                since = start;
            } else if (classification.testClass() != TestClass.BROKEN || row.flag("declared_flake")) {
                mark = Mark.FLAKY;
            }
        }
        List<Integer> iterations = Lists.integers(row, "iterations");
        return new FailedTest(
                row.text("test"),
                row.textOrNull("subtest"),
                mark,
                since,
                row.number("failures"),
                iterations,
                row.textOrNull("rerun"));
    }
}
