package io.clpulse.benchmarks.year;

import static java.util.Objects.requireNonNull;

import io.clpulse.benchmarks.year.TableFile.Cursor;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunVersions;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.TimingSource;
import io.clpulse.schemas.avro.Verdict;
import io.clpulse.storage.commit.Bounds;
import io.clpulse.storage.commit.Change;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.Ranges;
import io.clpulse.storage.commit.RunSet;
import io.clpulse.storage.tables.StoredTable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.ToLongFunction;

/** Writes the four large tables straight to Parquet, since the pipeline would take an hour over a year of them. */
final class BulkRows {
    private static final double P95 = 0.95;
    private static final String PASS = Names.of(Status.PASS);

    private BulkRows() {}

    /** Commits a file of the table for each group of runs, which is in the order of their ids. */
    static void commit(CommitLog log, StoredTable table, Collection<List<LabRun>> groups, boolean byLane)
            throws IOException {
        List<LabRun> first = groups.iterator().next();
        LocalDate date = LocalDate.ofInstant(first.get(first.size() - 1).timeOf(0), ZoneOffset.UTC);
        try (Change change = new Change(log, Instant.now())) {
            for (List<LabRun> runs : groups) {
                Path path = change.stage(table.tableName(), date);
                try (TableFile file = new TableFile(path, table)) {
                    for (LabRun run : runs) {
                        add(file, table, run, change);
                    }
                    RunSet ids = RunSet.of(runs.stream().map(LabRun::id).toList());
                    change.add(path, file.finish(), new Bounds(table.columns().size(), ids, byLane));
                }
            }
            if (!change.commit()) {
                throw new IOException("the archive refused the %s of %s".formatted(table.tableName(), date));
            }
        }
    }

    private static void add(TableFile file, StoredTable table, LabRun run, Change change) throws IOException {
        file.column("run_id").set(run.id());
        switch (table) {
            case LAUNCHES -> addLaunches(file, run);
            case TEST_SUMMARY_VERSIONS -> addTests(file, run);
            case TIMING_SUMMARY_VERSIONS -> addTimings(file, run);
            case VERDICTS -> {
                addVerdicts(file, run);
                Ranges withLaunches = new Ranges();
                withLaunches.add(1, LabRun.seqOfVerdict(run.tests() - 1));
                change.claim("events." + run.id(), withLaunches);
            }
            default -> throw new IllegalArgumentException(table + " is the pipeline's to write");
        }
    }

    private static void addLaunches(TableFile file, LabRun run) throws IOException {
        file.column("iteration").set(1);
        file.column("command").set(Payloads.KERNEL_COMMAND);
        file.column("global_size").set(LabRun.GLOBAL_SIZE);
        file.column("local_size").set(LabRun.LOCAL_SIZE);
        file.column("warmup").set(false);
        file.column("in_flight").set(false);
        Cursor seq = file.column("seq");
        Cursor time = file.column("time");
        Cursor name = file.column("test");
        Cursor kernel = file.column("kernel");
        Cursor queued = file.column("queued_ns");
        Cursor submit = file.column("submit_ns");
        Cursor start = file.column("start_ns");
        Cursor end = file.column("end_ns");
        for (int test = 0; test < run.tests(); test++) {
            List<Launch> series = run.launches(test);
            long number = LabRun.seqOfVerdict(test) - series.size();
            for (Launch launch : series) {
                seq.set(number);
                time.set(run.millisOf(number++));
                name.set(launch.getTest());
                kernel.set(launch.getKernel());
                queued.set(requireNonNull(launch.getQueuedNs()));
                submit.set(requireNonNull(launch.getSubmitNs()));
                start.set(requireNonNull(launch.getStartNs()));
                end.set(requireNonNull(launch.getEndNs()));
                file.addRow();
            }
        }
    }

    private static void addVerdicts(TableFile file, LabRun run) throws IOException {
        file.column("iteration").set(1);
        file.column("duration_resolution_ns").set(LabRun.RESOLUTION_NS);
        List.of("retry", "declared_flake", "lenient")
                .forEach(name -> file.column(name).set(false));
        Cursor seq = file.column("seq");
        Cursor time = file.column("time");
        Cursor name = file.column("test");
        Cursor status = file.column("status");
        Cursor duration = file.column("duration_ns");
        Cursor message = file.column("message");
        Cursor location = file.column("location");
        for (int test = 0; test < run.tests(); test++) {
            Verdict verdict = run.verdict(test);
            seq.set(LabRun.seqOfVerdict(test));
            time.set(run.millisOf(LabRun.seqOfVerdict(test)));
            name.set(verdict.getTest());
            status.set(statusOf(verdict));
            duration.set(requireNonNull(verdict.getDurationNs()));
            message.set(verdict.getMessage());
            location.set(verdict.getLocation());
            file.addRow();
        }
    }

    private static void addTests(TableFile file, LabRun run) throws IOException {
        beginPart(file, run, 0);
        file.column("executions").set(1);
        file.column("retries").set(0);
        List.of("flaky", "declared_flake", "nothing_passed")
                .forEach(name -> file.column(name).set(false));
        file.column("traced_failed_builds").set("[]");
        file.column("traced_failed_calls").set("[]");
        Cursor name = file.column("test");
        Cursor duration = file.column("median_duration_ns");
        Cursor kernels = file.column("traced_kernels");
        boolean afterAPass = false;
        for (int test = 0; test < run.tests(); test++) {
            Verdict verdict = run.verdict(test);
            boolean passed = verdict.getStatus() == Status.PASS;
            name.set(verdict.getTest());
            kernels.set(LabRun.isTimed(test) ? "[\"" + run.kernelOf(test) + "\"]" : "[]");
            if (!passed || !afterAPass) {
                setOutcome(file, verdict);
            }
            if (passed) {
                duration.set(requireNonNull(verdict.getDurationNs()));
            }
            afterAPass = passed;
            file.addRow();
        }
    }

    private static void setOutcome(TableFile file, Verdict verdict) {
        boolean passed = verdict.getStatus() == Status.PASS;
        boolean failed = verdict.getStatus() == Status.FAIL;
        file.column("status").set(statusOf(verdict));
        file.column("passes").set(passed ? 1 : 0);
        file.column("failures").set(failed ? 1 : 0);
        file.column("fails_run").set(failed);
        file.column("failed_iterations").set(failed ? "[1]" : "[]");
        file.column("message").set(verdict.getMessage());
        file.column("location").set(verdict.getLocation());
        if (passed) {
            file.column("duration_resolution_ns").set(LabRun.RESOLUTION_NS);
        } else {
            file.column("duration_resolution_ns").clear();
            file.column("median_duration_ns").clear();
        }
    }

    private static void addTimings(TableFile file, LabRun run) throws IOException {
        beginPart(file, run, 1);
        file.column("source").set(Names.of(TimingSource.LAUNCH));
        file.column("global_size").set(LabRun.GLOBAL_SIZE);
        file.column("local_size").set(LabRun.LOCAL_SIZE);
        file.column("unit").set(Payloads.NANOSECONDS);
        file.column("count").set(LabRun.LAUNCHES_IN_A_SERIES);
        file.column("samples").set(LabRun.LAUNCHES_IN_A_SERIES - 1);
        for (int test = 0; test < run.tests(); test += LabRun.LAUNCHES_IN_A_SERIES) {
            List<Launch> series = run.launches(test);
            long[] deviceNs =
                    samples(series, launch -> requireNonNull(launch.getEndNs()) - requireNonNull(launch.getStartNs()));
            long[] queueNs = samples(
                    series, launch -> requireNonNull(launch.getSubmitNs()) - requireNonNull(launch.getQueuedNs()));
            long[] submitNs = samples(
                    series, launch -> requireNonNull(launch.getStartNs()) - requireNonNull(launch.getSubmitNs()));
            file.column("test").set(series.get(0).getTest());
            file.column("name").set(series.get(0).getKernel());
            file.column("median").set(quantile(deviceNs, 0.5));
            file.column("p95").set(quantile(deviceNs, P95));
            file.column("median_queue_ns").set(quantile(queueNs, 0.5));
            file.column("median_submit_ns").set(quantile(submitNs, 0.5));
            file.addRow();
        }
    }

    private static void beginPart(TableFile file, LabRun run, int part) {
        file.column("version").set(RunVersions.endedAt(run.lastSeq()));
        file.column("time").set(run.millisOf(run.lastSeq()));
        file.column("part").set(part);
        file.column("parts").set(ShortPipeline.PARTS);
    }

    private static String statusOf(Verdict verdict) {
        return verdict.getStatus() == Status.PASS ? PASS : Names.of(verdict.getStatus());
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
