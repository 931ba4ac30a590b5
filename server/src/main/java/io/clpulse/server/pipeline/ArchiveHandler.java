package io.clpulse.server.pipeline;

import io.clpulse.processors.stream.PartitionHandler;
import io.clpulse.storage.PartitionWriter;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Decides when a partition's batch is committed: soon when a run has ended, else when it is full or old. */
final class ArchiveHandler implements PartitionHandler {
    static final Duration LONGEST_BATCH = Duration.ofSeconds(2);
    /** A stream of short runs must not keep the archiver busy with commits, so it rests this many times as long as one took. */
    static final int RESTS_PER_COMMIT = 2;

    private static final Duration LONGEST_REST = Duration.ofMillis(250);

    private final PartitionWriter writer;
    private final LongSupplier nanoTime;
    private long archivedOffset;
    private long batchBeganNs;
    private long restedAtNs;

    ArchiveHandler(PartitionWriter writer, LongSupplier nanoTime) {
        this.writer = writer;
        this.nanoTime = nanoTime;
        this.archivedOffset = writer.nextOffset();
        this.restedAtNs = nanoTime.getAsLong();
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
        boolean awaited = caughtUp && writer.holdsEndOfRun() && nowNs - restedAtNs >= 0;
        if (isBusy() && (awaited || writer.isFull() || nowNs - batchBeganNs >= LONGEST_BATCH.toNanos())) {
            writer.commit();
            archivedOffset = writer.nextOffset();
            long endNs = nanoTime.getAsLong();
            restedAtNs = endNs + Math.min(RESTS_PER_COMMIT * (endNs - nowNs), LONGEST_REST.toNanos());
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
