package io.clpulse.storage.tables;

import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.FailureMark;
import io.clpulse.schemas.avro.FailureMarks;
import io.clpulse.schemas.avro.Judgement;
import io.clpulse.storage.commit.CommitLog;
import java.io.IOException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Stores in one commit what the replay of a lane found. Its judgements and marks replace earlier ones in the views. */
public final class ReplayWriter implements AutoCloseable {
    private final CommitLog log;
    private final Instant now;
    private final Lane lane;
    private final long amendment;
    private final Batch batch;

    ReplayWriter(CommitLog log, Instant now, Lane lane, long amendment) {
        this.log = log;
        this.now = now;
        this.lane = lane;
        this.amendment = amendment;
        try {
            this.batch = new Batch(log, now);
        } catch (IOException e) {
            throw log.site().writeFailure(e);
        }
    }

    /** An alert must have a version that is not stored yet. */
    public void add(Judgement judgement) {
        try {
            if (judgement.getPayload() instanceof Alert alert) {
                JudgementRows.addAlert(batch, judgement, alert);
            } else if (judgement.getPayload() instanceof FailureMarks marks) {
                for (FailureMark mark : marks.getMarks()) {
                    batch.add(StoredTable.MARKS, now, judgement, mark, amendment);
                }
            } else {
                // A version that arrived after its run was amended has its first judgement here.
                long version = judgement.getRunVersion();
                batch.claim(Identities.judgedVersions(judgement.getRunId())).take(version, version);
                batch.add(StoredTable.JUDGEMENTS, now, judgement, judgement.getPayload(), amendment);
            }
        } catch (IOException e) {
            throw log.site().writeFailure(e);
        } catch (ImpossibleRecordException e) {
            throw new IllegalArgumentException(e);
        }
    }

    /**
     * False when another writer was first, and nothing is stored.
     *
     * @param firstOffset where on the lane's partition of summaries the replay began; null for the lane's first run
     * @param endOffset the offset before which it ended
     */
    public boolean commit(String topicId, int partition, @Nullable Long firstOffset, long endOffset) {
        long number = log.refresh().held(Identities.REPLAYS).highest() + 1;
        try {
            batch.add(
                    StoredTable.REPLAYS,
                    now,
                    amendment,
                    lane.suite(),
                    lane.device(),
                    now,
                    topicId,
                    partition,
                    firstOffset,
                    endOffset);
            return batch.claim(Identities.replaysOf(lane)).take(amendment, amendment)
                    && batch.claim(Identities.REPLAYS).take(number, number)
                    && batch.commit();
        } catch (IOException e) {
            throw log.site().writeFailure(e);
        }
    }

    /** Drops what is not committed. */
    @Override
    public void close() {
        try {
            batch.close();
        } catch (IOException e) {
            throw log.site().writeFailure(e);
        }
    }
}
