package io.clpulse.server.pipeline;

import io.clpulse.processors.stream.PartitionHandler;
import io.clpulse.storage.PartitionWriter;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Decides when a partition's batch is committed: soon when a run has ended, else when it is full or old. */
final class ArchiveHandler implements PartitionHandler {
    static final Duration LONGEST_BATCH = Duration.ofSeconds(2);
    /** Keeps a stream of short runs from making a file each. */
    static final Duration SHORTEST_INTERVAL = Duration.ofMillis(250);

    private final PartitionWriter writer;
    private final LongSupplier nanoTime;
    private long archivedOffset;
    private long batchBeganNs;
    private long committedAtNs;

    ArchiveHandler(PartitionWriter writer, LongSupplier nanoTime) {
        this.writer = writer;
        this.nanoTime = nanoTime;
        this.archivedOffset = writer.nextOffset();
        this.committedAtNs = nanoTime.getAsLong() - SHORTEST_INTERVAL.toNanos();
    }

    @Override
    public long nextOffset() {
        return writer.nextOffset();
    }

    @Override
    public void handle(long offset, byte @Nullable [] value) {
        if (!isBusy()) {
            batchBeganNs = nanoTime.getAsLong();
        }
        writer.append(offset, value);
    }

    @Override
    public void tick(boolean caughtUp) {
        long nowNs = nanoTime.getAsLong();
        boolean awaited = caughtUp && writer.holdsEndOfRun() && nowNs - committedAtNs >= SHORTEST_INTERVAL.toNanos();
        if (isBusy() && (awaited || writer.isFull() || nowNs - batchBeganNs >= LONGEST_BATCH.toNanos())) {
            writer.commit();
            archivedOffset = writer.nextOffset();
            committedAtNs = nowNs;
        }
    }

    /** Only for Kafka's own lag tools: a new owner starts where the archive stands. */
    @Override
    public long replayOffset() {
        return archivedOffset;
    }

    @Override
    public long heldRecords() {
        return writer.pendingRecords();
    }

    @Override
    public boolean isBusy() {
        return writer.pendingRecords() > 0;
    }

    @Override
    public void close() {
        writer.close();
    }
}
