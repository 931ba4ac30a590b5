package io.clpulse.benchmarks.archive;

import io.clpulse.ingest.kafka.KafkaAccess;
import io.clpulse.ingest.kafka.KafkaSettings;
import io.clpulse.processors.notify.NotifyConfig;
import io.clpulse.schemas.Topic;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.pipeline.PipelineSettings;
import io.clpulse.server.pipeline.Role;
import io.clpulse.storage.Archive;
import io.micrometer.core.instrument.Counter;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;

/** The programs that read the topic. */
enum Contender {
    /** Reads every record and does nothing with it. */
    CONSUMER,
    FLINK,
    /** What {@code serve --role archiver} runs. */
    ARCHIVER,
    /** The same, into the bucket that the variables name. */
    BUCKET,
    /** What {@code serve --role archiver,processor} runs, until every run is judged. */
    PIPELINE;

    void run(Trial trial) throws Exception {
        Workload workload = trial.workload();
        switch (this) {
            case CONSUMER -> consume(trial);
            case FLINK -> FlinkArchiver.run(trial);
            case ARCHIVER, BUCKET ->
                serve(
                        trial,
                        Set.of(Role.ARCHIVER),
                        archive -> archive.counters().records() >= workload.events());
            case PIPELINE ->
                serve(
                        trial,
                        Set.of(Role.ARCHIVER, Role.PROCESSOR),
                        archive ->
                                Workload.runIds().stream().allMatch(id -> archive.isSettled(id, workload.lastSeq())));
        }
    }

    static KafkaSettings settings(String broker) {
        return KafkaSettings.of(broker, KafkaSettings.DEFAULT_PARTITIONS);
    }

    private static void consume(Trial trial) throws IOException {
        AtomicLong read = new AtomicLong();
        try (KafkaAccess kafka = new KafkaAccess(settings(trial.broker()))) {
            CompletableFuture<Void> reading = CompletableFuture.runAsync(() -> {
                try (Consumer<byte[], byte[]> consumer = kafka.newFollower()) {
                    consumer.assign(partitions());
                    while (read.get() < trial.workload().events()) {
                        read.addAndGet(consumer.poll(Duration.ofMillis(50)).count());
                    }
                }
            });
            trial.measure(read::get, reading::isDone);
            reading.join();
        }
    }

    private static List<TopicPartition> partitions() {
        return IntStream.range(0, KafkaSettings.DEFAULT_PARTITIONS)
                .mapToObj(partition -> new TopicPartition(Topic.EVENTS.topicName(), partition))
                .toList();
    }

    private static void serve(Trial trial, Set<Role> roles, Predicate<Archive> done) throws IOException {
        try (Pipeline pipeline = Pipeline.start(new PipelineSettings(
                trial.data(),
                Optional.of(settings(trial.broker())),
                roles,
                PipelineSettings.DEFAULT_LOST_AFTER,
                NotifyConfig.NONE))) {
            List<Counter> readers = pipeline.metrics().get("clpulse.stage.records").counters().stream()
                    .toList();
            // The stage that is ahead says how much is left, which can only understate the rate.
            trial.measure(
                    () -> (long)
                            readers.stream().mapToDouble(Counter::count).max().orElseThrow(),
                    () -> done.test(pipeline.archive()));
        }
    }
}
