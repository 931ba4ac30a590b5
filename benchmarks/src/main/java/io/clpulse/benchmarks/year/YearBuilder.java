package io.clpulse.benchmarks.year;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.clpulse.query.archive.LaneDigests;
import io.clpulse.query.history.KeptWindows;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Database;
import io.clpulse.storage.commit.ArchiveSite;
import io.clpulse.storage.commit.Change;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.Keys;
import io.clpulse.storage.commit.Staging;
import io.clpulse.storage.tables.StoredTable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/**
 * Fills an archive with a lab's runs.
 *
 * @param lanes it holds the lab's first lanes, this many
 * @param firstBuild of earlier builds it holds only the alerts
 */
record YearBuilder(Lab lab, int lanes, int firstBuild) {
    /** The rows at which compaction stops merging the summaries that it has shared out by lane. */
    static final long SPAN_ROWS = 6_000_000;

    /** The whole runs of the main branch that a lane's window holds. */
    private static final int WINDOW_RUNS = 200;

    private static final int DAYS_LEFT_TO_UPKEEP = 2;

    private interface Task {
        void run() throws IOException;
    }

    static YearBuilder whole(Lab lab) {
        return new YearBuilder(lab, Lab.LANES, 0);
    }

    /** The first lane's window, with the changes that were proposed meanwhile. */
    static YearBuilder window(Lab lab) {
        int first = lab.builds();
        for (int runs = 0; first > 0 && runs < WINDOW_RUNS; runs += Lab.isChange(first) ? 0 : 1) {
            first--;
        }
        return new YearBuilder(lab, 1, first);
    }

    /**
     * @param spanRows of a table of summaries, so many are shared out by lane in one commit. One that has fewer is
     *     written by day.
     */
    void fill(Path directory, long spanRows) throws InterruptedException, ExecutionException {
        Archive archive = Archive.open(directory);
        CommitLog log = CommitLog.open(ArchiveSite.of(directory));
        List<Task> work = new ArrayList<>();
        work.add(() -> judge(archive));
        for (int day = 0; day < lab.days(); day++) {
            work.add(rows(log, StoredTable.VERDICTS, day, day + 1, false));
            work.add(rows(log, StoredTable.LAUNCHES, day, day + 1, false));
        }
        work.addAll(summaries(log, StoredTable.TEST_SUMMARY_VERSIONS, spanRows / lab.tests()));
        work.addAll(summaries(
                log, StoredTable.TIMING_SUMMARY_VERSIONS, spanRows / (lab.tests() / LabRun.LAUNCHES_IN_A_SERIES)));
        ExecutorService threads =
                Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
        try {
            List<Future<?>> started = new ArrayList<>();
            for (Task task : work) {
                started.add(threads.submit(() -> {
                    task.run();
                    return null;
                }));
            }
            for (Future<?> done : started) {
                done.get();
            }
        } finally {
            threads.shutdownNow();
        }
    }

    private void judge(Archive archive) {
        try (ShortPipeline pipeline = new ShortPipeline(archive)) {
            for (int day = 0; day < lab.days(); day++) {
                for (int build : lab.buildsOn(day)) {
                    runsOf(build).forEach(run -> pipeline.add(run, build >= firstBuild));
                }
                pipeline.commit();
            }
        }
    }

    /** The newest days are left to the product's upkeep. */
    private List<Task> summaries(CommitLog log, StoredTable table, long spanRuns) {
        boolean large = (long) lanes * (lab.builds() - firstBuild) > spanRuns;
        int end = large ? Math.max(0, lab.days() - DAYS_LEFT_TO_UPKEEP) : 0;
        List<Task> work = new ArrayList<>();
        for (int day = end; day < lab.days(); day++) {
            work.add(rows(log, table, day, day + 1, false));
        }
        while (end > 0) {
            int first = end;
            for (long runs = 0; first > 0 && runs < spanRuns; ) {
                runs += (long) lanes * lab.buildsOn(--first).size();
            }
            work.add(rows(log, table, first, end, true));
            end = first;
        }
        return work;
    }

    private Task rows(CommitLog log, StoredTable table, int firstDay, int endDay, boolean byLane) {
        return () -> {
            Map<Integer, List<LabRun>> files = IntStream.range(firstDay, endDay)
                    .boxed()
                    .flatMap(day -> lab.buildsOn(day).stream())
                    .filter(build -> build >= firstBuild)
                    .flatMap(build -> runsOf(build).stream())
                    .collect(groupingBy(run -> byLane ? run.lane() : 0));
            if (!files.isEmpty()) {
                BulkRows.commit(log, table, files.values(), byLane);
            }
        };
    }

    List<LabRun> runsOf(int build) {
        return IntStream.range(0, lanes)
                .mapToObj(lane -> new LabRun(lab, build, lane))
                .toList();
    }

    /** Does what a server does for an archive that it finds, until nothing is left to do. */
    static void keepUp(Path directory) throws IOException {
        Archive archive = Archive.open(directory);
        CommitLog log = CommitLog.open(ArchiveSite.of(directory));
        long commits;
        do {
            commits = log.commits();
            archive.compact();
        } while (log.refresh().commits() > commits);
        try (Database database = archive.openDatabase()) {
            new LaneDigests(database).update(() -> true);
            new KeptWindows(database).update(() -> true);
        }
        reachCheckpoint(log);
        new Staging(log).sweep(Instant.now().plusSeconds(1));
    }

    /** A lab's manifests name a run or two. Ours name a day's, and every command would read those since the checkpoint. */
    private static void reachCheckpoint(CommitLog log) throws IOException {
        File generations =
                log.site().localFolder().orElseThrow().resolve(Keys.MANIFESTS).toFile();
        int before = requireNonNull(generations.list()).length;
        while (requireNonNull(generations.list()).length == before) {
            try (Change nothing = new Change(log, Instant.now())) {
                nothing.commit();
            }
        }
    }
}
