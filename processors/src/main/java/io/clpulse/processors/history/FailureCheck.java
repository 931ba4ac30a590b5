package io.clpulse.processors.history;

import static io.clpulse.schemas.avro.AlertKind.NEW_FAILURE;
import static io.clpulse.schemas.avro.AlertKind.NEW_FLAKE;

import io.clpulse.processors.flakiness.Classification;
import io.clpulse.processors.flakiness.TestClass;
import io.clpulse.processors.history.Symptom.Onset;
import io.clpulse.processors.history.Symptom.Weight;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Finds the tests that are broken or flaky, says whether that is new, and marks those that have recovered. */
final class FailureCheck {
    /** A flake list says that the test fails often, so it takes this many failed runs in a row to call it broken. */
    private static final int DECLARED_FLAKE_STREAK = 5;

    private final Trial trial;
    private final List<Symptom> symptoms = new ArrayList<>();

    /** By test, the first symptom among its subtests. */
    private final Map<Subject, Symptom> inSubtests = new HashMap<>();

    /** A lane's first run is its baseline: what fails there alerts nobody. */
    private final boolean hasBaseline;

    FailureCheck(Trial trial) {
        this.trial = trial;
        this.hasBaseline = trial.earlierRuns().stream()
                .anyMatch(earlier -> !trial.sharesBuildWith(earlier)
                        && earlier.completed()
                        && (earlier.selection() == null
                                || Objects.equals(
                                        earlier.selection(), trial.facts().selection())));
    }

    List<Symptom> symptoms() {
        List<TestResult> tests = trial.run().tests();
        tests.stream().filter(test -> test.subject().subtest() != null).forEach(this::check);
        tests.stream().filter(test -> test.subject().subtest() == null).forEach(this::check);
        outsideTests().ifPresent(this::check);
        return symptoms;
    }

    private Optional<TestResult> outsideTests() {
        Notice failure = trial.run().notice(Severity.FAILURE).orElse(null);
        long cell = Result.once(failure != null).cell();
        if (failure != null) {
            return Optional.of(new TestResult(
                    Subject.OUTSIDE_TESTS, cell, Status.FAIL, false, 0, failure.getMessage(), failure.getLocation()));
        }
        return trial.facts().completed()
                ? Optional.of(new TestResult(Subject.OUTSIDE_TESTS, cell, Status.PASS, false, 0, null, null))
                : Optional.empty();
    }

    private void check(TestResult test) {
        Result result = test.result();
        Track track = trial.window().track(test.subject());
        int earlier = trial.countEarlier(track);
        boolean failedLastTime = earlier > 0 && track.result(earlier - 1).failures() > 0;
        boolean uneventful = result.failures() == 0
                && !result.failsRun()
                && !failedLastTime
                && !trial.alerts().covers(NEW_FAILURE, test.subject())
                && !trial.alerts().covers(NEW_FLAKE, test.subject());
        if (result.isConclusive() && !uneventful) {
            new Case(test, track, earlier).weigh();
        }
    }

    private final class Case {
        private final TestResult test;
        private final Result result;
        private final boolean lastWord;
        private final TestPast past;
        private final int beforeBuild;
        private final TestClass known;
        private final Classification now;

        Case(TestResult test, Track track, int earlier) {
            this.test = test;
            this.result = test.result();
            this.lastWord = trial.hasLastWordOn(track);
            this.past = new TestPast(track, earlier);
            this.beforeBuild = past.sizeWithout(trial::sharesBuildWith);
            past.add(trial.facts(), result);
            this.known = past.classifyFirst(beforeBuild).testClass();
            this.now = past.classifyFirst(past.size());
        }

        void weigh() {
            if (test.status() == Status.UNEXPECTED_PASS) {
                weighUnexpectedPass();
            } else if (test.status() != Status.EXPECTED_FAIL) {
                weighResult();
            }
            if (lastWord && (result.passes() > 0 || test.status() == Status.EXPECTED_FAIL)) {
                trial.alerts().recover(NEW_FAILURE, test.subject());
            }
            if (lastWord && now.testClass() != TestClass.FLAKY) {
                trial.alerts().recover(NEW_FLAKE, test.subject());
            }
        }

        private void weighUnexpectedPass() {
            if (result.failsRun()
                    && (beforeBuild == 0 || past.result(beforeBuild - 1).passes() == 0)) {
                Onset onset = past.onsetAt(past.size() - 1);
                symptoms.add(new Symptom(
                        NEW_FAILURE,
                        Cause.UNEXPECTED_PASS,
                        test.subject().affected(),
                        onset,
                        Weight.REGRESSION,
                        false));
            }
        }

        private void weighResult() {
            boolean knownToFail = known == TestClass.BROKEN || known == TestClass.FLAKY;
            if (knownToFail && result.died() && result.failsRun() && !past.diedInFirst(beforeBuild)) {
                add(NEW_FAILURE, past.onsetAt(past.size() - 1), true, result.passes() == 0);
            } else if (now.testClass() == TestClass.BROKEN) {
                weighBreak();
            } else if (now.testClass() == TestClass.FLAKY && !test.declaredFlake()) {
                boolean justSeen =
                        result.failures() > 0 || past.result(past.size() - 2).failures() > 0;
                add(NEW_FLAKE, past.onsetAt(now.since()), !knownToFail && result.failures() > 0, justSeen);
            }
        }

        private void weighBreak() {
            if (!test.declaredFlake() || past.size() - now.since() >= DECLARED_FLAKE_STREAK) {
                boolean hasOnset = now.since() > 0 || (past.size() == 1 && hasBaseline);
                add(NEW_FAILURE, past.onsetAt(now.since()), known != TestClass.BROKEN, hasOnset);
            }
        }

        private void add(AlertKind kind, Onset onset, boolean isNew, boolean worthAnAlert) {
            Weight weight = weight(isNew);
            boolean alerts = worthAnAlert && lastWord && !trial.alerts().covers(kind, test.subject());
            if (alerts || weight != Weight.KNOWN) {
                Symptom symptom = new Symptom(kind, cause(kind), test.subject().affected(), onset, weight, alerts);
                symptoms.add(symptom);
                if (test.subject().subtest() != null) {
                    inSubtests.putIfAbsent(test.subject().parent(), symptom);
                }
            }
        }

        /** One failure outside the tests cannot be told from the next, so none of them counts as known. */
        private Weight weight(boolean isNew) {
            if (result.failsRun() && (isNew || test.subject().equals(Subject.OUTSIDE_TESTS))) {
                return Weight.REGRESSION;
            }
            return isNew ? Weight.NOTE : Weight.KNOWN;
        }

        /** A test that fails through its subtests has their cause. One that has just passed has that of its alert. */
        private Cause cause(AlertKind kind) {
            Symptom subtest = inSubtests.get(test.subject());
            if (subtest != null && subtest.kind() == kind && !result.died()) {
                return subtest.cause();
            }
            return Statuses.isFailure(test.status())
                    ? Cause.ofFailure(test.status(), test.message(), test.location())
                    : trial.alerts()
                            .covering(NEW_FAILURE, test.subject())
                            .map(Incident::cause)
                            .orElse(Cause.UNKNOWN);
        }
    }
}
