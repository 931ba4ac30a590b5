package io.clpulse.cli.summary;

import static io.clpulse.cli.terminal.TerminalText.count;
import static java.util.Objects.requireNonNullElse;

import io.clpulse.cli.terminal.TerminalText;
import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.processors.run.RunAggregate;
import io.clpulse.processors.run.TraceCoverage;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Severity;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A command's finished runs for a person. Every run's failures and what history says of them come before any run's
 * times, and the outcomes of tests that have just run come last.
 */
public final class SummaryPrinter {
    private final PrintWriter out;
    private final Purpose purpose;
    private final Map<String, RunAggregate> runs;

    /** The runs are by id. */
    public SummaryPrinter(PrintWriter out, Purpose purpose, Map<String, RunAggregate> runs) {
        this.out = out;
        this.purpose = purpose;
        this.runs = runs;
    }

    /** The part that need not wait until the runs are judged. */
    public void printOpening() {
        if (purpose == Purpose.INGEST) {
            runs.forEach(this::printOutcome);
            return;
        }
        runs.forEach((runId, run) -> {
            List<String> failures = new ArrayList<>(Notices.lines(run.summary(), Severity.FAILURE));
            failures.addAll(TestLines.failures(run));
            String which = runs.size() > 1 ? " in " + name(runId) : "";
            section("Failures" + which, failures);
            section("Flaky" + which, TestLines.flaky(run));
            section("Failed builds" + which, TestLines.failedBuilds(run));
        });
    }

    /** The receipts are by run id, and may be those of runs that an earlier command stored. */
    public void printRest(Map<String, Receipt> receipts) {
        boolean several = Math.max(runs.size(), receipts.size()) > 1;
        receipts.forEach((runId, receipt) -> {
            String which = several ? " in " + name(runId) : "";
            section(several ? "New" + which + ":" : "New in this run:", JudgementLines.findings(receipt));
            section("Fallbacks" + which, JudgementLines.fallbacks(receipt));
            section("Not excused" + which, JudgementLines.notExcused(receipt));
            section("Excused" + which + " (" + receipt.excused() + ")", JudgementLines.excused(receipt));
            section("History" + which, JudgementLines.notes(receipt));
            section(
                    "Nothing passed in a program" + which
                            + ". If that is expected, put these lines in a --baseline file:",
                    JudgementLines.baseline(receipt, runs.get(runId)));
        });
        if (purpose == Purpose.TESTS) {
            runs.forEach((runId, run) -> {
                String which = runs.size() > 1 ? " in " + name(runId) : "";
                section("Slowest kernels (median device time)" + which, TimingLines.slowest(run));
                section("Measurements (median)" + which, TimingLines.measurements(run));
            });
            out.println();
            runs.forEach(this::printOutcome);
        }
    }

    /** Prints nothing for an empty line. */
    public void printLine(String line) {
        if (!line.isEmpty()) {
            out.println(TerminalText.safe(line));
            out.flush();
        }
    }

    private String name(String runId) {
        RunAggregate run = runs.get(runId);
        if (run == null) {
            return "run " + runId;
        }
        RunInfo info = run.summary().getInfo();
        Lane lane = Lane.of(info);
        return lane.suite() + " on " + lane.device() + (purpose == Purpose.INGEST ? " from " + info.getSource() : "");
    }

    private void printOutcome(String runId, RunAggregate run) {
        RunSummary summary = run.summary();
        printLine(summary.getOutcome() + ": " + name(runId));
        printLine("  " + counts(summary, run.distinctTests(), purpose));
        if (purpose == Purpose.INGEST) {
            Notices.lines(summary, Severity.FAILURE).forEach(notice -> printLine("  " + notice));
        }
        Notices.lines(summary, Severity.INCOMPLETE).forEach(notice -> printLine("  " + notice));
        printLine(shortfall(summary));
        if (summary.getLenientPasses() > 0) {
            printLine("  %d passed only by piglit's lenient comparison; --strict fails them."
                    .formatted(summary.getLenientPasses()));
        }
        TraceCoverage.whyUntraced(summary).ifPresent(reason -> printLine("  Launches: " + reason));
        printLine("  Run " + runId);
    }

    private void section(String title, List<String> lines) {
        if (!lines.isEmpty()) {
            out.println();
            printLine(title);
            lines.forEach(line -> printLine("  " + line));
        }
    }

    private static String counts(RunSummary run, long tests, Purpose purpose) {
        boolean repeated =
                run.getTestCounts().values().stream().mapToLong(Long::longValue).sum() > tests;
        String counts = repeated
                ? count(tests, "test") + " in " + byStatus(run.getTestCounts(), "execution")
                : byStatus(run.getTestCounts(), "test");
        if (!run.getSubtestCounts().isEmpty()) {
            counts += ", " + byStatus(run.getSubtestCounts(), "subtest");
        }
        if (run.getLaunches() > 0
                || (purpose == Purpose.TESTS && TraceCoverage.whyUntraced(run).isEmpty())) {
            counts += ", %d %s".formatted(run.getLaunches(), run.getLaunches() == 1 ? "launch" : "launches");
        }
        return counts;
    }

    private static String byStatus(Map<String, Long> counts, String noun) {
        String total = count(counts.values().stream().mapToLong(Long::longValue).sum(), noun);
        return counts.isEmpty()
                ? total
                : counts.entrySet().stream()
                        .map(status -> status.getValue() + " " + status.getKey())
                        .collect(Collectors.joining(", ", total + " (", ")"));
    }

    private static String shortfall(RunSummary run) {
        return switch (requireNonNullElse(run.getEnding(), Ending.LOST)) {
            case TRUNCATED -> "  Its output stops short.";
            case INTERRUPTED, LOST -> "  It was stopped before its end.";
            case COMPLETED ->
                run.getOutcome() == Outcome.INCOMPLETE
                                && List.of("skip", "disabled")
                                        .containsAll(run.getTestCounts().keySet())
                        ? "  No test ran, so it cannot pass."
                        : "";
        };
    }
}
