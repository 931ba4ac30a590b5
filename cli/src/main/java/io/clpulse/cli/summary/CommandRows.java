package io.clpulse.cli.summary;

import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.processors.run.RunAggregate;
import io.clpulse.processors.run.TraceCoverage;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Table;
import io.clpulse.schemas.avro.RunSummary;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A command's runs for a program to read. */
public final class CommandRows {
    private static final List<String> COLUMNS = List.of(
            "run_id",
            "source",
            "job",
            "suite",
            "device",
            "outcome",
            "test_counts",
            "subtest_counts",
            "lenient_passes",
            "launches",
            "regressions",
            "findings",
            "new_skips",
            "excused",
            "notes",
            "fallbacks");

    private CommandRows() {}

    /** Both maps are by run id. */
    public static Table of(Map<String, RunAggregate> runs, Map<String, Receipt> receipts) {
        return new Table(
                COLUMNS,
                runs.entrySet().stream()
                        .map(run -> row(run.getKey(), run.getValue().summary(), receipts.get(run.getKey())))
                        .toList());
    }

    private static List<@Nullable Object> row(String runId, RunSummary run, @Nullable Receipt receipt) {
        Lane lane = Lane.of(run.getInfo());
        return Arrays.asList(
                runId,
                run.getInfo().getSource(),
                run.getInfo().getJob(),
                lane.suite(),
                lane.device(),
                Names.of(run.getOutcome()),
                run.getTestCounts(),
                run.getSubtestCounts(),
                run.getLenientPasses(),
                TraceCoverage.whyUntraced(run).isPresent() ? null : Long.valueOf(run.getLaunches()),
                receipt == null ? null : Integer.valueOf(receipt.regressions()),
                receipt == null ? null : receipt.findings(),
                receipt == null || receipt.predatesMarks() ? null : Integer.valueOf(receipt.newSkips()),
                receipt == null || receipt.predatesMarks() ? null : Integer.valueOf(receipt.excused()),
                receipt == null ? null : receipt.notes(),
                receipt == null || receipt.fallback() == null
                        ? null
                        : Integer.valueOf(receipt.fallback().tests()));
    }
}
