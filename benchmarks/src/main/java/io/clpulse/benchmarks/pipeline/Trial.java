package io.clpulse.benchmarks.pipeline;

import io.clpulse.benchmarks.archive.Workload;
import io.clpulse.benchmarks.race.PeakMemory;
import io.clpulse.cli.process.Logging;
import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.publish.OpenRun;
import io.clpulse.processors.notify.NotifyConfig;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunStarted;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.pipeline.PipelineSettings;
import io.clpulse.storage.Sql;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.apache.avro.specific.SpecificRecord;

/** Publishes the workload through a pipeline in this process, and prints a row of the table. */
public final class Trial {
    private static final long WARM_UP_EVENTS = 1_200_000;
    private static final long MEGABYTE = 1 << 20;
    private static final Duration POLL = Duration.ofMillis(10);
    private static final Sql STORED =
            Sql.of("SELECT count(*) AS events FROM events WHERE list_contains(string_split(?, ' '), run_id)");

    private final Pipeline pipeline;
    private final Map<String, OpenRun> runs = new LinkedHashMap<>();
    private long liveHeapBytes;

    private Trial(Pipeline pipeline) {
        this.pipeline = pipeline;
    }

    /** Takes the data folder, the number of events, and how often each run repeats its tests. */
    public static void main(String[] arguments) throws IOException {
        DataFolder folder = DataFolder.at(Path.of(arguments[0]));
        folder.prepare();
        Logging.silence();
        Logging.toFileIn(folder.logs());
        long events = Long.parseLong(arguments[1]);
        try (Pipeline pipeline = Pipeline.start(PipelineSettings.whole(folder, Optional.empty(), NotifyConfig.NONE))) {
            new Trial(pipeline).run(new Workload(Math.min(events, WARM_UP_EVENTS)), 1);
            new Trial(pipeline).measure(new Workload(events), Integer.parseInt(arguments[2]));
        }
    }

    private void measure(Workload workload, int repeats) throws IOException {
        long beganNs = System.nanoTime();
        long beganCpuNs = cpuNs();
        run(workload, repeats);
        double seconds = (System.nanoTime() - beganNs) / 1e9;
        long cpuNs = cpuNs() - beganCpuNs;
        long residentBytes = PeakMemory.bytes(ProcessHandle.current());
        long events = published();
        long stored = pipeline.database()
                .list(
                        STORED,
                        row -> row.number("events"),
                        runs.values().stream().map(OpenRun::id).collect(Collectors.joining(" ")))
                .get(0);
        if (stored != events) {
            throw new IllegalStateException("the archive holds %d of %d events".formatted(stored, events));
        }
        System.out.printf(
                Locale.ROOT,
                "| %,d | %,.0f | %,d | %,d | %,d |%n",
                events,
                events / seconds,
                cpuNs / events,
                liveHeapBytes / MEGABYTE,
                residentBytes / MEGABYTE);
    }

    private void run(Workload workload, int repeats) {
        double readBefore = readByProcessor();
        for (int repeat = 0; repeat < repeats; repeat++) {
            int iteration = repeat + 1;
            workload.generate(event -> publish(event, iteration));
        }
        // The processor's state is at its largest once it has read everything but the ends.
        while (readByProcessor() - readBefore < published()) {
            LockSupport.parkNanos(POLL.toNanos());
        }
        ManagementFactory.getMemoryMXBean().gc();
        liveHeapBytes = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        runs.values().forEach(run -> run.finish(Ending.COMPLETED));
        runs.values().forEach(run -> pipeline.judged(run.id(), run.lastSeq()).join());
    }

    private void publish(Event event, int iteration) {
        if (event.getPayload() instanceof RunStarted started) {
            runs.computeIfAbsent(event.getRunId(), id -> pipeline.publisher().open(started.getInfo(), new RunInfo()));
        } else if (event.getPayload() instanceof SpecificRecord payload && !(payload instanceof RunFinished)) {
            payload.put(payload.getSchema().getField("iteration").pos(), iteration);
            Objects.requireNonNull(runs.get(event.getRunId())).emit(payload);
        }
    }

    private long published() {
        return runs.values().stream().mapToLong(run -> run.lastSeq() + 1).sum();
    }

    private double readByProcessor() {
        return pipeline.metrics()
                .counter("clpulse.stage.records", "stage", "runs")
                .count();
    }

    private static long cpuNs() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
    }
}
