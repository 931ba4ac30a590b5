package io.clpulse.server.web.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.uuid.impl.UUIDUtil;
import io.clpulse.schemas.Topic;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;

/** Reads from Kafka, at one client's own pace, what the client has missed and memory no longer holds. */
final class CatchUp {
    /** The client. */
    interface Receiver {
        /** Returns once the client has taken the batch, with whether to go on. */
        boolean take(MessageBatch batch);
    }

    private static final Duration POLL = Duration.ofMillis(100);

    /** A run's id holds the time of its start, on a clock that may be ahead of the one that stamped its records. */
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(10);

    private final Consumer<byte[], byte[]> consumer;
    private final RecentBatches recent;
    private final Filter filter;
    private final Receiver receiver;

    CatchUp(Consumer<byte[], byte[]> consumer, RecentBatches recent, Filter filter, Receiver receiver) {
        this.consumer = consumer;
        this.recent = recent;
        this.filter = filter;
        this.receiver = receiver;
    }

    /** A cursor before everything that Kafka holds of the run. */
    Cursor startOf(String runId) {
        RecentBatches.Head head = recent.head();
        List<FollowedPartitions.Slot> slots = head.layout().slots();
        int eventPartitions = (int)
                slots.stream().filter(slot -> slot.topic() == Topic.EVENTS).count();
        int ownPartition = Utils.toPositive(Utils.murmur2(runId.getBytes(UTF_8))) % eventPartitions;
        long sinceMs = Math.max(0, startTimeMs(runId) - CLOCK_SKEW.toMillis());
        Map<TopicPartition, OffsetAndTimestamp> firsts = consumer.offsetsForTimes(slots.stream()
                .filter(slot -> slot.topic() != Topic.EVENTS || slot.partition() == ownPartition)
                .collect(Collectors.toMap(FollowedPartitions.Slot::inKafka, slot -> sinceMs)));
        Cursor start = head.cursor();
        for (int slot = 0; slot < slots.size(); slot++) {
            OffsetAndTimestamp first = firsts.get(slots.get(slot).inKafka());
            if (first != null && first.offset() < start.offset(slot)) {
                start = start.with(slot, first.offset());
            }
        }
        return start;
    }

    /** Hands over batches until memory holds the next one. Returns false if the client wanted no more before that. */
    boolean readFrom(Cursor start) {
        RecentRuns seen = new RecentRuns();
        Cursor cursor = start;
        while (recent.after(cursor, filter).isEmpty()) {
            RecentBatches.Head head = recent.head();
            Batcher batcher = new Batcher(head.layout(), cursor.fits(head.layout()) ? cursor : head.cursor(), seen);
            if (!cursor.fits(head.layout())) {
                batcher.addGap("the event id is from another cluster, or from before a topic was recreated");
            } else if (!readTo(head, batcher)) {
                return false;
            }
            MessageBatch last = batcher.take();
            if (!receiver.take(last)) {
                return false;
            }
            if (last.to().equals(cursor)) {
                // The id came from a server that is ahead of this one.
                LockSupport.parkNanos(POLL.toNanos());
            }
            cursor = last.to();
        }
        return true;
    }

    private boolean readTo(RecentBatches.Head head, Batcher batcher) {
        List<TopicPartition> partitions = head.layout().inKafka();
        Map<TopicPartition, Long> beginnings = consumer.beginningOffsets(partitions);
        Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
        for (int slot = 0; slot < partitions.size(); slot++) {
            TopicPartition partition = partitions.get(slot);
            long target = head.cursor().offset(slot);
            long beginning = requireNonNull(beginnings.get(partition));
            if (head.layout().slots().get(slot).topic() == Topic.EVENTS && !filter.wantsEventsTopic()) {
                batcher.moveTo(slot, target);
            } else if (batcher.offset(slot) > requireNonNull(ends.get(partition))) {
                batcher.moveTo(slot, target);
                batcher.addGap("the event id is past the end of " + partition);
            } else if (batcher.offset(slot) < beginning) {
                batcher.moveTo(slot, beginning);
                batcher.addGap("Kafka no longer holds all that followed the event id in " + partition);
            }
            if (batcher.offset(slot) < target && !read(head.layout().slots().get(slot), slot, target, batcher)) {
                return false;
            }
        }
        return true;
    }

    private boolean read(FollowedPartitions.Slot source, int slot, long target, Batcher batcher) {
        TopicPartition partition = source.inKafka();
        consumer.assign(List.of(partition));
        consumer.seek(partition, batcher.offset(slot));
        while (consumer.position(partition) < target) {
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
                if (record.offset() < target
                        && (source.topic() != Topic.EVENTS || filter.wantsRun(Batcher.runIdOf(record)))) {
                    batcher.add(slot, record.offset(), record.value());
                }
                if (batcher.isFull() && !receiver.take(batcher.take())) {
                    return false;
                }
            }
            batcher.moveTo(slot, Math.min(target, consumer.position(partition)));
            if (!receiver.take(batcher.take())) {
                return false;
            }
        }
        return true;
    }

    private static long startTimeMs(String runId) {
        try {
            return UUIDUtil.extractTimestamp(UUID.fromString(runId));
        } catch (IllegalArgumentException e) {
            return 0;
        }
    }
}
