package io.clpulse.query.archive;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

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
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lists the classes that the judgement gives the tests of one window. */
final class TestClasses {
    private static final Sql LAST_FAILURES = Sql.load(TestClasses.class, "last-failures.sql");
    private static final Sql COUNT = Sql.load(TestClasses.class, "test-count.sql");
    private static final List<TestClass> CLASS_ORDER =
            List.of(TestClass.FLAKY, TestClass.BROKEN, TestClass.FIXED, TestClass.STABLE);

    static final Comparator<ClassifiedTest> ORDER = comparing(
                    (ClassifiedTest test) -> CLASS_ORDER.indexOf(test.testClass()))
            .thenComparingDouble(test -> -test.rate().low())
            .thenComparing(ClassifiedTest::suite)
            .thenComparing(ClassifiedTest::device)
            .thenComparing(ClassifiedTest::test)
            .thenComparing(ClassifiedTest::subtest, nullsFirst(naturalOrder()));

    private final LaneWindow window;
    private final @Nullable String nameContains;
    private final List<TestStanding> standings;

    /** The counts of {@link ClassifiedTests} for one window. Only those by class count subtests too. */
    record Tally(Map<TestClass, Long> byClass, long flakyTests, long brokenTests, long allTests, int runs) {
        long inClasses(Collection<TestClass> classes) {
            return classes.stream()
                    .mapToLong(testClass -> byClass.getOrDefault(testClass, 0L))
                    .sum();
        }
    }

    private record Failed(String runId, TestName name) {}

    TestClasses(LaneWindow window, boolean withStable, @Nullable String nameContains) {
        this.window = window;
        this.nameContains = nameContains;
        this.standings = new Histories(window.database())
                .standings(window.runs(), withStable, nameContains).stream()
                        .filter(test -> test.subject().test() != null)
                        .toList();
    }

    Tally tally() {
        return new Tally(
                standings.stream()
                        .collect(groupingBy(test -> test.classification().testClass(), counting())),
                countTests(standings, TestClass.FLAKY),
                countTests(standings, TestClass.BROKEN),
                window.database()
                        .list(COUNT, row -> row.number("tests"), window.ids(), nameContains)
                        .get(0),
                window.runs().size());
    }

    /** In their order. */
    List<ClassifiedTest> first(Collection<TestClass> classes, int limit) {
        List<TestStanding> listed = standings.stream()
                .filter(test -> classes.contains(test.classification().testClass()))
                .map(test -> Map.entry(classified(test, Map.of()), test))
                .sorted(Map.Entry.comparingByKey(ORDER))
                .limit(limit)
                .map(Map.Entry::getValue)
                .toList();
        Map<Failed, Row> failures = lastFailures(listed);
        return listed.stream().map(test -> classified(test, failures)).toList();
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
            window.database()
                    .ofRuns(Set.copyOf(runIds))
                    .list(LAST_FAILURES, row -> row, runIds, names)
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
                        window.stored().shown(failed),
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
                window.stored().shown(test.since()),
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
