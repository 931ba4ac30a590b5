package io.clpulse.processors.history;

import static io.clpulse.schemas.avro.AlertKind.NEW_FAILURE;
import static io.clpulse.schemas.avro.AlertKind.NEW_FLAKE;

import io.clpulse.processors.flakiness.Classification;
import io.clpulse.processors.flakiness.TestClass;
import io.clpulse.processors.history.JudgedTest.Culprit;
import io.clpulse.processors.history.Symptom.Onset;
import io.clpulse.processors.history.Symptom.Weight;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.AffectedTest;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.FailureMark;
import io.clpulse.schemas.avro.Mark;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Finds the tests that are broken or flaky, and notes those that have recovered. What is new, their marks say. */
final class FailureCheck {
    /** A flake list says that the test fails often, so it takes this many failed runs in a row to call it broken. */
    private static final int DECLARED_FLAKE_STREAK = 5;
    /** A test whose message is never the same twice must not open an alert in every build. */
    private static final int MOST_ALERTS_PER_TEST = 3;

    private final Trial trial;
    private final Excuses excuses;
    private final List<Symptom> symptoms = new ArrayList<>();
    private final List<FailureMark> marks = new ArrayList<>();
    /** By test, the first symptom among its subtests. */
    private final Map<Subject, Symptom> inSubtests = new HashMap<>();
    /** By test, for it and its subtests. */
    private final Map<Subject, Culprit> culprits = new HashMap<>();

    /** A lane's first run is its baseline: what fails there alerts nobody. */
    private final boolean hasBaseline;

    FailureCheck(Trial trial) {
        this.trial = trial;
        this.excuses = new Excuses(trial);
        this.hasBaseline = trial.earlierRuns().stream()
                .anyMatch(earlier -> !trial.sharesBuildWith(earlier)
                        && earlier.completed()
                        && (earlier.selection() == null
                                || Objects.equals(
                                        earlier.selection(), trial.facts().selection())));
    }

    List<Symptom> symptoms() {
        List<JudgedTest> tests = trial.run().tests();
        for (JudgedTest test : tests) {
            if (test.culprit() != null) {
                culprits.put(test.subject(), test.culprit());
            }
        }
        tests.stream().filter(test -> test.subject().subtest() != null).forEach(this::check);
        tests.stream().filter(test -> test.subject().subtest() == null).forEach(this::check);
        // One failure outside the tests cannot be told from the next, so none of them counts as known.
        Notice outside = trial.run().notice(Severity.FAILURE).orElse(null);
        if (outside != null || trial.facts().completed()) {
            check(JudgedTest.outsideTests(outside), outside != null);
        }
        return symptoms;
    }

    /** Those that {@link #symptoms} made. */
    List<FailureMark> marks() {
        return marks;
    }

    private void check(JudgedTest test) {
        Optional<FailureMark> mark = excuses.mark(test);
        mark.ifPresent(marks::add);
        check(test, mark.filter(made -> made.getMark() == Mark.NEW).isPresent());
    }

    private void check(JudgedTest test, boolean isNew) {
        Result result = test.result();
        Track track = trial.track(test.subject());
        int earlier = trial.countEarlier(track);
        boolean failedLastTime = earlier > 0 && track.result(earlier - 1).failures() > 0;
        boolean uneventful = result.failures() == 0
                && !failedLastTime
                && !trial.alerts().covers(NEW_FAILURE, test.subject())
                && !trial.alerts().covers(NEW_FLAKE, test.subject());
        if (isNew || (result.isConclusive() && !uneventful)) {
            new Case(test, isNew, track, earlier).weigh();
        }
    }

    private final class Case {
        private final JudgedTest test;
        private final Result result;
        private final boolean isNew;
        private final boolean lastWord;
        private final TestPast past;
        private final Classification now;

        Case(JudgedTest test, boolean isNew, Track track, int earlier) {
            this.test = test;
            this.result = test.result();
            this.isNew = isNew;
            this.lastWord = trial.hasLastWordOn(track);
            this.past =
                    TestPast.of(track, earlier).followedBy(trial.facts(), test).withoutEarlierDeadPrograms();
            this.now = past.classify();
        }

        void weigh() {
            if (test.status() == Status.UNEXPECTED_PASS) {
                if (isNew) {
                    symptoms.add(new Symptom(
                            NEW_FAILURE,
                            Cause.UNEXPECTED_PASS,
                            test.subject().affected(),
                            onsetHere(),
                            Weight.REGRESSION,
                            false));
                }
            } else if (test.status() != Status.EXPECTED_FAIL || isNew) {
                weighResult();
            }
            if (lastWord && (result.passes() > 0 || test.status() == Status.EXPECTED_FAIL)) {
                trial.alerts().recover(NEW_FAILURE, test.subject());
            }
            if (lastWord && result.failures() > 0) {
                explainIn(NEW_FAILURE);
                explainIn(NEW_FLAKE);
            }
            if (lastWord && now.testClass() != TestClass.FLAKY && !past.hasFlakyCause()) {
                trial.alerts().recover(NEW_FLAKE, test.subject());
            }
        }

        private AffectedTest affected() {
            AffectedTest affected = test.subject().affected();
            Culprit found = culprits.get(test.subject().parent());
            if (found != null) {
                affected.setFinding(found.finding());
                affected.setKernel(found.kernel());
            }
            return affected;
        }

        /** A later run may explain what the one that raised the alert did not. */
        private void explainIn(AlertKind kind) {
            AffectedTest affected = affected();
            if (affected.getFinding() != null) {
                trial.alerts().covering(kind, test.subject()).stream()
                        .filter(incident -> incident.test(test.subject()).getKernel() == null
                                && !incident.test(test.subject()).equals(affected)
                                && (kind == NEW_FLAKE || incident.has(cause(kind)) || incident.has(Cause.VARIOUS)))
                        .forEach(incident -> incident.add(affected));
            }
        }

        private void weighResult() {
            boolean excusedByList = test.declaredFlake() && !isNew;
            if (now.testClass() == TestClass.BROKEN) {
                if (!excusedByList || past.size() - now.since() >= DECLARED_FLAKE_STREAK) {
                    weighBreak();
                }
            } else if (now.testClass() == TestClass.FLAKY && !excusedByList) {
                boolean justSeen = result.failures() > 0
                        || (past.size() > 1
                                && past.entries().get(past.size() - 2).failure() != null);
                boolean alerts = justSeen && !trial.alerts().covers(NEW_FLAKE, test.subject());
                add(NEW_FLAKE, past.onsetAt(now.since()), alerts, result.failures() > 0 && !failedInEarlierBuilds());
            } else if (isNew) {
                add(NEW_FAILURE, onsetHere(), false, false);
            }
        }

        /** A test that is broken already gets another alert when it breaks in another way. */
        private void weighBreak() {
            boolean hasOnset = now.since() > 0 || (past.size() == 1 && hasBaseline);
            List<Incident> covering = trial.alerts().covering(NEW_FAILURE, test.subject());
            boolean alerts = covering.isEmpty()
                    ? hasOnset
                    : isNew
                            && hasOnset
                            && now.since() == past.size() - 1
                            && covering.size() < MOST_ALERTS_PER_TEST
                            && covering.stream().noneMatch(incident -> incident.has(cause(NEW_FAILURE)));
            add(NEW_FAILURE, past.onsetAt(now.since()), alerts, false);
        }

        private boolean failedInEarlierBuilds() {
            TestClass known = past.only(entry ->
                            !entry.run().runId().equals(trial.facts().runId()) && !trial.sharesBuildWith(entry.run()))
                    .classify()
                    .testClass();
            return known == TestClass.BROKEN || known == TestClass.FLAKY;
        }

        private Onset onsetHere() {
            return past.onsetAt(past.size() - 1);
        }

        private void add(AlertKind kind, Onset onset, boolean worthAnAlert, boolean worthANote) {
            Weight weight = isNew ? Weight.REGRESSION : (worthANote ? Weight.NOTE : Weight.KNOWN);
            boolean alerts = worthAnAlert && lastWord;
            if (alerts || weight != Weight.KNOWN) {
                Symptom symptom = new Symptom(kind, cause(kind), affected(), onset, weight, alerts);
                symptoms.add(symptom);
                if (test.subject().subtest() != null) {
                    inSubtests.putIfAbsent(test.subject().parent(), symptom);
                }
            }
        }

        /** A test that fails through its subtests has their cause. One that has just passed has that of its alert. */
        private Cause cause(AlertKind kind) {
            Symptom subtest = inSubtests.get(test.subject());
            if (subtest != null && subtest.kind() == kind && !result.died()) {
                return subtest.cause();
            }
            return Statuses.isFailure(test.status())
                    ? Cause.ofFailure(test.status(), test.message(), test.location())
                    : trial.alerts().covering(NEW_FAILURE, test.subject()).stream()
                            .findFirst()
                            .map(Incident::cause)
                            .orElse(Cause.UNKNOWN);
        }
    }
}
