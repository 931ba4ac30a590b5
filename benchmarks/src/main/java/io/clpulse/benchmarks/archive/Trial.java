package io.clpulse.benchmarks.archive;

import io.clpulse.benchmarks.race.PeakMemory;
import io.clpulse.cli.process.Logging;
import io.clpulse.ingest.delivery.ArchivePlace;
import io.clpulse.ingest.delivery.DataFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** One contender's pass over the topic, in a JVM of its own. */
record Trial(String broker, Workload workload, Path folder) {
    static final String BUCKET_VARIABLE = "BENCHMARK_BUCKET";
    private static final Duration POLL = Duration.ofMillis(10);
    private static final Duration PATIENCE = Duration.ofMinutes(30);

    /** Runs the contender that the first argument names. */
    public static void main(String[] arguments) throws Exception {
        Logging.silence();
        Trial trial = new Trial(arguments[1], new Workload(Long.parseLong(arguments[2])), Path.of(arguments[3]));
        Contender.valueOf(arguments[0]).run(trial);
        System.exit(0);
    }

    /** The first quarter of the events warms the JVM up. The clock runs from there until all the work is durable. */
    void measure(LongSupplier eventsRead, BooleanSupplier done) throws IOException {
        await(() -> eventsRead.getAsLong() >= workload.events() / 4);
        long events = workload.events() - eventsRead.getAsLong();
        long startNs = System.nanoTime();
        long startCpuNs = cpuNs();
        await(done);
        double seconds = (System.nanoTime() - startNs) / 1e9;
        new Result(
                        events / seconds,
                        (double) (cpuNs() - startCpuNs) / events,
                        PeakMemory.bytes(ProcessHandle.current()) / 1024.0 / 1024)
                .save(folder);
    }

    DataFolder data() {
        String archive = System.getenv().getOrDefault(BUCKET_VARIABLE, output().toString());
        return new DataFolder(folder, ArchivePlace.parse(archive), (long) DataFolder.DEFAULT_CACHE_MIB << 20);
    }

    Path output() {
        return folder.resolve("output");
    }

    private static void await(BooleanSupplier condition) {
        long startNs = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - startNs > PATIENCE.toNanos()) {
                throw new IllegalStateException("the contender is stuck");
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    private static long cpuNs() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
    }
}
