package io.clpulse.ingest.kafka;

import io.clpulse.ingest.publish.Ticker;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.RunVersions;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.avro.FailureMarks;
import io.clpulse.schemas.avro.Judgement;
import io.clpulse.schemas.avro.RunJudged;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the alerts topic for those who wait until their run has been judged. */
public final class JudgementFollower implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(JudgementFollower.class);
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(15);
    private static final Duration POLL = Duration.ofMillis(50);
    private static final int REMEMBERED_RUNS = 5_000;

    private final KafkaAccess kafka;
    private final Instant since;
    private final BiConsumer<String, FailureMarks> listener;
    private final Consumer<byte[], byte[]> consumer;
    private final Codec<Judgement> codec = Codec.judgements();
    private final Map<RunVersion, CompletableFuture<RunJudged>> runs = new LinkedHashMap<>();
    private final Ticker ticker;
    private final CompletableFuture<RunJudged> denied = new CompletableFuture<>();
    private boolean positioned;

    /** Sees the runs that were judged from this time on. */
    public JudgementFollower(KafkaAccess kafka, Instant since) {
        this(kafka, since, (runId, marks) -> {});
    }

    /** The listener gets each run's marks before the run counts as judged, on the follower's thread. */
    public JudgementFollower(KafkaAccess kafka, Instant since, BiConsumer<String, FailureMarks> listener) {
        this.listener = listener;
        this.kafka = kafka;
        this.since = since;
        this.consumer = kafka.newFollower();
        this.ticker = Ticker.start("judgements", this::step);
    }

    /**
     * Completes when the run that ended with this event has been judged. Fails with a {@link MissingRightException} if
     * this login may not read judgements. The caller sets its own time limit.
     */
    public CompletableFuture<RunJudged> judged(String runId, long lastSeq) {
        return slot(new RunVersion(runId, RunVersions.endedAt(lastSeq))).applyToEither(denied, judged -> judged);
    }

    @Override
    public void close() {
        ticker.close();
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }

    private synchronized CompletableFuture<RunJudged> slot(RunVersion version) {
        CompletableFuture<RunJudged> slot = runs.computeIfAbsent(version, key -> new CompletableFuture<>());
        if (runs.size() > REMEMBERED_RUNS) {
            runs.entrySet().stream()
                    .filter(run -> run.getValue().isDone())
                    .findFirst()
                    .map(Map.Entry::getKey)
                    .ifPresent(runs::remove);
        }
        return slot;
    }

    private boolean step() {
        if (denied.isDone()) {
            return false;
        }
        try {
            if (!positioned) {
                position();
                positioned = true;
            }
            consumer.poll(POLL).forEach(this::take);
            return true;
        } catch (MissingRightException e) {
            denied.completeExceptionally(e);
            return false;
        } catch (RuntimeException e) {
            kafka.deniedReading(e).ifPresent(denied::completeExceptionally);
            LOG.debug("Cannot follow the alerts topic; trying again", e);
            positioned = false;
            return false;
        }
    }

    private void position() {
        Map<TopicPartition, Long> times = new HashMap<>();
        kafka.topics()
                .describeFor(KafkaRight.GATE)
                .partitions()
                .forEach(partition -> times.put(
                        new TopicPartition(Topic.ALERTS.topicName(), partition.partition()),
                        since.minus(CLOCK_SKEW).toEpochMilli()));
        consumer.assign(List.copyOf(times.keySet()));
        // The ends come first: a record that arrives between the two questions is then still ahead.
        consumer.endOffsets(times.keySet()).forEach(consumer::seek);
        consumer.offsetsForTimes(times).forEach((partition, first) -> {
            if (first != null) {
                consumer.seek(partition, first.offset());
            }
        });
    }

    private void take(ConsumerRecord<byte[], byte[]> record) {
        try {
            Judgement judgement = codec.decode(record.value());
            if (judgement.getPayload() instanceof RunJudged judged) {
                slot(new RunVersion(judgement.getRunId(), judgement.getRunVersion()))
                        .complete(judged);
            } else if (judgement.getPayload() instanceof FailureMarks marks) {
                listener.accept(judgement.getRunId(), marks);
            }
        } catch (UndecodableException e) {
            LOG.debug("Left to the archiver's rejects", e);
        }
    }

    private record RunVersion(String runId, long version) {}
}
