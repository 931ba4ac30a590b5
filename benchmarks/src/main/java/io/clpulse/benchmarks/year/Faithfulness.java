package io.clpulse.benchmarks.year;

import io.clpulse.processors.run.LabelRules;
import io.clpulse.processors.run.RunProcessor;
import io.clpulse.processors.stream.Outbox;
import io.clpulse.processors.stream.OwnedPartition;
import io.clpulse.processors.stream.PartitionHandler;
import io.clpulse.query.history.HistoryRole;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Table;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.avro.Event;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Database;
import io.clpulse.storage.PartitionWriter;
import io.clpulse.storage.Sql;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;

/** Holds a small lab from the builder, after its upkeep, against what the real stages store for the same events. */
final class Faithfulness {
    /** Long enough for a break and a slow-down to come and go. */
    private static final YearBuilder SMALL = new YearBuilder(new Lab(130, 80), 2, 0);

    private static final long SPAN_ROWS = 1000;
    private static final Sql ROWS = Sql.load(Faithfulness.class, "rows.sql");
    private static final String TOPIC_ID = "real";
    private static final List<String> VIEWS = List.of(
            "runs",
            "run_versions",
            "run_events",
            "verdicts",
            "launches",
            "logs",
            "test_summaries",
            "timing_summaries",
            "stored_summary_parts",
            "judgements",
            "marks",
            "alert_versions");

    private Faithfulness() {}

    static void check(Path scratch, Scorecard scores) throws IOException, InterruptedException, ExecutionException {
        scores.heading("The builder's rows are those of the pipeline");
        Path built = scratch.resolve("built");
        Path real = scratch.resolve("real");
        SMALL.fill(built, SPAN_ROWS);
        YearBuilder.keepUp(built);
        process(Archive.open(real));
        try (Database ours = Database.open(built);
                Database theirs = Database.open(real)) {
            for (String view : VIEWS) {
                Sql rows = Sql.of(ROWS.text().formatted(view));
                compare(view, ours.query(rows), theirs.query(rows), scores);
            }
        }
        Archive archive = Archive.open(built);
        scores.require(
                "the ledger",
                runs().stream().allMatch(run -> archive.isSettled(run.id(), run.lastSeq())),
                "every run is settled");
    }

    private static void compare(String view, Table built, Table real, Scorecard scores) {
        scores.require(
                view,
                built.equals(real) && !real.rows().isEmpty(),
                "%,d rows".formatted(real.rows().size()));
        IntStream.range(0, Math.min(built.rows().size(), real.rows().size()))
                .filter(row -> !built.rows().get(row).equals(real.rows().get(row)))
                .findFirst()
                .ifPresent(row -> System.out.printf(
                        "    built: %s%n    real:  %s%n",
                        built.objects().get(row), real.objects().get(row)));
    }

    private static List<LabRun> runs() {
        return IntStream.range(0, SMALL.lab().builds())
                .boxed()
                .flatMap(build -> SMALL.runsOf(build).stream())
                .toList();
    }

    private static void process(Archive archive) {
        Map<Topic, PartitionWriter> writers = new EnumMap<>(Topic.class);
        List.of(Topic.values()).forEach(topic -> writers.put(topic, archive.writer(topic, TOPIC_ID, 0)));
        Queue<byte[]> summaries = new ArrayDeque<>();
        Outbox outbox = (topic, key, value) -> {
            writers.computeIfPresent(topic, (same, writer) -> {
                writer.append(writer.nextOffset(), value);
                return writer;
            });
            if (topic == Topic.SUMMARIES) {
                summaries.add(value);
            }
        };
        OwnedPartition partition = new OwnedPartition(TOPIC_ID, 0, 0, outbox);
        MeterRegistry metrics = new SimpleMeterRegistry();
        Codec<Event> codec = Codec.events();
        try (PartitionHandler processor =
                        new RunProcessor(partition, Duration.ofDays(1), LabelRules.DEFAULT, System::nanoTime, metrics);
                PartitionHandler judge = HistoryRole.handlers(archive, Runnable::run, Long.MAX_VALUE, metrics)
                        .open(partition)) {
            for (LabRun run : runs()) {
                for (Event event : run.events(test -> true)) {
                    byte[] value = codec.encode(event);
                    outbox.send(Topic.EVENTS, run.id(), value);
                    processor.handle(processor.nextOffset(), value);
                    if (event.getSeq() == 0) {
                        processor.tick(true);
                    }
                }
                while (!summaries.isEmpty()) {
                    judge.handle(judge.nextOffset(), summaries.remove());
                }
            }
            writers.values().forEach(PartitionWriter::commit);
        }
    }
}
