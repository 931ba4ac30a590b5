package io.clpulse.query.questions;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;

import io.clpulse.processors.flakiness.Classification;
import io.clpulse.processors.flakiness.TestClass;
import io.clpulse.query.questions.ClassifiedTest.LastFailure;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.Status;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells flaky tests from broken, fixed and stable ones, over each lane's latest runs. */
public final class TestClasses {
    private static final Sql CLASSES = Sql.load(TestClasses.class, "test-classes.sql");
    private static final Sql COUNT = Sql.load(TestClasses.class, "test-count.sql");
    private static final List<TestClass> CLASS_ORDER =
            List.of(TestClass.FLAKY, TestClass.BROKEN, TestClass.FIXED, TestClass.STABLE);
    private static final Comparator<ClassifiedTest> ORDER = comparing(
                    (ClassifiedTest test) -> CLASS_ORDER.indexOf(test.testClass()))
            .thenComparing(test -> -test.rate().low())
            .thenComparing(ClassifiedTest::suite)
            .thenComparing(ClassifiedTest::device)
            .thenComparing(ClassifiedTest::test)
            .thenComparing(ClassifiedTest::subtest, nullsFirst(naturalOrder()));

    private final Database database;

    /**
     * The tests listed, and how many there are.
     *
     * @param tests flaky ones first, the surest to fail at the top; then broken, fixed and stable ones
     * @param matching the number of tests and subtests in the classes asked for, listed or not
     * @param flakyTests the number of flaky tests, subtests aside
     * @param brokenTests the number of broken tests, subtests aside
     * @param allTests the number of tests of any class, subtests aside
     * @param runs the number of runs behind the answer
     */
    public record Answer(
            List<ClassifiedTest> tests, long matching, long flakyTests, long brokenTests, long allTests, int runs) {}

    public TestClasses(Database database) {
        this.database = database;
    }

    /** Over the history of each lane in scope. */
    public Answer in(Scope scope, Set<TestClass> classes, @Nullable String nameContains, int limit) {
        return over(LaneWindow.of(new Runs(database).in(scope)), classes, nameContains, limit);
    }

    /** Over the iterations of one run alone, whatever its branch. */
    public Answer within(Run run, Set<TestClass> classes, @Nullable String nameContains, int limit) {
        return over(List.of(new LaneWindow(run.lane(), List.of(run))), classes, nameContains, limit);
    }

    Answer over(List<LaneWindow> windows, Set<TestClass> classes, @Nullable String nameContains, int limit) {
        List<ClassifiedTest> listed = new ArrayList<>();
        Map<TestClass, Long> withSubtests = new EnumMap<>(TestClass.class);
        Map<TestClass, Long> tests = new EnumMap<>(TestClass.class);
        long allTests = 0;
        for (LaneWindow window : windows) {
            Consumer<Row> add = row -> {
                ClassifiedTest test = classify(window, row);
                if (row.number("alike_place") == 1) {
                    withSubtests.merge(test.testClass(), row.number("alike"), Long::sum);
                    tests.merge(test.testClass(), row.number("alike_tests"), Long::sum);
                }
                if (classes.contains(test.testClass())) {
                    listed.add(test);
                }
            };
            database.forEach(
                    CLASSES,
                    add,
                    window.runIds(),
                    nameContains,
                    classes.contains(TestClass.STABLE),
                    Math.max(1, limit));
            allTests += database.list(COUNT, row -> row.number("tests"), window.runIds(), nameContains)
                    .get(0);
        }
        return new Answer(
                listed.stream().sorted(ORDER).limit(limit).toList(),
                classes.stream()
                        .mapToLong(wanted -> withSubtests.getOrDefault(wanted, 0L))
                        .sum(),
                tests.getOrDefault(TestClass.FLAKY, 0L),
                tests.getOrDefault(TestClass.BROKEN, 0L),
                allTests,
                windows.stream().mapToInt(window -> window.runs().size()).sum());
    }

    private static ClassifiedTest classify(LaneWindow window, Row row) {
        TestHistory history = TestHistory.of(window, Lists.numbers(row, "tallies"));
        Classification classification = history.classify();
        Long place = row.numberOrNull("last_failed_place");
        LastFailure lastFailure = place == null
                ? null
                : new LastFailure(
                        window.runs().get(place.intValue() - 1),
                        Names.parse(Status.class, row.text("status")),
                        Lists.integers(row, "failed_iterations"),
                        row.textOrNull("message"),
                        row.textOrNull("location"));
        return new ClassifiedTest(
                window.lane().suite(),
                window.lane().device(),
                row.text("test"),
                row.textOrNull("subtest"),
                classification.testClass(),
                history.start(classification),
                classification.rate(),
                history.runCount(),
                history.failedRunCount(),
                lastFailure);
    }
}
