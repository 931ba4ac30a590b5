package io.clpulse.benchmarks.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.benchmarks.race.DistantBucket;
import io.clpulse.benchmarks.race.ServerJvm;
import io.clpulse.cli.process.Logging;
import io.clpulse.ingest.kafka.KafkaAccess;
import io.clpulse.ingest.kafka.KafkaSettings;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.avro.Event;
import io.clpulse.server.broker.EmbeddedBroker;
import io.clpulse.storage.ArchiveCopy;
import io.clpulse.storage.commit.ArchiveSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The archiver against its peers on one topic. Arguments: {@code [EVENTS [CONTENDER...]]}. */
public final class Main {
    private static final long DEFAULT_EVENTS = 48_000_000;
    private static final List<String> FLINK_OPTIONS = List.of("-XX:+UseG1GC", "-Xmx1g");

    private Main() {}

    public static void main(String[] arguments) throws Exception {
        Logging.silence();
        long events = arguments.length > 0 ? Long.parseLong(arguments[0]) : DEFAULT_EVENTS;
        List<Contender> contenders = arguments.length > 1
                ? Stream.of(arguments)
                        .skip(1)
                        .map(name -> Names.parse(Contender.class, name))
                        .toList()
                : List.of(Contender.values());
        Map<Contender, Result> results = new EnumMap<>(Contender.class);
        Path scratch = Files.createTempDirectory("clpulse-benchmark");
        try (EmbeddedBroker broker = EmbeddedBroker.start(scratch.resolve("kafka"))) {
            Workload workload = new Workload(events);
            fill(broker.address(), workload);
            System.out.printf(
                    "%,d events, %d cores%n",
                    workload.events(), Runtime.getRuntime().availableProcessors());
            System.out.printf("%-10s %12s %14s %9s %14s%n", "", "events/s", "CPU ns/event", "peak MB", "bytes/launch");
            for (Contender contender : contenders) {
                Trial trial = new Trial(broker.address(), workload, Files.createTempDirectory(scratch, "trial"));
                Result result = contender == Contender.BUCKET
                        ? runOnBucket(trial, events)
                        : run(contender, trial, events, Map.of());
                results.put(contender, result);
                System.out.printf(
                        "%-10s %,12.0f %14.0f %9.0f %14s%n",
                        Names.of(contender),
                        result.eventsPerSecond(),
                        result.cpuNsPerEvent(),
                        result.peakMegabytes(),
                        contender == Contender.CONSUMER ? "" : "%.2f".formatted(checkedBytesPerLaunch(trial)));
            }
        } finally {
            PathUtils.deleteDirectory(scratch);
        }
        compare(results, Contender.ARCHIVER);
        compare(results, Contender.PIPELINE);
        Result onFolder = results.get(Contender.ARCHIVER);
        Result onBucket = results.get(Contender.BUCKET);
        if (onFolder != null && onBucket != null) {
            System.out.printf(
                    "bucket, %d ms away: %.2f times the rate on a folder%n",
                    DistantBucket.DELAY.toMillis(), onBucket.eventsPerSecond() / onFolder.eventsPerSecond());
        }
    }

    /** Every partition gets as many runs, so that neither of Flink's threads is left idle. */
    @SuppressWarnings("FutureReturnValueIgnored") // Each contender's rows are counted.
    private static void fill(String broker, Workload workload) {
        Codec<Event> codec = Codec.events();
        List<String> runIds = Workload.runIds();
        try (KafkaAccess kafka = new KafkaAccess(Contender.settings(broker))) {
            workload.generate(event -> kafka.producer()
                    .send(new ProducerRecord<>(
                            Topic.EVENTS.topicName(),
                            runIds.indexOf(event.getRunId()) % KafkaSettings.DEFAULT_PARTITIONS,
                            event.getRunId().getBytes(UTF_8),
                            codec.encode(event))));
            kafka.producer().flush();
        }
    }

    /** Its archive is then copied to where the others leave theirs, to be checked like them. */
    private static Result runOnBucket(Trial trial, long events) throws IOException, InterruptedException {
        try (DistantBucket bucket = new DistantBucket()) {
            Map<String, String> variables = new HashMap<>(bucket.environment());
            variables.put(Trial.BUCKET_VARIABLE, bucket.url());
            Result result = run(Contender.BUCKET, trial, events, variables);
            ArchiveCopy.between(bucket.site(trial.folder().resolve("check")), ArchiveSite.of(trial.output()));
            return result;
        }
    }

    private static Result run(Contender contender, Trial trial, long events, Map<String, String> variables)
            throws IOException, InterruptedException {
        List<String> arguments = List.of(
                contender.name(),
                trial.broker(),
                Long.toString(events),
                trial.folder().toString());
        ProcessBuilder java =
                switch (contender) {
                    case FLINK -> ServerJvm.with(FLINK_OPTIONS, Trial.class, arguments);
                    case PIPELINE -> ServerJvm.of(Trial.class, arguments);
                    case CONSUMER, ARCHIVER, BUCKET -> ServerJvm.ofArchiver(Trial.class, arguments);
                };
        java.environment().putAll(variables);
        if (java.start().waitFor() != 0) {
            throw new IOException(Names.of(contender) + " failed");
        }
        return Result.load(trial.folder());
    }

    /** Reads the files with plain DuckDB, and fails unless they hold each launch once. */
    private static double checkedBytesPerLaunch(Trial trial) throws SQLException, IOException {
        Path folder = trial.output().resolve("launches");
        long launches = trial.workload().launches();
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                PreparedStatement count = duckDb.prepareStatement(
                        "SELECT count(*), count(DISTINCT (run_id, seq)) FROM read_parquet(?)")) {
            count.setString(1, folder + "/*/*");
            try (ResultSet found = count.executeQuery()) {
                if (!found.next() || found.getLong(1) != launches || found.getLong(2) != launches) {
                    throw new IllegalStateException(folder + " does not hold each launch once");
                }
            }
        }
        return (double) PathUtils.sizeOfDirectory(folder) / launches;
    }

    private static void compare(Map<Contender, Result> results, Contender contender) {
        Result flink = results.get(Contender.FLINK);
        Result ours = results.get(contender);
        if (flink != null && ours != null) {
            System.out.printf(
                    "%s: %.2f times Flink's rate in %.2f of its memory%n",
                    Names.of(contender),
                    ours.eventsPerSecond() / flink.eventsPerSecond(),
                    ours.peakMegabytes() / flink.peakMegabytes());
        }
    }
}
