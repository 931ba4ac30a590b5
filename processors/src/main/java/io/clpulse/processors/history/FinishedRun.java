package io.clpulse.processors.history;

import static java.util.Objects.requireNonNullElse;

import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Severity;
import java.util.List;
import java.util.Optional;

/** A run that has ended, from all parts of its summary. */
record FinishedRun(LaneRun facts, RunSummary summary, List<TestResult> tests, List<Timing> timings) {
    static FinishedRun of(String runId, RunSummary summary, List<TestResult> tests, List<Timing> timings) {
        RunInfo info = summary.getInfo();
        LaneRun facts = new LaneRun(
                runId,
                info,
                requireNonNullElse(info.getStartedAt(), summary.getLastEventAt()),
                summary.getEnding(),
                firstNotice(summary, Severity.FAILURE).isPresent(),
                (long) tests.size() + timings.size());
        return new FinishedRun(facts, summary, tests, timings);
    }

    Lane lane() {
        return Lane.of(summary.getInfo());
    }

    boolean isLost() {
        return summary.getEnding() == Ending.LOST;
    }

    boolean isOnMainBranch() {
        return !facts.isChange();
    }

    Optional<Notice> notice(Severity severity) {
        return firstNotice(summary, severity);
    }

    private static Optional<Notice> firstNotice(RunSummary summary, Severity severity) {
        return summary.getNotices().stream()
                .filter(notice -> notice.getSeverity() == severity)
                .findFirst();
    }
}
