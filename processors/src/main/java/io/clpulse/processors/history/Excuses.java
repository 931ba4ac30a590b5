package io.clpulse.processors.history;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.clpulse.processors.flakiness.Classification;
import io.clpulse.processors.flakiness.Classifier;
import io.clpulse.processors.flakiness.FailureRate;
import io.clpulse.processors.flakiness.TestClass;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.FailureMark;
import io.clpulse.schemas.avro.Mark;
import io.clpulse.schemas.avro.Reason;
import io.clpulse.schemas.avro.Status;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Marks each failure of a run. It is new unless something shows that the same test failed in the same way without this
 * change: a baseline, a flake list, a retry, or history under the same arguments on the same device.
 */
final class Excuses {
    private final Trial trial;
    private final Set<Subject> withFailedSubtests;

    Excuses(Trial trial) {
        this.trial = trial;
        this.withFailedSubtests = trial.run().tests().stream()
                .filter(test -> test.subject().subtest() != null && test.failure() != null)
                .map(test -> test.subject().parent())
                .collect(toSet());
    }

    /** Empty for a test that did nothing wrong. A run that cannot be placed needs an excuse in both of its places. */
    Optional<FailureMark> mark(JudgedTest test) {
        if (test.failure() == null && !test.result().failsRun()) {
            return Optional.empty();
        }
        Track track = trial.track(test.subject());
        FailureMark mark = new Plea(test, track, trial.countEarlier(track)).mark();
        int byClock = track.countBefore(trial.facts());
        if (mark.getMark() != Mark.NEW && byClock > 0 && trial.placement().kind() == Placement.Kind.UNPLACED) {
            FailureMark second = new Plea(test, track, byClock).mark();
            return Optional.of(second.getMark() == Mark.NEW ? second : mark);
        }
        return Optional.of(mark);
    }

    /** The further executions that settle whether a known flake is broken; 0 for any other test. */
    int rerunsFor(JudgedTest test) {
        if (test.failure() == null || !test.result().failsRun() || test.result().passes() > 0) {
            return 0;
        }
        Track track = trial.track(test.subject());
        return new Plea(test, track, trial.countEarlier(track)).reruns();
    }

    /** One test's case against some of its history. */
    private final class Plea {
        private final JudgedTest test;
        private final Result result;
        /** Results in earlier builds, of programs that worked. */
        private final TestPast evidence;
        /** Results since then that cannot excuse but can convict: this build's, or this change's failures in a row. */
        private final TestPast recent;

        Plea(JudgedTest test, Track track, int earlier) {
            this.test = test;
            this.result = test.result();
            TestPast past = TestPast.of(track, earlier).only(entry -> entry.isIn(Failure.Company.PASSES));
            Track inChange = trial.trackInChange(test.subject());
            this.evidence = past.only(entry -> !trial.sharesBuildWith(entry.run()));
            this.recent = past.only(entry -> trial.sharesBuildWith(entry.run()))
                    .followedBy(TestPast.of(inChange, inChange.size())
                            .last(entry -> entry.result().passes() == 0));
        }

        FailureMark mark() {
            if (test.declaredFlake() && test.status() != Status.EXPECTED_FAIL) {
                return test.company() == Failure.Company.FAILURES
                        ? nothingPassed()
                        : of(Mark.FLAKY, Reason.FLAKE_LIST, "a flake list names it");
            }
            if (result.failsRun()) {
                return test.company() == Failure.Company.PASSES ? byHistory(this::byItsPast) : nothingPassed();
            }
            if (!Statuses.isUnexpectedFailure(test.status())) {
                return of(Mark.KNOWN, Reason.BASELINE, "the baseline expects it");
            }
            return result.died() ? byHistory(this::retriedDeath) : passedOnRetry();
        }

        int reruns() {
            int needed = 0;
            for (Long cause : causes()) {
                Classifier known = evidence.follow(cause);
                if (known.classification().testClass() != TestClass.FLAKY || !known.isProvenFlaky()) {
                    return 0;
                }
                needed = Math.max(needed, known.failuresThatShowABreak() - result.failures());
            }
            return needed;
        }

        private FailureMark byHistory(Supplier<FailureMark> weighing) {
            FailureMark mark = weighing.get();
            if (mark.getMark() != Mark.NEW && trial.otherDevices().leaveItsDeviceInDoubt()) {
                return of(
                        Mark.NEW,
                        Reason.UNKNOWN_DEVICE,
                        "its device is unknown, so its history may be another's; give --device");
            }
            return mark;
        }

        private FailureMark retriedDeath() {
            return causes().stream()
                            .allMatch(cause -> evidence.follow(cause)
                                            .classification()
                                            .rate()
                                            .failures()
                                    > 0)
                    ? passedOnRetry()
                    : of(
                            Mark.NEW,
                            Reason.FIRST_CRASH,
                            "it has not %s like this before, which a retry does not excuse".formatted(death()));
        }

        private FailureMark byItsPast() {
            if (test.status() == Status.UNEXPECTED_PASS) {
                return evidence.isEmpty() || evidence.latest().result().passes() == 0
                        ? of(
                                Mark.NEW,
                                Reason.UNEXPECTED_PASS,
                                "it passes, though the baseline expects a failure; remove its line")
                        : of(Mark.KNOWN, Reason.FAILED_BEFORE, "it passed against the baseline before this build too");
            }
            if (evidence.isEmpty()) {
                return withoutEvidence();
            }
            return causes().stream()
                    .map(this::byCause)
                    .min(comparing(FailureMark::getMark))
                    .orElseThrow();
        }

        private FailureMark withoutEvidence() {
            if (trial.placement().kind() == Placement.Kind.BASELESS) {
                return of(Mark.NEW, Reason.NO_BASE, "the base was not found");
            }
            Track all = trial.window().track(test.subject());
            String arguments = trial.facts().info().getArguments();
            return IntStream.range(0, trial.countEarlier(all))
                            .anyMatch(index -> !all.run(index).hasArguments(arguments))
                    ? of(Mark.NEW, Reason.OTHER_ARGUMENTS, "its only history is under other arguments")
                    : of(Mark.NEW, Reason.NO_HISTORY, "no earlier build has a result to compare with");
        }

        private FailureMark byCause(@Nullable Long cause) {
            Classifier known = evidence.follow(cause);
            Classification before = known.classification();
            LaneRun since = evidence.entries().get(before.since()).run();
            return switch (before.testClass()) {
                case STABLE, FIXED -> newCause(before);
                case BROKEN -> failedBefore(since);
                // Until it has come back twice, its one open failure is all that there is to go by.
                case FLAKY ->
                    known.isProvenFlaky() ? flake(cause, known, since) : failedBefore(firstOfLatestFailures());
            };
        }

        private FailureMark newCause(Classification ofCause) {
            TestClass overall = evidence.classify().testClass();
            boolean failsOtherwise = overall == TestClass.BROKEN || overall == TestClass.FLAKY;
            if (failsOtherwise && ofCause.testClass() == TestClass.STABLE) {
                return result.died()
                        ? of(
                                Mark.NEW,
                                Reason.FIRST_CRASH,
                                "it is known to fail, but has not %s like this before".formatted(death()))
                        : of(Mark.NEW, Reason.OTHER_CAUSE, "it is known to fail, but never in this way");
            }
            TestPast passed = evidence.only(entry -> entry.result().passes() > 0);
            return of(
                    Mark.NEW,
                    Reason.PASSED_BEFORE,
                    "it passed at " + passed.latest().run().label());
        }

        private FailureMark flake(@Nullable Long cause, Classifier known, LaneRun since) {
            FailureRate rate = known.classification().rate();
            String past = "%d of %d executions".formatted(rate.failures(), rate.executions());
            TestPast now = evidence.followedBy(recent).followedBy(trial.facts(), test);
            if (now.follow(cause).classification().testClass() == TestClass.BROKEN
                    || !known.explains(result.failures(), result.passes())) {
                return of(
                        Mark.NEW,
                        Reason.BEYOND_RATE,
                        "it fails more often than its earlier failures in %s explain".formatted(past));
            }
            FailureMark mark =
                    of(Mark.FLAKY, Reason.KNOWN_FLAKE, "it is a known flake, and failed like this in " + past);
            mark.setSince(since.reference());
            return mark;
        }

        private LaneRun firstOfLatestFailures() {
            return evidence.last(entry -> entry.result().passes() == 0)
                    .entries()
                    .get(0)
                    .run();
        }

        private FailureMark failedBefore(LaneRun since) {
            FailureMark mark = of(Mark.KNOWN, Reason.FAILED_BEFORE, "it has failed like this since " + since.label());
            mark.setSince(since.reference());
            return mark;
        }

        private FailureMark nothingPassed() {
            return of(
                    Mark.NEW, Reason.NOTHING_PASSED, "nothing passed in its program, which only a baseline can expect");
        }

        private FailureMark passedOnRetry() {
            return of(Mark.FLAKY, Reason.RETRY, "it passed on a retry");
        }

        /** A null stands for any cause: a test that fails through its subtests leaves theirs to them. */
        private List<@Nullable Long> causes() {
            Failure failure = test.failure();
            return failure == null || (withFailedSubtests.contains(test.subject()) && !result.died())
                    ? Collections.singletonList(null)
                    : new ArrayList<>(new TreeSet<>(failure.causes()));
        }

        private String death() {
            return test.status() == Status.TIMEOUT ? "timed out" : "crashed";
        }

        private FailureMark of(Mark mark, Reason reason, String explanation) {
            Subject subject = test.subject();
            return new FailureMark(
                    requireNonNull(subject.test()), subject.subtest(), test.status(), mark, reason, explanation, null);
        }
    }
}
