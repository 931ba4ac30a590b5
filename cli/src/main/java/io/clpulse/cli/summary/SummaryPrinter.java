package io.clpulse.cli.summary;

import static io.clpulse.cli.terminal.TerminalText.count;
import static java.util.Objects.requireNonNullElse;

import io.clpulse.cli.terminal.TerminalText;
import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.processors.run.RunAggregate;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunSummary;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A finished run for a person: what to act on first, and the outcome last. */
public final class SummaryPrinter {
    private static final int MOST_FINDINGS = 10;

    private final PrintWriter out;

    public SummaryPrinter(PrintWriter out) {
        this.out = out;
    }

    public void print(String runId, RunAggregate run, Purpose purpose) {
        RunSummary summary = run.summary();
        Lane lane = Lane.of(summary.getInfo());
        if (purpose == Purpose.TESTS) {
            section("Failures", TestLines.failures(run));
            section("Flaky", TestLines.flaky(run));
            section("Slowest kernels (median device time)", TimingLines.slowest(run));
            section("Measurements (median)", TimingLines.measurements(run));
            out.println();
        }
        String source = purpose == Purpose.INGEST ? " from " + summary.getInfo().getSource() : "";
        printLine("%s: %s on %s%s".formatted(summary.getOutcome(), lane.suite(), lane.device(), source));
        printLine("  " + counts(summary, purpose));
        Notices.decisive(summary).forEach(notice -> printLine("  " + notice));
        printLine(shortfall(summary));
        if (summary.getLenientPasses() > 0) {
            printLine("  %d passed only by piglit's lenient comparison; --strict fails them."
                    .formatted(summary.getLenientPasses()));
        }
        Tracing.whyNot(summary).ifPresent(reason -> printLine("  Launches: " + reason));
        printLine("  Run " + runId);
    }

    public void printFindings(Map<String, Receipt> receipts) {
        receipts.forEach((runId, receipt) -> {
            List<String> findings = receipt.findings();
            if (!findings.isEmpty()) {
                printLine(receipts.size() == 1 ? "New in this run:" : "New in run " + runId + ":");
                findings.stream().limit(MOST_FINDINGS).forEach(finding -> printLine("  " + finding));
            }
            if (findings.size() > MOST_FINDINGS) {
                printLine("  and more: see 'clpulse alerts'");
            }
        });
    }

    /** Prints nothing for an empty line. */
    public void printLine(String line) {
        if (!line.isEmpty()) {
            out.println(TerminalText.safe(line));
            out.flush();
        }
    }

    private void section(String title, List<String> lines) {
        if (!lines.isEmpty()) {
            out.println();
            printLine(title);
            lines.forEach(line -> printLine("  " + line));
        }
    }

    private static String counts(RunSummary run, Purpose purpose) {
        String counts = byStatus(run.getTestCounts(), "test");
        if (!run.getSubtestCounts().isEmpty()) {
            counts += ", " + byStatus(run.getSubtestCounts(), "subtest");
        }
        if (run.getLaunches() > 0
                || (purpose == Purpose.TESTS && Tracing.whyNot(run).isEmpty())) {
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
