package io.clpulse.benchmarks.year;

import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunVersions;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.TimingSource;
import io.clpulse.schemas.avro.Verdict;
import io.clpulse.storage.commit.Change;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.Ranges;
import io.clpulse.storage.tables.StoredTable;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;

/** Writes the four large tables straight to Parquet, since the pipeline would take an hour over a year of them. */
final class BulkRows {
    private static final double P95 = 0.95;

    private final TableFile verdicts;
    private final TableFile launches;
    private final TableFile tests;
    private final TableFile timings;

    private BulkRows(TableFile verdicts, TableFile launches, TableFile tests, TableFile timings) {
        this.verdicts = verdicts;
        this.launches = launches;
        this.tests = tests;
        this.timings = timings;
        tests.set("part", 0)
                .set("parts", ShortPipeline.PARTS)
                .set("executions", 1)
                .set("retries", 0)
                .set("flaky", false)
                .set("declared_flake", false)
                .set("nothing_passed", false)
                .set("traced_failed_builds", "[]")
                .set("traced_failed_calls", "[]");
        timings.set("part", 1)
                .set("parts", ShortPipeline.PARTS)
                .set("source", TimingSource.LAUNCH)
                .set("global_size", LabRun.GLOBAL_SIZE)
                .set("local_size", LabRun.LOCAL_SIZE)
                .set("unit", Payloads.NANOSECONDS)
                .set("count", LabRun.LAUNCHES_IN_A_SERIES)
                .set("samples", LabRun.LAUNCHES_IN_A_SERIES - 1);
    }

    /** Commits a file for each table. The runs are of one day, in the order of their ids. */
    static void commit(CommitLog log, List<LabRun> runs) throws IOException {
        LocalDate date = LocalDate.ofInstant(runs.get(0).timeOf(0), ZoneOffset.UTC);
        try (Change change = new Change(log, Instant.now());
                TableFile verdicts = new TableFile(change, StoredTable.VERDICTS, date);
                TableFile launches = new TableFile(change, StoredTable.LAUNCHES, date);
                TableFile tests = new TableFile(change, StoredTable.TEST_SUMMARY_VERSIONS, date);
                TableFile timings = new TableFile(change, StoredTable.TIMING_SUMMARY_VERSIONS, date)) {
            BulkRows rows = new BulkRows(verdicts, launches, tests, timings);
            for (LabRun run : runs) {
                rows.add(run);
                Ranges held = new Ranges();
                held.add(1, LabRun.seqOfVerdict(run.tests() - 1));
                change.claim("events." + run.id(), held);
            }
            for (TableFile file : List.of(verdicts, launches, tests, timings)) {
                file.finish();
            }
            if (!change.commit()) {
                throw new IOException("the archive refused the rows of " + date);
            }
        }
    }

    private void add(LabRun run) throws IOException {
        verdicts.set("run_id", run.id());
        launches.set("run_id", run.id());
        for (TableFile summaries : List.of(tests, timings)) {
            summaries
                    .set("run_id", run.id())
                    .set("version", RunVersions.endedAt(run.lastSeq()))
                    .set("time", run.timeOf(run.lastSeq()));
        }
        long seq = 1;
        for (int test = 0; test < run.tests(); test++) {
            List<Launch> series = run.launches(test);
            for (Launch launch : series) {
                launches.set("seq", seq).set("time", run.timeOf(seq++));
                launches.setFrom("test", launch).addRow();
            }
            Verdict verdict = run.verdict(test);
            verdicts.set("seq", seq).set("time", run.timeOf(seq++));
            verdicts.setFrom("test", verdict).addRow();
            summarise(verdict, series);
        }
    }

    private void summarise(Verdict verdict, List<Launch> series) throws IOException {
        boolean passed = verdict.getStatus() == Status.PASS;
        boolean failed = verdict.getStatus() == Status.FAIL;
        tests.set("test", verdict.getTest())
                .set("status", verdict.getStatus())
                .set("passes", passed ? 1 : 0)
                .set("failures", failed ? 1 : 0)
                .set("fails_run", failed)
                .set("failed_iterations", failed ? "[1]" : "[]")
                .set("median_duration_ns", passed ? verdict.getDurationNs() : null)
                .set("duration_resolution_ns", passed ? verdict.getDurationResolutionNs() : null)
                .set("message", verdict.getMessage())
                .set("location", verdict.getLocation())
                .set(
                        "traced_kernels",
                        series.isEmpty() ? "[]" : "[\"" + series.get(0).getKernel() + "\"]")
                .addRow();
        if (!series.isEmpty()) {
            long[] deviceNs = samples(series, launch -> launch.getEndNs() - launch.getStartNs());
            long[] queueNs = samples(series, launch -> launch.getSubmitNs() - launch.getQueuedNs());
            long[] submitNs = samples(series, launch -> launch.getStartNs() - launch.getSubmitNs());
            timings.set("test", verdict.getTest())
                    .set("name", series.get(0).getKernel())
                    .set("median", quantile(deviceNs, 0.5))
                    .set("p95", quantile(deviceNs, P95))
                    .set("median_queue_ns", quantile(queueNs, 0.5))
                    .set("median_submit_ns", quantile(submitNs, 0.5))
                    .addRow();
        }
    }

    /** Sorted, and without the first launch, which a summary takes for a warm-up. */
    private static long[] samples(List<Launch> series, ToLongFunction<Launch> value) {
        long[] samples = new long[series.size() - 1];
        Arrays.setAll(samples, index -> value.applyAsLong(series.get(index + 1)));
        Arrays.sort(samples);
        return samples;
    }

    private static double quantile(long[] sorted, double fraction) {
        double rank = fraction * (sorted.length - 1);
        int below = (int) rank;
        return sorted[below] + (rank - below) * (sorted[(int) Math.ceil(rank)] - sorted[below]);
    }
}
