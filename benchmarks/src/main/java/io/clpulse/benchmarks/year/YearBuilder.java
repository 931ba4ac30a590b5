package io.clpulse.benchmarks.year;

import io.clpulse.storage.Archive;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.Folder;
import io.clpulse.storage.commit.Staging;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/**
 * Fills an archive with a lab's runs, a file for each table and day.
 *
 * @param lanes it holds the lab's first lanes, this many
 * @param firstBuild of earlier builds it holds only the alerts
 */
record YearBuilder(Lab lab, int lanes, int firstBuild) {
    /** The whole runs of the main branch that a lane's window holds. */
    private static final int WINDOW_RUNS = 200;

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

    void fill(Path directory) throws InterruptedException, ExecutionException {
        Archive archive = Archive.open(directory);
        CommitLog log = CommitLog.open(new Folder(directory));
        ExecutorService writers = Executors.newFixedThreadPool(2);
        try (ShortPipeline pipeline = new ShortPipeline(archive)) {
            List<Future<?>> days = new ArrayList<>();
            for (int day = 0; day < lab.days(); day++) {
                List<LabRun> kept = new ArrayList<>();
                for (int build : lab.buildsOn(day)) {
                    List<LabRun> runs = runsOf(build);
                    runs.forEach(run -> pipeline.add(run, build >= firstBuild));
                    kept.addAll(build >= firstBuild ? runs : List.of());
                }
                pipeline.commit();
                if (!kept.isEmpty()) {
                    days.add(writers.submit(() -> {
                        BulkRows.commit(log, kept);
                        return null;
                    }));
                }
            }
            for (Future<?> day : days) {
                day.get();
            }
        } finally {
            writers.shutdownNow();
        }
    }

    List<LabRun> runsOf(int build) {
        return IntStream.range(0, lanes)
                .mapToObj(lane -> new LabRun(lab, build, lane))
                .toList();
    }

    /** Does what a server does for an archive that it finds, until nothing is left to do. */
    static void keepUp(Path directory) throws IOException {
        Archive archive = Archive.open(directory);
        CommitLog log = CommitLog.open(new Folder(directory));
        long commits;
        do {
            commits = log.commits();
            archive.compact();
        } while (log.refresh().commits() > commits);
        sweep(directory);
    }

    /** Clears the staging folder, as ten minutes would. */
    static void sweep(Path directory) throws IOException {
        new Staging(CommitLog.open(new Folder(directory))).sweep(Instant.now().plusSeconds(1));
    }
}
