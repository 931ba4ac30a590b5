package io.clpulse.processors.stream;

import org.jspecify.annotations.Nullable;

/**
 * The state of one owned partition. One thread calls it. An exception closes it; a new one is then opened and replays
 * from the committed offset, so every effect must be idempotent.
 */
public interface PartitionHandler extends AutoCloseable {
    /** Makes the handler of a partition when it is assigned. */
    @FunctionalInterface
    interface Factory {
        PartitionHandler open(OwnedPartition partition);
    }

    /** The offset to read next. Asked on opening and after each tick; the consumer seeks when it is elsewhere. */
    long nextOffset();

    /** Takes the next record. Offsets rise, and jump when retention has removed records. */
    void handle(long offset, byte @Nullable [] value);

    /** Called after each poll, at least ten times a second. Caught up means that nothing waits to be read. */
    void tick(boolean caughtUp);

    /** Where a new owner must start to rebuild this state. */
    long replayOffset();

    /** Records that it has taken and not yet dealt with. They count as the stage's lag. */
    default long heldRecords() {
        return 0;
    }

    /** Whether it should be given no record for now. It still gets its ticks. */
    default boolean isFull() {
        return false;
    }

    /** The process is about to end, so nothing should be put off any more. It may be told so often. */
    default void hurry() {}

    /** Whether work is held back that a clean stop should wait for. It may be asked at any time. */
    default boolean isBusy() {
        return false;
    }

    @Override
    default void close() {}
}
