package io.clpulse.storage;

import io.clpulse.schemas.Topic;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.storage.commit.Change;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.Transfers;
import io.clpulse.storage.tables.Batch;
import io.clpulse.storage.tables.ImpossibleRecordException;
import io.clpulse.storage.tables.StoredTable;
import io.clpulse.storage.tables.TopicRows;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Archives one partition in batches. One thread calls it. When a batch is lost, to a race or to a failed disk, it is
 * dropped whole and {@link #nextOffset()} returns to where the archive stands: the caller must read on from there.
 */
public final class PartitionWriter implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PartitionWriter.class);
    private static final int FULL_RECORDS = 1 << 20;
    private static final long FULL_BYTES = 256L << 20;
    private static final int FULL_FILES = 64;
    private static final long NONE = -1;

    private final CommitLog log;
    private final Clock clock;
    private final ArchiveCounters counters;
    private final Source source;
    private final TopicRows rows;
    private @Nullable Pending pending;
    // The next batch need not wait until a bucket shows the last one to outside readers.
    private Transfers publication;
    private long archivedOffset;
    private long nextOffset;
    // After a loss the caller may still hold records that follow the dropped batch. They are no gap; they come again.
    private long strayOffset = NONE;

    /** A partition of one life of a topic. */
    record Source(Topic topic, String topicId, int partition) {
        String key() {
            return topic.topicName() + '.' + topicId + '.' + partition;
        }
    }

    private static final class Pending {
        private final Batch batch;
        private int records;
        private long bytes;
        private int rejects;
        private int gaps;

        Pending(Batch batch) {
            this.batch = batch;
        }
    }

    PartitionWriter(CommitLog log, Clock clock, ArchiveCounters counters, Source source) {
        this.log = log;
        this.clock = clock;
        this.counters = counters;
        this.source = source;
        this.publication = log.site().transfers();
        this.rows = TopicRows.of(source.topic, source.topicId, source.partition);
        this.archivedOffset = log.refresh().nextOffset(source.key());
        this.nextOffset = archivedOffset;
    }

    /** The offset to append next. */
    public long nextOffset() {
        return nextOffset;
    }

    /**
     * Adds a record to the batch. An offset past {@link #nextOffset()} is reported as a gap. An earlier one, from a
     * broker that lost its tail, is taken like any other: a record's identity decides whether it is a repeat.
     */
    public void append(long offset, byte @Nullable [] value) {
        if (offset == strayOffset && offset != nextOffset) {
            strayOffset++;
            return;
        }
        strayOffset = NONE;
        long expected = nextOffset;
        nextOffset = offset + 1;
        try {
            if (pending == null) {
                pending = new Pending(new Batch(log, clock.instant()));
            }
            if (offset > expected) {
                addGap(pending, expected, offset - 1);
            }
            add(pending, offset, value);
        } catch (IOException e) {
            fail(e);
        } catch (EnvironmentException e) {
            rewind();
            throw e;
        }
    }

    /** The records appended since the last commit, repeats included. */
    public int pendingRecords() {
        return pending == null ? 0 : pending.records;
    }

    /** Whether the batch is as large as one should get. */
    public boolean isFull() {
        return pending != null
                && (pending.records >= FULL_RECORDS
                        || pending.bytes >= FULL_BYTES
                        || pending.batch.files() >= FULL_FILES);
    }

    /** Whether the batch holds a RunFinished, a final RunSummary or a RunJudged: somebody may be waiting for it. */
    public boolean holdsEndOfRun() {
        return pending != null && pending.batch.endsRun();
    }

    /** Makes the batch durable and visible. False when it lost a race. */
    public boolean commit() {
        Pending done = pending;
        if (done == null) {
            return true;
        }
        try {
            Change change = done.batch.finish();
            change.advance(source.key(), archivedOffset, nextOffset);
            if (!change.commitUnpublished()) {
                loseRace();
                return false;
            }
            awaitPublication();
            publication.start(change::publish);
        } catch (IOException e) {
            fail(e);
            return false;
        }
        pending = null;
        archivedOffset = nextOffset;
        counters.committed(done.records, done.batch.repeats(), done.rejects, done.gaps);
        return true;
    }

    /** Drops what is not committed. */
    @Override
    public void close() {
        awaitPublication();
        Pending dropped = pending;
        pending = null;
        if (dropped != null) {
            try {
                dropped.batch.close();
            } catch (IOException e) {
                LOG.warn("Staged files of {} are left for the next sweep", source.key(), e);
            }
        }
    }

    private void awaitPublication() {
        try {
            publication.await();
        } catch (IOException | EnvironmentException e) {
            LOG.warn("Outside readers get a batch of {} with the next sweep: {}", source.key(), e.getMessage());
            publication = log.site().transfers();
        }
    }

    private void add(Pending open, long offset, byte @Nullable [] value) throws IOException {
        open.records++;
        open.bytes += value == null ? 0 : value.length;
        try {
            rows.add(open.batch, offset, value);
        } catch (UndecodableException | ImpossibleRecordException e) {
            if (open.rejects++ == 0) {
                LOG.warn("Rejected offset {} of {}: {}. See the rejects view", offset, source.key(), e.getMessage());
            }
            addProblem(
                    open, StoredTable.REJECTS, offset, e.getMessage(), value == null ? null : ByteBuffer.wrap(value));
        }
    }

    private void addGap(Pending open, long first, long last) throws IOException {
        LOG.error("Offsets {} to {} of {} were gone before they were archived", first, last, source.key());
        open.gaps++;
        addProblem(open, StoredTable.GAPS, first, last, null);
    }

    private void addProblem(Pending open, StoredTable table, long offset, @Nullable Object what, @Nullable Object value)
            throws IOException {
        Instant now = clock.instant();
        open.batch.add(
                table, now, now, source.topic.topicName(), source.topicId, source.partition, offset, what, value);
    }

    private void fail(IOException cause) {
        if (pending != null && pending.batch.change().isAbandoned()) {
            loseRace();
            return;
        }
        rewind();
        throw log.site().writeFailure(cause);
    }

    private void loseRace() {
        counters.lostRace();
        rewind();
        LOG.info("Another writer was first on {}; going on from offset {}", source.key(), nextOffset);
    }

    private void rewind() {
        close();
        strayOffset = nextOffset;
        nextOffset = archivedOffset;
        archivedOffset = log.refresh().nextOffset(source.key());
        nextOffset = archivedOffset;
    }
}
