package io.clpulse.query.archive;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;

import io.clpulse.processors.flakiness.TestClass;
import io.clpulse.processors.history.LaneRun;
import io.clpulse.processors.history.TestStanding;
import io.clpulse.query.history.Histories;
import io.clpulse.query.questions.ClassifiedTest;
import io.clpulse.query.questions.ClassifiedTest.LastFailure;
import io.clpulse.query.questions.ClassifiedTests;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.Status;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lists the classes that the judgement gives tests. */
final class TestClasses {
    private static final Sql LAST_FAILURES = Sql.load(TestClasses.class, "last-failures.sql");
    private static final Sql COUNT = Sql.load(TestClasses.class, "test-count.sql");
    private static final List<TestClass> CLASS_ORDER =
            List.of(TestClass.FLAKY, TestClass.BROKEN, TestClass.FIXED, TestClass.STABLE);
    private static final Comparator<TestStanding> ORDER = comparing((TestStanding test) ->
                    CLASS_ORDER.indexOf(test.classification().testClass()))
            .thenComparing(test -> -test.classification().rate().low())
            .thenComparing(test -> test.since().lane().key())
            .thenComparing(test -> name(test).test())
            .thenComparing(test -> test.subject().subtest(), nullsFirst(naturalOrder()));

    private final Database database;
    private final StoredRuns runs;

    private record Failed(String runId, TestName name) {}

    TestClasses(Database database, StoredRuns runs) {
        this.database = database;
        this.runs = runs;
    }

    /** Each window holds runs of one lane. */
    ClassifiedTests over(
            List<List<LaneRun>> windows, Set<TestClass> classes, @Nullable String nameContains, int limit) {
        List<TestStanding> all = new ArrayList<>();
        long allTests = 0;
        for (List<LaneRun> window : windows) {
            new Histories(database)
                    .standings(window, classes.contains(TestClass.STABLE), nameContains).stream()
                            .filter(test -> test.subject().test() != null)
                            .forEach(all::add);
            allTests += database.list(COUNT, row -> row.number("tests"), StoredRuns.ids(window), nameContains)
                    .get(0);
        }
        List<TestStanding> matching = all.stream()
                .filter(test -> classes.contains(test.classification().testClass()))
                .toList();
        List<TestStanding> listed = matching.stream().sorted(ORDER).limit(limit).toList();
        Map<Failed, Row> failures = lastFailures(listed);
        return new ClassifiedTests(
                listed.stream().map(test -> classified(test, failures)).toList(),
                matching.size(),
                countTests(all, TestClass.FLAKY),
                countTests(all, TestClass.BROKEN),
                allTests,
                windows.stream().mapToInt(List::size).sum());
    }

    private Map<Failed, Row> lastFailures(List<TestStanding> tests) {
        List<String> runIds = new ArrayList<>();
        List<String> names = new ArrayList<>();
        for (TestStanding test : tests) {
            if (test.lastFailed() != null) {
                runIds.add(test.lastFailed().runId());
                names.add(name(test).test());
            }
        }
        Map<Failed, Row> failures = new HashMap<>();
        if (!runIds.isEmpty()) {
            database.list(LAST_FAILURES, row -> row, runIds, names)
                    .forEach(row -> failures.put(new Failed(row.text("run_id"), TestName.of(row)), row));
        }
        return failures;
    }

    private ClassifiedTest classified(TestStanding test, Map<Failed, Row> failures) {
        TestName name = name(test);
        LaneRun failed = test.lastFailed();
        Row row = failed == null ? null : failures.get(new Failed(failed.runId(), name));
        LastFailure lastFailure = failed == null || row == null
                ? null
                : new LastFailure(
                        runs.shown(failed),
                        Names.parse(Status.class, row.text("status")),
                        AnswerRows.integers(row, "failed_iterations"),
                        row.textOrNull("message"),
                        row.textOrNull("location"));
        Lane lane = test.since().lane();
        return new ClassifiedTest(
                lane.suite(),
                lane.device(),
                name.test(),
                name.subtest(),
                test.classification().testClass(),
                runs.shown(test.since()),
                test.classification().rate(),
                test.runs(),
                test.failedRuns(),
                lastFailure);
    }

    private static long countTests(List<TestStanding> tests, TestClass testClass) {
        return tests.stream()
                .filter(test -> test.subject().subtest() == null
                        && test.classification().testClass() == testClass)
                .count();
    }

    private static TestName name(TestStanding test) {
        return new TestName(
                Objects.requireNonNull(test.subject().test()), test.subject().subtest());
    }
}
