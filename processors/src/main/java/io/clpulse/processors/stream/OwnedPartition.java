package io.clpulse.processors.stream;

import java.util.function.Predicate;

/**
 * A partition that this process has just been given.
 *
 * @param topicId tells a recreated topic from the old one, whose offsets it reuses
 * @param committedOffset the last replay offset committed, or the partition's first offset when there is none
 * @param takesKey whether records with this key go to this partition; for the handler's own thread only
 */
public record OwnedPartition(
        String topicId, int partition, long committedOffset, Outbox outbox, Predicate<String> takesKey) {
    /** The only partition of its topic. */
    public OwnedPartition(String topicId, int partition, long committedOffset, Outbox outbox) {
        this(topicId, partition, committedOffset, outbox, key -> true);
    }
}
