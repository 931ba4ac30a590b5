package io.clpulse.cli.questions;

import static io.clpulse.cli.questions.document.Document.row;

import io.clpulse.cli.questions.document.Document;
import io.clpulse.processors.flakiness.TestClass;
import io.clpulse.query.questions.ClassifiedTest;
import io.clpulse.query.questions.ClassifiedTest.LastFailure;
import io.clpulse.query.questions.ClassifiedTests;
import io.clpulse.schemas.Names;
import java.util.List;

/** Tests with their classes and failure rates, for programs and for people. */
final class ClassesView {
    static final Columns<ClassifiedTest> COLUMNS = new Columns<ClassifiedTest>()
            .add("suite", ClassifiedTest::suite)
            .add("device", ClassifiedTest::device)
            .add("test", ClassifiedTest::test)
            .add("subtest", ClassifiedTest::subtest)
            .add("class", ClassifiedTest::testClass)
            .add("failures", test -> test.rate().failures())
            .add("executions", test -> test.rate().executions())
            .add("failure_rate", test -> test.rate().rate())
            .add("failure_rate_low", test -> test.rate().low())
            .add("failure_rate_high", test -> test.rate().high())
            .add("runs", ClassifiedTest::runs)
            .add("failed_runs", ClassifiedTest::failedRuns)
            .add("since_position", test -> test.since().position())
            .add("since_revision", test -> test.since().revision())
            .add("since_run_id", test -> test.since().runId())
            .add(
                    "last_failed_run_id",
                    ClassifiedTest::lastFailure,
                    failure -> failure.run().runId())
            .add("failed_iterations", ClassifiedTest::lastFailure, LastFailure::iterations)
            .add("location", ClassifiedTest::lastFailure, LastFailure::location)
            .add("message", ClassifiedTest::lastFailure, LastFailure::message);

    private ClassesView() {}

    static void addTo(Document document, ClassifiedTests answer) {
        List<ClassifiedTest> tests = answer.tests();
        boolean manySuites =
                tests.stream().map(ClassifiedTest::suite).distinct().count() > 1;
        boolean manyDevices =
                tests.stream().map(ClassifiedTest::device).distinct().count() > 1;
        boolean repeated = tests.stream().anyMatch(test -> test.rate().executions() > test.runs());
        document.table(
                List.of(
                        "test",
                        "class",
                        "failures",
                        "executions",
                        "rate",
                        "95% interval",
                        "since",
                        "failed iterations",
                        "suite",
                        "device"),
                tests.stream()
                        .map(test -> row(
                                Wording.name(test.test(), test.subtest()),
                                Names.of(test.testClass()),
                                test.rate().failures(),
                                test.rate().executions(),
                                Wording.percent(test.rate().rate()),
                                Wording.percent(test.rate().low()) + " to "
                                        + Wording.percent(test.rate().high()),
                                answer.runs() > 1 && test.testClass() != TestClass.STABLE
                                        ? test.since().label()
                                        : null,
                                repeated && test.lastFailure() != null
                                        ? Wording.numbers(test.lastFailure().iterations())
                                        : null,
                                manySuites ? test.suite() : null,
                                manyDevices ? test.device() : null))
                        .toList());
        Wording.noteRest(document, tests.size(), answer.matching());
    }
}
