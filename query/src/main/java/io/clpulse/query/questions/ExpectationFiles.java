package io.clpulse.query.questions;

import static java.util.stream.Collectors.toSet;

import io.clpulse.ingest.expectations.ExpectationLines;
import io.clpulse.processors.flakiness.TestClass;
import io.clpulse.query.questions.ClassifiedTest.LastFailure;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.storage.Database;
import io.clpulse.storage.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The lines of Mesa's expectation files for one lane, from its history. */
public final class ExpectationFiles {
    private static final Sql UNTRIED = Sql.load(ExpectationFiles.class, "untried.sql");

    private final Database database;
    private final LaneWindow window;

    private ExpectationFiles(Database database, LaneWindow window) {
        this.database = database;
        this.window = window;
    }

    /** Throws an InputException unless the scope holds one lane with a history. */
    public static ExpectationFiles of(Database database, Scope scope) {
        List<LaneWindow> windows = LaneWindow.of(new Runs(database).atLeastOne(scope));
        if (windows.isEmpty()) {
            throw new InputException("no run on the main branch has ended yet, so there is no history to write from");
        }
        if (windows.size() > 1) {
            List<String> lanes = windows.stream()
                    .limit(5)
                    .map(window ->
                            window.lane().suite() + " on " + window.lane().device())
                    .toList();
            throw new InputException(
                    "an expectation file is for one suite on one device; choose with --suite and --device among "
                            + windows.size() + ": " + String.join("; ", lanes));
        }
        return new ExpectationFiles(database, windows.get(0));
    }

    public Lane lane() {
        return window.lane();
    }

    public int runCount() {
        return window.runs().size();
    }

    /** Broken tests, and the subtests that they never reach. One that has been skipped since is left out. */
    public List<String> fails() {
        List<ClassifiedTest> broken = classed(TestClass.BROKEN);
        Map<TestName, Status> untried = new HashMap<>();
        database.forEach(
                UNTRIED,
                row -> untried.put(TestName.of(row), Names.parse(Status.class, row.text("status"))),
                window.runIds(),
                broken.stream().map(ClassifiedTest::test).distinct().toList());
        Map<String, String> statuses = new TreeMap<>();
        for (ClassifiedTest test : broken) {
            Status latest = untried.get(new TestName(test.test(), test.subtest()));
            if (latest == null || Statuses.isUnfinished(latest)) {
                statuses.put(ExpectationLines.name(test.test(), test.subtest()), word(test));
            }
        }
        untried.forEach((name, status) -> {
            if (name.subtest() != null
                    && Statuses.isUnfinished(status)
                    && !untried.containsKey(new TestName(name.test(), null))) {
                statuses.put(ExpectationLines.name(name.test(), name.subtest()), ExpectationLines.status(status, null));
            }
        });
        return statuses.entrySet().stream()
                .map(line -> line.getKey() + "," + line.getValue())
                .toList();
    }

    /** A test's pattern would excuse all of its subtests, so the flaky ones among them stand for it. */
    public List<String> flakes() {
        List<ClassifiedTest> flaky = classed(TestClass.FLAKY);
        Set<String> withFlakySubtests = flaky.stream()
                .filter(test -> test.subtest() != null)
                .map(ClassifiedTest::test)
                .collect(toSet());
        return patterns(
                flaky.stream().filter(test -> test.subtest() != null || !withFlakySubtests.contains(test.test())));
    }

    /** Tests that are broken by running out of time, which each run would wait for again. */
    public List<String> skips() {
        String timeout = ExpectationLines.status(Status.TIMEOUT, null);
        return patterns(classed(TestClass.BROKEN).stream()
                .filter(test -> test.subtest() == null && word(test).equals(timeout)));
    }

    private List<ClassifiedTest> classed(TestClass testClass) {
        return new TestClasses(database)
                .over(List.of(window), Set.of(testClass), null, Integer.MAX_VALUE)
                .tests();
    }

    private static String word(ClassifiedTest test) {
        LastFailure failure = Objects.requireNonNull(test.lastFailure());
        return ExpectationLines.status(failure.status(), failure.message());
    }

    private static List<String> patterns(Stream<ClassifiedTest> tests) {
        return tests.map(test -> ExpectationLines.pattern(test.test(), test.subtest()))
                .distinct()
                .sorted()
                .toList();
    }
}
