package io.clpulse.storage.tables;

import io.clpulse.schemas.Lane;
import io.clpulse.schemas.RunInfos;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.storage.commit.CommitLog;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * The removals and relabellings of an archive's runs, numbered from 1, and the replays of lanes that follow them. The
 * views apply an amendment from its commit on. What this reads is cheap to poll, and does not start DuckDB.
 */
public final class AmendmentLog {
    private final CommitLog log;
    private final Clock clock;

    /**
     * What an amendment makes of one run.
     *
     * @param from the lane that it was in
     * @param labels all of them, changed or not
     */
    public record AmendedRun(String runId, Lane from, RunInfo labels, boolean removed) {}

    public AmendmentLog(CommitLog log, Clock clock) {
        this.log = log;
        this.clock = clock;
    }

    /** The number of the latest amendment; 0 when there is none. */
    public long latest() {
        return log.refresh().held(Identities.AMENDMENTS).highest();
    }

    public boolean isAmended(String runId) {
        return log.refresh().held(Identities.amendmentsOf(runId)).highest() > 0;
    }

    public boolean isRemoved(String runId) {
        return log.refresh().held(Identities.removalOf(runId)).highest() > 0;
    }

    /** Rises with every amendment and every replay. */
    public long changeCount() {
        log.poll();
        return log.held(Identities.AMENDMENTS).highest()
                + log.held(Identities.REPLAYS).highest();
    }

    /** Rises with every replay. */
    public long replayCount() {
        return log.poll().held(Identities.REPLAYS).highest();
    }

    /** Whether the lane's alerts, marks and judgements take this amendment into account. */
    public boolean isReplayed(Lane lane, long amendment) {
        return log.refresh().held(Identities.replaysOf(lane)).highest() >= amendment;
    }

    /** Whether every part of this version of an ended run's summary is stored, as a replay needs it. */
    public boolean canReplay(String runId, long version) {
        return log.refresh().held(Identities.summaryParts(runId, version)).covers(0, Identities.LAST_PART);
    }

    /** False when another amendment has taken the number, so that what the caller read of the runs may be stale. */
    public boolean append(long amendment, List<AmendedRun> runs) {
        Instant now = clock.instant();
        try (Batch batch = new Batch(log, now)) {
            if (!batch.claim(Identities.AMENDMENTS).take(amendment, amendment)) {
                return false;
            }
            for (AmendedRun run : runs) {
                add(batch, amendment, now, run);
            }
            return batch.commit();
        } catch (IOException e) {
            throw log.site().writeFailure(e);
        }
    }

    /** The caller closes it. */
    public ReplayWriter startReplay(Lane lane, long amendment) {
        return new ReplayWriter(log, clock.instant(), lane, amendment);
    }

    private static void add(Batch batch, long amendment, Instant now, AmendedRun run) throws IOException {
        batch.claim(Identities.amendmentsOf(run.runId())).take(amendment, amendment);
        if (run.removed()) {
            batch.claim(Identities.removalOf(run.runId())).take(amendment, amendment);
        }
        RunInfo labels = run.labels();
        Lane to = Lane.of(labels);
        Map<String, String> properties = labels.getProperties();
        batch.add(
                StoredTable.AMENDMENTS,
                now,
                amendment,
                run.runId(),
                now,
                run.removed(),
                run.from().suite(),
                run.from().device(),
                to.suite(),
                to.device(),
                labels.getRevision(),
                labels.getPosition(),
                labels.getBranch(),
                labels.getJob(),
                labels.getBase(),
                labels.getOnMain(),
                properties == null ? null : properties.get(RunInfos.REPORTED_DEVICE));
    }
}
