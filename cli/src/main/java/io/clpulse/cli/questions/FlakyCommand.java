package io.clpulse.cli.questions;

import static io.clpulse.cli.terminal.TerminalText.count;
import static java.util.Comparator.comparing;

import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.questions.document.Document;
import io.clpulse.processors.flakiness.TestClass;
import io.clpulse.query.questions.ClassifiedTest;
import io.clpulse.query.questions.ClassifiedTest.LastFailure;
import io.clpulse.query.questions.ClassifiedTests;
import io.clpulse.query.questions.FailureGroup;
import io.clpulse.query.questions.Found;
import io.clpulse.query.questions.Questions;
import io.clpulse.query.questions.Run;
import io.clpulse.query.questions.Scope;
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
        try (Questions questions = query.open()) {
            ClassifiedTests tests = classify(questions);
            if (groupsOnly) {
                Optional<Run> failed = latestFailedRun(tests);
                Found<FailureGroup> groups = failed.map(run -> questions.failures(run, answer.limit(TESTS_SHOWN)))
                        .orElse(new Found<>(List.of(), 0));
                answer.print(() -> GroupsView.COLUMNS.table(groups.listed()), () -> {
                    Document document = summary(tests);
                    failed.ifPresent(
                            run -> GroupsView.addTo(document, heading(run), groups, answer.limit(TESTS_SHOWN)));
                    return document;
                });
            } else {
                answer.print(() -> ClassesView.COLUMNS.table(tests.tests()), () -> document(questions, tests));
            }
        }
        return ExitStatus.OK;
    }

    private ClassifiedTests classify(Questions questions) {
        Scope scope = query.scope(questions);
        Set<TestClass> wanted = classes.isEmpty() ? EnumSet.complementOf(EnumSet.of(TestClass.STABLE)) : classes;
        int limit = answer.limit(TESTS_SHOWN);
        return run == null
                ? questions.classes(scope, wanted, text, limit)
                : questions.classesWithin(questions.findRun(run, scope).requireEnded(), wanted, text, limit);
    }

    private Document document(Questions questions, ClassifiedTests tests) {
        Document document = summary(tests);
        ClassesView.addTo(document, tests);
        latestFailedRun(tests)
                .ifPresent(failed -> GroupsView.addTo(
                        document,
                        heading(failed),
                        questions.failures(failed, answer.limit(GROUPS_SHOWN)),
                        answer.limit(TESTS_IN_A_GROUP)));
        return document;
    }

    private static Document summary(ClassifiedTests tests) {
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

    private static Optional<Run> latestFailedRun(ClassifiedTests tests) {
        return tests.tests().stream()
                .map(ClassifiedTest::lastFailure)
                .filter(Objects::nonNull)
                .map(LastFailure::run)
                .max(comparing(Run::runId));
    }

    private static String heading(Run run) {
        return "Failures of " + Wording.lane(run.suite(), run.device()) + " in " + run.label();
    }
}
