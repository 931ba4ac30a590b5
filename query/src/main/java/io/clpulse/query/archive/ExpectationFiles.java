package io.clpulse.query.archive;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import io.clpulse.ingest.expectations.ExpectationLines;
import io.clpulse.processors.flakiness.TestClass;
import io.clpulse.processors.history.LaneRun;
import io.clpulse.query.questions.ClassifiedTest;
import io.clpulse.query.questions.ClassifiedTest.LastFailure;
import io.clpulse.query.questions.ExpectationFile;
import io.clpulse.query.questions.Scope;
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
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/** The lines of Mesa's expectation files for one lane, from its history. */
final class ExpectationFiles {
    private static final Sql UNTRIED = Sql.load(ExpectationFiles.class, "untried.sql");
    private static final Sql KINDS = Sql.load(ExpectationFiles.class, "run-kinds.sql");
    private static final Sql ENTRIES = Sql.load(ExpectationFiles.class, "entries.sql");
    private static final List<String> MILDEST_FIRST = List.of("Fail", "Timeout", "Crash");

    private final LaneWindow window;

    private ExpectationFiles(LaneWindow window) {
        this.window = window;
    }

    /** Throws an InputException unless the scope holds one lane with a history. */
    static ExpectationFiles of(Database database, Scope scope) {
        List<Lane> lanes = scope.lane().map(List::of).orElseGet(() -> withHistory(database, scope));
        if (lanes.size() > 1) {
            List<String> names = lanes.stream()
                    .limit(5)
                    .map(lane -> lane.suite() + " on " + lane.device())
                    .toList();
            throw new InputException(
                    "an expectation file is for one suite on one device; choose with --suite and --device among "
                            + lanes.size() + ": " + String.join("; ", names));
        }
        return new ExpectationFiles(lanes.stream()
                .map(lane -> LaneWindow.of(database, lane))
                .filter(window -> !window.runs().isEmpty())
                .findAny()
                .orElseThrow(() -> {
                    new RunSearch(database).requireARun(scope);
                    return new InputException(
                            "no run on the main branch has ended yet, so there is no history to write from");
                }));
    }

    /** A run of each kind tells whether its lane has a history. */
    private static List<Lane> withHistory(Database database, Scope scope) {
        List<LaneRun> runs = StoredRuns.among(database, database.list(KINDS, StoredRuns::id), scope)
                .all();
        return List.copyOf(
                StoredRuns.byLane(runs.stream().filter(LaneRun::isHistory).toList())
                        .keySet());
    }

    ExpectationFile write(ExpectationFile.Kind kind) {
        List<String> lines =
                switch (kind) {
                    case FAILS -> fails();
                    case FLAKES -> flakes();
                    case SKIPS -> skips();
                };
        return new ExpectationFile(window.lane(), window.runs().size(), lines);
    }

    /** Broken tests, and the subtests that they never reach. One that has been skipped since is left out. */
    private List<String> fails() {
        List<ClassifiedTest> broken = classed(TestClass.BROKEN);
        Map<TestName, Status> untried = new HashMap<>();
        window.database()
                .forEach(
                        UNTRIED,
                        row -> untried.put(TestName.of(row), Names.parse(Status.class, row.text("status"))),
                        window.ids(),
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
        addEntries(broken, statuses);
        return statuses.entrySet().stream()
                .map(line -> line.getKey() + "," + line.getValue())
                .toList();
    }

    /** To deqp-runner an entry is a test too, which ends as the worst of those in it. */
    private void addEntries(List<ClassifiedTest> broken, Map<String, String> statuses) {
        window.database()
                .forEach(
                        ENTRIES,
                        row -> {
                            String word = statuses.get(ExpectationLines.name(row.text("test"), null));
                            if (word != null && MILDEST_FIRST.contains(word)) {
                                statuses.merge(
                                        ExpectationLines.name(row.text("entry"), null),
                                        word,
                                        BinaryOperator.maxBy(comparing(MILDEST_FIRST::indexOf)));
                            }
                        },
                        window.ids(),
                        broken.stream().map(ClassifiedTest::test).distinct().toList());
    }

    /** A test's pattern would excuse all of its subtests, so the flaky ones among them stand for it. */
    private List<String> flakes() {
        List<ClassifiedTest> flaky = classed(TestClass.FLAKY);
        Set<String> withFlakySubtests = flaky.stream()
                .filter(test -> test.subtest() != null)
                .map(ClassifiedTest::test)
                .collect(toSet());
        return patterns(
                flaky.stream().filter(test -> test.subtest() != null || !withFlakySubtests.contains(test.test())));
    }

    /** Tests that are broken by running out of time, which each run would wait for again. */
    private List<String> skips() {
        String timeout = ExpectationLines.status(Status.TIMEOUT, null);
        return patterns(classed(TestClass.BROKEN).stream()
                .filter(test -> test.subtest() == null && word(test).equals(timeout)));
    }

    private List<ClassifiedTest> classed(TestClass testClass) {
        return new TestClasses(window, false, null).first(List.of(testClass), Integer.MAX_VALUE);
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
