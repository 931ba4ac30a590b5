package io.clpulse.processors.stream;

/**
 * A partition that this process has just been given.
 *
 * @param topicId tells a recreated topic from the old one, whose offsets it reuses
 * @param committedOffset the last replay offset committed, or the partition's first offset when there is none
 */
public record OwnedPartition(String topicId, int partition, long committedOffset, Outbox outbox) {}
