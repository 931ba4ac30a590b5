package io.clpulse.cli.questions;

import static io.clpulse.cli.terminal.TerminalText.count;
import static java.util.Comparator.comparing;

import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.questions.document.Document;
import io.clpulse.processors.flakiness.TestClass;
import io.clpulse.query.questions.ClassifiedTest;
import io.clpulse.query.questions.ClassifiedTest.LastFailure;
import io.clpulse.query.questions.FailureGroups;
import io.clpulse.query.questions.Run;
import io.clpulse.query.questions.Runs;
import io.clpulse.query.questions.Scope;
import io.clpulse.query.questions.TestClasses;
import io.clpulse.storage.Database;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Tell flaky tests from broken and fixed ones, and group their failures by cause.")
public final class FlakyCommand implements Callable<Integer> {
    private static final int TESTS_SHOWN = 40;
    private static final int GROUPS_SHOWN = 5;
    private static final int TESTS_IN_A_GROUP = 10;

    @Mixin
    QueryOptions query = new QueryOptions();

    @Mixin
    AnswerOptions answer = new AnswerOptions();

    @Parameters(arity = "0..1", paramLabel = "TEXT", description = "Only tests with this text in their names.")
    @Nullable
    String text;

    @Option(
            names = "--run",
            paramLabel = "RUN",
            description = "Judge by one run's iterations alone: its id, or latest.")
    @Nullable
    String run;

    @Option(
            names = "--class",
            paramLabel = "CLASS",
            split = ",",
            description = "flaky, broken, fixed or stable. Default: all but stable.")
    Set<TestClass> classes = EnumSet.noneOf(TestClass.class);

    @Option(
            names = "--groups",
            description = "List only the failure groups of the latest run in which one of the tests failed.")
    boolean groupsOnly;

    @Override
    public Integer call() {
        try (Database database = query.open()) {
            TestClasses.Answer tests = classify(database);
            if (groupsOnly) {
                Optional<Run> failed = latestFailedRun(tests);
                FailureGroups.Answer groups = failed.map(
                                run -> new FailureGroups(database).of(run, answer.limit(TESTS_SHOWN)))
                        .orElse(new FailureGroups.Answer(List.of(), 0));
                answer.print(() -> GroupsView.COLUMNS.table(groups.groups()), () -> {
                    Document document = summary(tests);
                    failed.ifPresent(
                            run -> GroupsView.addTo(document, heading(run), groups, answer.limit(TESTS_SHOWN)));
                    return document;
                });
            } else {
                answer.print(() -> ClassesView.COLUMNS.table(tests.tests()), () -> document(database, tests));
            }
        }
        return ExitStatus.OK;
    }

    private TestClasses.Answer classify(Database database) {
        Scope scope = query.scope(database);
        Set<TestClass> wanted = classes.isEmpty() ? EnumSet.complementOf(EnumSet.of(TestClass.STABLE)) : classes;
        int limit = answer.limit(TESTS_SHOWN);
        return run == null
                ? new TestClasses(database).in(scope, wanted, text, limit)
                : new TestClasses(database)
                        .within(new Runs(database).find(run, scope).requireEnded(), wanted, text, limit);
    }

    private Document document(Database database, TestClasses.Answer tests) {
        Document document = summary(tests);
        ClassesView.addTo(document, tests);
        latestFailedRun(tests)
                .ifPresent(failed -> GroupsView.addTo(
                        document,
                        heading(failed),
                        new FailureGroups(database).of(failed, answer.limit(GROUPS_SHOWN)),
                        answer.limit(TESTS_IN_A_GROUP)));
        return document;
    }

    private static Document summary(TestClasses.Answer tests) {
        Document document = new Document();
        document.heading(
                1,
                "%s of %d, %d broken, in %s"
                        .formatted(
                                count(tests.flakyTests(), "flaky test"),
                                tests.allTests(),
                                tests.brokenTests(),
                                count(tests.runs(), "run")));
        if (tests.runs() == 0) {
            document.paragraph("History is made of the ended runs of the main branch. For any other, use --run.");
        }
        return document;
    }

    private static Optional<Run> latestFailedRun(TestClasses.Answer tests) {
        return tests.tests().stream()
                .map(ClassifiedTest::lastFailure)
                .filter(Objects::nonNull)
                .map(LastFailure::run)
                .max(comparing(Run::runId));
    }

    private static String heading(Run run) {
        return "Failures of " + Words.lane(run.suite(), run.device()) + " in " + run.label();
    }
}
