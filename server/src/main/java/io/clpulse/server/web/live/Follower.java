package io.clpulse.server.web.live;

import io.clpulse.ingest.kafka.KafkaAccess;
import io.clpulse.schemas.Topic;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the end of every partition, in no consumer group, and starts again when Kafka fails or a topic is recreated. */
final class Follower implements AutoCloseable {
    /** Those who listen. Called on the follower's thread. */
    interface Audience {
        boolean wantsEventsTopic();

        void wake();
    }

    private static final Logger LOG = LoggerFactory.getLogger(Follower.class);

    /** Records are gathered for this long, which bounds the writes to a client at 50 a second. */
    private static final Duration BATCH_TIME = Duration.ofMillis(20);

    private static final Duration IDLE_POLL = Duration.ofMillis(200);
    private static final Duration LAYOUT_CHECK = Duration.ofSeconds(10);
    private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);

    private final KafkaAccess kafka;
    private final RecentBatches recent;
    private final RecentRuns runs;
    private final Audience audience;
    private final Counter undecodable;
    private final Thread thread = new Thread(this::run, "clpulse-web-follower");
    private volatile boolean following;
    private volatile boolean closed;

    Follower(KafkaAccess kafka, RecentBatches recent, RecentRuns runs, Audience audience, MeterRegistry metrics) {
        this.kafka = kafka;
        this.recent = recent;
        this.runs = runs;
        this.audience = audience;
        this.undecodable = metrics.counter("clpulse.web.undecodable.records");
    }

    void start() {
        thread.setDaemon(true);
        thread.start();
    }

    boolean isFollowing() {
        return following;
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
        try {
            thread.join(RETRY_PAUSE.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        while (!closed) {
            try (Consumer<byte[], byte[]> consumer = kafka.newFollower()) {
                follow(consumer, FollowedPartitions.of(kafka.topics()));
            } catch (RuntimeException e) {
                if (!closed) {
                    LOG.warn("Cannot follow the topics; trying again", e);
                    LockSupport.parkNanos(RETRY_PAUSE.toNanos());
                }
            } finally {
                following = false;
            }
        }
    }

    private void follow(Consumer<byte[], byte[]> consumer, FollowedPartitions layout) {
        List<TopicPartition> partitions = layout.inKafka();
        Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
        consumer.assign(partitions);
        ends.forEach(consumer::seek);
        Cursor start = new Cursor(
                layout.epoch(), partitions.stream().mapToLong(ends::get).toArray());
        recent.restart(new RecentBatches.Head(layout, start));
        following = true;
        audience.wake();
        Batcher batcher = new Batcher(layout, start, runs);
        do {
            long checkAtNs = System.nanoTime() + LAYOUT_CHECK.toNanos();
            while (!closed && System.nanoTime() - checkAtNs < 0) {
                readBatch(consumer, layout, batcher);
            }
        } while (!closed && FollowedPartitions.of(kafka.topics()).equals(layout));
    }

    private void readBatch(Consumer<byte[], byte[]> consumer, FollowedPartitions layout, Batcher batcher) {
        ConsumerRecords<byte[], byte[]> first = consumer.poll(IDLE_POLL);
        if (first.isEmpty()) {
            return;
        }
        long deadlineNs = System.nanoTime() + BATCH_TIME.toNanos();
        add(first, layout, batcher);
        for (long leftNs = deadlineNs - System.nanoTime(); leftNs > 0; leftNs = deadlineNs - System.nanoTime()) {
            add(consumer.poll(Duration.ofNanos(leftNs).plusMillis(1)), layout, batcher);
        }
        publish(batcher);
    }

    private void add(ConsumerRecords<byte[], byte[]> records, FollowedPartitions layout, Batcher batcher) {
        boolean wantsEvents = audience.wantsEventsTopic();
        for (int slot = 0; slot < layout.slots().size(); slot++) {
            FollowedPartitions.Slot source = layout.slots().get(slot);
            for (ConsumerRecord<byte[], byte[]> record : records.records(source.inKafka())) {
                if (source.topic() == Topic.EVENTS && !wantsEvents) {
                    batcher.skip(slot, record.offset(), Batcher.runIdOf(record));
                } else if (!batcher.add(slot, record.offset(), record.value())) {
                    undecodable.increment();
                }
                if (batcher.isFull()) {
                    publish(batcher);
                }
            }
        }
    }

    private void publish(Batcher batcher) {
        MessageBatch batch = batcher.take();
        if (!batch.to().equals(batch.from())) {
            recent.add(batch);
            audience.wake();
        }
    }
}
