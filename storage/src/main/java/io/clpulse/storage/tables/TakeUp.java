package io.clpulse.storage.tables;

import io.clpulse.schemas.Topic;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.storage.commit.CommitLog;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Gives rejected records their rows, now that they can be read. The commit that adds a record's rows also takes it out
 * of the rejects view, and its identity keeps it from counting twice. One thread calls it.
 */
public final class TakeUp implements AutoCloseable {
    private static final int FULL_RECORDS = 100_000;
    private static final int FULL_FILES = 64;

    private final CommitLog log;
    private final Clock clock;
    private final EventRows events = new EventRows();
    private final JudgementRows judgements = new JudgementRows();
    private @Nullable SummaryRows summaries;
    private @Nullable Batch batch;
    private int records;
    private boolean lostRace;

    /** Names a row of the rejects. */
    public record Reject(Instant time, Topic topic, String topicId, int partition, long offset) {}

    TakeUp(CommitLog log, Clock clock) {
        this.log = log;
        this.clock = clock;
    }

    /** False if the record is still refused. It commits whenever it holds enough. */
    public boolean add(Reject reject, byte[] value) {
        try {
            if (batch == null) {
                batch = new Batch(log, clock.instant());
            }
            boolean taken = add(batch, reject, value);
            if (++records >= FULL_RECORDS || batch.files() >= FULL_FILES) {
                commit();
            }
            return taken;
        } catch (IOException e) {
            throw log.site().writeFailure(e);
        }
    }

    /** False if another writer was first with any of the records, which leaves some of them rejected. */
    public boolean commit() {
        try (Batch done = batch) {
            batch = null;
            records = 0;
            lostRace |= done != null && done.files() > 0 && !done.commit();
            return !lostRace;
        } catch (IOException e) {
            throw log.site().writeFailure(e);
        }
    }

    /** Drops what is not committed. */
    @Override
    public void close() {
        try {
            if (batch != null) {
                batch.close();
            }
        } catch (IOException e) {
            throw log.site().writeFailure(e);
        }
    }

    private boolean add(Batch open, Reject reject, byte[] value) throws IOException {
        String runId = null;
        try {
            switch (reject.topic()) {
                case EVENTS -> runId = events.takeUp(open, value);
                case SUMMARIES -> summariesOf(reject).add(open, reject.offset(), value);
                case ALERTS -> judgements.add(open, reject.offset(), value);
            }
        } catch (UndecodableException | ImpossibleRecordException e) {
            return false;
        }
        open.add(
                StoredTable.TAKEN_UP,
                reject.time(),
                reject.time(),
                reject.topic().topicName(),
                reject.topicId(),
                reject.partition(),
                reject.offset(),
                runId);
        return true;
    }

    private SummaryRows summariesOf(Reject reject) {
        if (summaries == null || !summaries.isOf(reject.topicId(), reject.partition())) {
            summaries = new SummaryRows(reject.topicId(), reject.partition());
        }
        return summaries;
    }
}
