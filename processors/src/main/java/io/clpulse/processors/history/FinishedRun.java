package io.clpulse.processors.history;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.schemas.avro.TestSummary;
import io.clpulse.schemas.avro.TimingSummary;
import io.clpulse.schemas.problem.InputException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A run that has ended, from all parts of its summary. */
public record FinishedRun(LaneRun facts, RunSummary summary, List<JudgedTest> tests, List<Timing> timings) {
    /** From the parts of one summary, in order. Throws an InputException unless they are all there. */
    public static FinishedRun of(List<Summary> parts) {
        Assembly assembly = new Assembly(0);
        for (Summary part : parts) {
            if (part.getPayload() instanceof RunSummary run) {
                return assembly.close(part, run).orElseThrow(FinishedRun::partial);
            }
            assembly.add(part, 0);
        }
        throw partial();
    }

    public static FinishedRun of(
            String runId, RunSummary summary, List<TestSummary> tests, List<TimingSummary> timings) {
        return ofResults(
                runId,
                summary,
                tests.stream().map(JudgedTest::of).toList(),
                timings.stream().flatMap(timing -> Timing.of(timing).stream()).toList());
    }

    static FinishedRun ofResults(String runId, RunSummary summary, List<JudgedTest> tests, List<Timing> timings) {
        RunInfo info = summary.getInfo();
        LaneRun facts = new LaneRun(
                runId,
                info,
                requireNonNullElse(info.getStartedAt(), summary.getLastEventAt()),
                summary.getEnding(),
                firstNotice(summary, Severity.FAILURE).isPresent(),
                summary.getLaunches() > 0,
                (long) tests.size() + timings.size());
        return new FinishedRun(facts, summary, withCompany(tests, summary), timings);
    }

    public Lane lane() {
        return Lane.of(summary.getInfo());
    }

    boolean isLost() {
        return summary.getEnding() == Ending.LOST;
    }

    Optional<Notice> notice(Severity severity) {
        return firstNotice(summary, severity);
    }

    /** Whether the run has ended with no pass of a test or subtest. */
    public static boolean hasNoPass(RunSummary summary) {
        return summary.getEnding() != null
                && Stream.of(summary.getTestCounts(), summary.getSubtestCounts())
                        .flatMap(counts -> counts.keySet().stream())
                        .noneMatch(status -> Statuses.isPass(Names.parse(Status.class, status)));
    }

    /** A summary of 0.1.0 knows no programs, so the whole run stands for one. */
    private static List<JudgedTest> withCompany(List<JudgedTest> tests, RunSummary summary) {
        boolean noPassAtAll = hasNoPass(summary);
        Map<Optional<String>, Long> failedTests = tests.stream()
                .filter(test -> test.failure() != null && test.subject().subtest() == null)
                .collect(groupingBy(test -> Optional.ofNullable(test.program()), counting()));
        return tests.stream()
                .map(test -> test.among(Failure.Company.of(
                        noPassAtAll || test.company() != Failure.Company.PASSES,
                        failedTests.getOrDefault(Optional.ofNullable(test.program()), 0L))))
                .toList();
    }

    private static InputException partial() {
        return new InputException("a part of the run's summary is missing");
    }

    private static Optional<Notice> firstNotice(RunSummary summary, Severity severity) {
        return summary.getNotices().stream()
                .filter(notice -> notice.getSeverity() == severity)
                .findFirst();
    }
}
