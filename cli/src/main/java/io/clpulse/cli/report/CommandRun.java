package io.clpulse.cli.report;

import static java.util.Objects.requireNonNullElse;

import io.clpulse.cli.questions.RunResults;
import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.ingest.delivery.Receipt.CitedRun;
import io.clpulse.ingest.delivery.Receipt.MarkedFailure;
import io.clpulse.query.questions.FailureGroup;
import io.clpulse.query.questions.Found;
import io.clpulse.query.questions.Run;
import io.clpulse.query.questions.RunDetails;
import io.clpulse.query.questions.RunLabel;
import io.clpulse.query.questions.TestResult;
import io.clpulse.query.questions.TestResult.Standing;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run as the command that makes it sees it, for reports that need no archive. It takes events, then its judgement. */
public final class CommandRun {
    private final ResultJournal journal;

    CommandRun(Path scratchFile) {
        this.journal = new ResultJournal(scratchFile);
    }

    public void add(Event event) {
        if (event.getPayload() instanceof Verdict verdict) {
            journal.add(event, verdict);
        } else if (event.getPayload() instanceof RunFinished) {
            journal.rest();
        }
    }

    public void add(MarkedFailure mark) {
        journal.add(mark);
    }

    /** Ends its recording. Without a receipt the run was not judged. */
    public RunResults results(String runId, RunSummary summary, @Nullable Receipt receipt, List<String> notes) {
        journal.rest();
        return new Results(details(runId, summary, receipt, notes));
    }

    private static RunDetails details(String runId, RunSummary summary, @Nullable Receipt receipt, List<String> notes) {
        RunInfo info = summary.getInfo();
        CitedRun base = receipt == null ? null : receipt.base();
        return new RunDetails(
                run(runId, summary),
                info.getHost(),
                info.getPlatform(),
                info.getSelection(),
                info.getArguments(),
                info.getBase(),
                info.getSeed(),
                requireNonNullElse(info.getProperties(), Map.of()),
                0,
                summary.getTestCounts(),
                summary.getSubtestCounts(),
                summary.getFlakyTests(),
                summary.getLaunches(),
                summary.getLenientPasses(),
                summary.getNotices().stream()
                        .map(notice -> new RunDetails.Notice(
                                notice.getSeverity(), notice.getMessage(), notice.getTest(), notice.getLocation()))
                        .toList(),
                receipt == null ? null : Long.valueOf(receipt.regressions()),
                Stream.ofNullable(receipt)
                        .flatMap(judged -> judged.findings().stream())
                        .map(title -> new RunDetails.Finding("", title, null))
                        .toList(),
                notes,
                base == null ? null : new RunLabel(base.runId(), base.position(), base.revision()));
    }

    private static Run run(String runId, RunSummary summary) {
        RunInfo info = summary.getInfo();
        Lane lane = Lane.of(info);
        return new Run(
                runId,
                lane.suite(),
                lane.device(),
                info.getSource(),
                info.getJob(),
                info.getRevision(),
                info.getPosition(),
                info.getBranch(),
                info.getDriverVersion(),
                info.getSuiteVersion(),
                requireNonNullElse(info.getStartedAt(), summary.getLastEventAt()),
                Names.of(summary.getOutcome()),
                Names.of(requireNonNullElse(summary.getEnding(), Ending.LOST)),
                Stream.of(summary.getTestCounts(), summary.getSubtestCounts())
                        .flatMap(counts -> counts.values().stream())
                        .mapToLong(Long::longValue)
                        .sum());
    }

    private final class Results implements RunResults {
        private final RunDetails details;
        private final Map<Standing, Long> counts = new HashMap<>();

        Results(RunDetails details) {
            this.details = details;
        }

        @Override
        public RunDetails details() {
            return details;
        }

        @Override
        public Map<Standing, Long> counts() {
            if (counts.isEmpty()) {
                forEachResult(result -> counts.merge(result.standing(), 1L, Long::sum));
            }
            return counts;
        }

        @Override
        public void forEachResult(Consumer<TestResult> action) {
            journal.forEachResult(action);
        }

        @Override
        public Found<FailureGroup> failures(int limit) {
            return grouped(status -> Statuses.isFailure(status) || status == Status.UNEXPECTED_PASS, limit);
        }

        @Override
        public Found<FailureGroup> unfinished(int limit) {
            return grouped(Statuses::isUnfinished, limit);
        }

        private Found<FailureGroup> grouped(Predicate<Status> wanted, int limit) {
            CauseTally causes = new CauseTally();
            if (counts().keySet().stream().map(Standing::status).anyMatch(wanted)) {
                forEachResult(result -> {
                    if (wanted.test(result.standing().status())) {
                        causes.add(result);
                    }
                });
            }
            return causes.first(limit);
        }
    }
}
