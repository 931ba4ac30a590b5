package io.clpulse.processors.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.processors.stream.OwnedPartition;
import io.clpulse.processors.stream.PartitionHandler;
import io.clpulse.schemas.problem.EnvironmentException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Feeds a stage's handlers from the partitions that this process owns. After any exception it is good only to close. */
final class StageConsumer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StageConsumer.class);
    private static final Duration POLL = Duration.ofMillis(50);
    /** Work that a handler holds back may be due at any tick, and somebody may be waiting for it. */
    private static final Duration BUSY_POLL = Duration.ofMillis(10);

    private static final Duration COMMIT_INTERVAL = Duration.ofSeconds(1);
    private static final Duration TOPIC_CHECK_INTERVAL = Duration.ofSeconds(5);
    private static final Duration LONGEST_JOIN = Duration.ofMinutes(1);
    private static final Duration LAST_COMMIT_TIMEOUT = Duration.ofSeconds(2);

    /** A partition's turn, so that the others get theirs and the group hears from this member in time. */
    private static final Duration LONGEST_TURN = Duration.ofSeconds(1);

    private final Stage stage;
    private final Cluster cluster;
    private final StageLag lag;
    private final LongSupplier nanoTime;
    private final String topicId;
    private final Consumer<byte[], byte[]> consumer;
    private final Map<TopicPartition, Owned> owned = new HashMap<>();
    private long committedAtNs;
    private long topicCheckedAtNs;
    private long memberAtNs;
    private boolean member;
    private @Nullable Map<TopicPartition, Long> drainTargets;
    private @Nullable AuthorizationException denial;

    StageConsumer(Stage stage, Cluster cluster, StageLag lag, LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
        this.committedAtNs = nanoTime.getAsLong();
        this.topicCheckedAtNs = committedAtNs;
        this.memberAtNs = committedAtNs;
        this.stage = stage;
        this.cluster = cluster;
        this.lag = lag;
        TopicDescription topic = cluster.describe(stage.topic());
        this.topicId = topic.topicId().toString();
        this.consumer = cluster.newConsumer(stage.name());
        try {
            join(topic);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Polls once, and returns the number of records handled. */
    int step() {
        if (denial != null) {
            throw denial;
        }
        ConsumerRecords<byte[], byte[]> records = consumer.poll(longestWait());
        owned.forEach((partition, state) -> receive(partition, state, records.records(partition)));
        int handled = 0;
        for (Map.Entry<TopicPartition, Owned> partition : owned.entrySet()) {
            handled += feed(partition.getKey(), partition.getValue());
        }
        long nowNs = nanoTime.getAsLong();
        if (member) {
            memberAtNs = nowNs;
        } else if (nowNs - memberAtNs > LONGEST_JOIN.toNanos()) {
            throw new EnvironmentException(
                    "the %s stage cannot join its consumer group. Check the brokers' offsets topic."
                            .formatted(stage.name()));
        }
        if (nowNs - committedAtNs > COMMIT_INTERVAL.toNanos()) {
            committedAtNs = nowNs;
            Map<TopicPartition, OffsetAndMetadata> offsets = uncommitted(owned.keySet());
            if (!offsets.isEmpty()) {
                consumer.commitAsync(offsets, this::noteCommit);
            }
        }
        if (nowNs - topicCheckedAtNs > TOPIC_CHECK_INTERVAL.toNanos()) {
            topicCheckedAtNs = nowNs;
            if (!cluster.describe(stage.topic()).topicId().toString().equals(topicId)) {
                throw new EnvironmentException("the topic " + stage.topic().topicName() + " was recreated");
            }
        }
        return handled;
    }

    /** Whether it has been given its share of the partitions, which may be none. */
    boolean isMember() {
        return member;
    }

    /**
     * Hurries the handlers, and says whether each partition has been, at some moment, past all that it held at the first
     * call and holding nothing back.
     */
    boolean drain() {
        if (!member) {
            return false;
        }
        owned.values().forEach(state -> state.handler.hurry());
        if (drainTargets == null) {
            drainTargets = new HashMap<>(consumer.endOffsets(owned.keySet()));
        }
        drainTargets.entrySet().removeIf(target -> {
            Owned state = owned.get(target.getKey());
            return state == null
                    || (consumer.position(target.getKey()) - state.fetched.size() >= target.getValue()
                            && !state.handler.isBusy());
        });
        return drainTargets.isEmpty();
    }

    /** Saves the offsets for a clean stop. */
    void commit() {
        commit(owned.keySet());
    }

    @Override
    public void close() {
        try {
            release(owned.keySet());
        } finally {
            consumer.close(CloseOptions.timeout(cluster.isShared() ? LAST_COMMIT_TIMEOUT : Duration.ZERO));
        }
    }

    private Duration longestWait() {
        if (owned.values().stream().anyMatch(Owned::canFeed)) {
            return Duration.ZERO;
        }
        return owned.values().stream().anyMatch(state -> state.handler.isBusy()) ? BUSY_POLL : POLL;
    }

    private void join(TopicDescription topic) {
        if (cluster.isShared()) {
            consumer.subscribe(List.of(topic.name()), new Rebalances());
        } else {
            List<TopicPartition> partitions = topic.partitions().stream()
                    .map(partition -> new TopicPartition(topic.name(), partition.partition()))
                    .toList();
            consumer.assign(partitions);
            take(partitions);
        }
    }

    private void take(Collection<TopicPartition> partitions) {
        Map<TopicPartition, Long> firsts = consumer.beginningOffsets(partitions);
        Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
        Map<TopicPartition, OffsetAndMetadata> commits = consumer.committed(new HashSet<>(partitions));
        if (!member) {
            lag.clear();
        }
        firsts.forEach((partition, first) -> {
            OffsetAndMetadata commit = commits.get(partition);
            long start = commit != null && topicId.equals(commit.metadata()) ? Math.max(first, commit.offset()) : first;
            PartitionHandler handler = stage.handlers()
                    .open(new OwnedPartition(
                            topicId,
                            partition.partition(),
                            start,
                            new KafkaOutbox(cluster.producer()),
                            key -> partitionOf(key) == partition.partition()));
            Owned state = new Owned(handler);
            owned.put(partition, state);
            boolean tailLost = state.expectedOffset > ends.getOrDefault(partition, Long.MAX_VALUE);
            if (tailLost) {
                LOG.warn("{} ends before where the {} stage had got to; reading it again", partition, stage.name());
            }
            long position = tailLost ? first : Math.max(first, state.expectedOffset);
            consumer.seek(partition, position);
            state.progress.movedTo(position);
            state.progress.sawEnd(ends.getOrDefault(partition, position));
            lag.add(partition, state.progress);
        });
        member = true;
    }

    /** Where Kafka's producer puts a record with this key. */
    private int partitionOf(String key) {
        int partitions = consumer.partitionsFor(stage.topic().topicName()).size();
        return BuiltInPartitioner.partitionForKey(key.getBytes(UTF_8), partitions);
    }

    private void receive(TopicPartition partition, Owned state, List<ConsumerRecord<byte[], byte[]>> records) {
        state.fetched.addAll(records);
        OptionalLong unfetched = consumer.currentLag(partition);
        if (!state.paused && unfetched.isPresent()) {
            long position = records.isEmpty()
                    ? state.progress.nextOffset()
                    : state.fetched.getLast().offset() + 1;
            state.progress.sawEnd(position + unfetched.getAsLong());
        }
    }

    /** Returns the number of records handled. */
    private int feed(TopicPartition partition, Owned state) {
        long endNs = nanoTime.getAsLong() + LONGEST_TURN.toNanos();
        int handled = 0;
        for (; state.canFeed() && nanoTime.getAsLong() - endNs < 0; handled++) {
            ConsumerRecord<byte[], byte[]> record = state.fetched.remove();
            state.handler.handle(record.offset(), record.value());
            state.expectedOffset = record.offset() + 1;
            state.progress.holds(state.handler.heldRecords());
            state.progress.movedTo(state.expectedOffset);
        }
        state.handler.tick(!state.paused
                && state.fetched.isEmpty()
                && consumer.currentLag(partition).orElse(1) <= 0);
        state.progress.holds(state.handler.heldRecords());
        if (state.handler.nextOffset() != state.expectedOffset) {
            state.expectedOffset = state.handler.nextOffset();
            state.fetched.clear();
            state.progress.movedTo(state.expectedOffset);
            consumer.seek(partition, state.expectedOffset);
        }
        pauseWhileBehind(partition, state);
        return handled;
    }

    private void pauseWhileBehind(TopicPartition partition, Owned state) {
        if (state.paused == state.fetched.isEmpty()) {
            state.paused = !state.paused;
            if (state.paused) {
                consumer.pause(List.of(partition));
            } else {
                consumer.resume(List.of(partition));
            }
        }
    }

    /** A commit that fails costs only a longer replay. */
    private void commit(Collection<TopicPartition> partitions) {
        Map<TopicPartition, OffsetAndMetadata> offsets = uncommitted(partitions);
        try {
            if (!offsets.isEmpty()) {
                consumer.commitSync(offsets, LAST_COMMIT_TIMEOUT);
            }
        } catch (RuntimeException e) {
            noteCommit(offsets, e);
        }
    }

    private Map<TopicPartition, OffsetAndMetadata> uncommitted(Collection<TopicPartition> partitions) {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        owned.forEach((partition, state) -> {
            long offset = state.handler.replayOffset();
            if (partitions.contains(partition) && offset != state.committedOffset) {
                offsets.put(partition, new OffsetAndMetadata(offset, topicId));
            }
        });
        return offsets;
    }

    private void noteCommit(Map<TopicPartition, OffsetAndMetadata> offsets, @Nullable Exception failure) {
        if (failure instanceof AuthorizationException denied) {
            // Kafka's heartbeats pass over a right that was taken away.
            denial = denied;
        }
        if (failure != null) {
            LOG.debug("{} could not commit its offsets", stage.name(), failure);
            return;
        }
        offsets.forEach((partition, offset) -> {
            Owned state = owned.get(partition);
            if (state != null) {
                state.committedOffset = offset.offset();
            }
        });
    }

    /** The partitions of a stage that merely restarts go on counting as its lag. */
    private void giveUp(Collection<TopicPartition> partitions) {
        partitions.stream().filter(owned::containsKey).forEach(lag::remove);
        release(partitions);
    }

    private void release(Collection<TopicPartition> partitions) {
        for (TopicPartition partition : Set.copyOf(partitions)) {
            Owned state = owned.remove(partition);
            if (state != null) {
                state.handler.close();
            }
        }
    }

    private static final class Owned {
        private final PartitionHandler handler;
        private final StageLag.Progress progress = new StageLag.Progress();

        /** Nothing more is fetched until the handler has taken these. */
        private final Deque<ConsumerRecord<byte[], byte[]>> fetched = new ArrayDeque<>();

        private boolean paused;
        private long expectedOffset;
        private long committedOffset = -1;

        Owned(PartitionHandler handler) {
            this.handler = handler;
            this.expectedOffset = handler.nextOffset();
        }

        boolean canFeed() {
            return !fetched.isEmpty() && !handler.isFull();
        }
    }

    private final class Rebalances implements ConsumerRebalanceListener {
        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            take(partitions);
        }

        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            commit(partitions);
            giveUp(partitions);
        }

        @Override
        public void onPartitionsLost(Collection<TopicPartition> partitions) {
            member = false;
            giveUp(partitions);
        }
    }
}
