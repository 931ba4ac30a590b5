package io.clpulse.processors.history;

import static io.clpulse.schemas.avro.AlertKind.MISSING_TESTS;
import static io.clpulse.schemas.avro.AlertKind.NEW_FAILURE;
import static io.clpulse.schemas.avro.AlertKind.RUN_LOST;
import static java.util.Comparator.comparing;
import static java.util.Comparator.nullsFirst;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.clpulse.processors.history.Symptom.Onset;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Finding;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunReference;
import io.clpulse.schemas.avro.Severity;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A run that did not do all its work cannot show that nothing is new, whatever its lane has seen before. */
final class EndingCheck {
    /** Run ids are ordered by time, and an alert keeps no more of a lost run. */
    private static final Comparator<RunReference> ORDER = comparing(
                    RunReference::getPosition, nullsFirst(Comparator.<Long>naturalOrder()))
            .thenComparing(RunReference::getRunId);

    private final Trial trial;
    private final FinishedRun run;

    EndingCheck(Trial trial) {
        this.trial = trial;
        this.run = trial.run();
    }

    void report(Findings findings) {
        if (run.isLost()) {
            String alertId = raiseLost().map(Incident::id).orElse(null);
            findings.add(new Finding(RUN_LOST, Titles.RUN_LOST, alertId, List.of(), true));
            return;
        }
        if (trial.joinsHistory()) {
            trial.alerts().open(RUN_LOST).stream()
                    .filter(lost -> makesUpFor(run.facts(), lost.firstBad(), lost.cause()))
                    .forEach(Incident::resolve);
        }
        List<Subject> unfinished = unfinished();
        whyIncomplete(unfinished.size())
                .ifPresent(why -> findings.add(new Finding(
                        MISSING_TESTS, "The run is incomplete: " + why, null, Findings.labels(unfinished), true)));
        if (run.summary().getOutcome() == Outcome.FAILED
                && !run.facts().failedOutsideTests()
                && run.tests().stream().noneMatch(test -> test.result().failsRun())) {
            findings.add(
                    new Finding(NEW_FAILURE, "The run failed, and its summary names no test", null, List.of(), true));
        }
    }

    /** While one lost run's alert is open, the next has the same cause. */
    private Optional<Incident> raiseLost() {
        LaneRun lost = run.facts();
        Cause cause = causeOf(lost);
        if (lost.isChange()
                || trial.window().runs().stream().anyMatch(other -> makesUpFor(other, lost.reference(), cause))) {
            return Optional.empty();
        }
        LaneRun lastGood =
                trial.earlierRuns().stream().reduce((first, second) -> second).orElse(null);
        return trial.alerts().open(RUN_LOST).stream()
                .findFirst()
                .or(() -> Optional.of(trial.alerts().open(run, RUN_LOST, cause, new Onset(lastGood, lost))));
    }

    /** The run itself once the rest of it has arrived, or a later one. Another shard of the same build does not. */
    private static boolean makesUpFor(LaneRun other, RunReference lost, Cause cause) {
        return other.runId().equals(lost.getRunId())
                || (other.completed()
                        && ORDER.compare(other.reference(), lost) > 0
                        && (!Build.isSame(other, lost) || causeOf(other).key().equals(cause.key())));
    }

    private static Cause causeOf(LaneRun lost) {
        return new Cause(
                "lost|" + requireNonNullElse(lost.selection(), ""),
                "Its executor%s died or fell silent."
                        .formatted(
                                lost.info().getHost() == null
                                        ? ""
                                        : " on " + lost.info().getHost()));
    }

    /** The subtests that a failed test did not reach are judged with that test. */
    private List<Subject> unfinished() {
        Set<Subject> failed = run.tests().stream()
                .filter(test ->
                        test.subject().subtest() == null && test.result().failures() > 0)
                .map(JudgedTest::subject)
                .collect(toSet());
        return run.tests().stream()
                .filter(test -> Statuses.isUnfinished(test.status()))
                .map(JudgedTest::subject)
                .filter(subject -> subject.subtest() == null || !failed.contains(subject.parent()))
                .toList();
    }

    private Optional<String> whyIncomplete(int unfinishedTests) {
        if (!run.facts().completed()) {
            return Optional.ofNullable(run.summary().getEnding()).map(ending -> "it was " + Names.of(ending));
        }
        // A test that failed once and did not finish another time has only the failure as its status.
        long unfinished = Math.max(
                unfinishedTests,
                run.summary().getTestCounts().getOrDefault("incomplete", 0L)
                        + run.summary().getTestCounts().getOrDefault("not_run", 0L));
        if (unfinished > 0) {
            return Optional.of(Titles.count(unfinished, "test") + " did not finish");
        }
        return run.notice(Severity.INCOMPLETE)
                .map(Notice::getMessage)
                .map(Titles::oneLine)
                .or(() -> run.summary().getOutcome() == Outcome.PASSED
                                || run.summary().getOutcome() == Outcome.FAILED
                        ? Optional.empty()
                        : Optional.of("no test passed, or a subtest did not finish"));
    }
}
