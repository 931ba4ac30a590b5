package io.clpulse.storage;

import io.clpulse.storage.commit.CommitLog;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of an archive that a database shows: all of it, some runs, or a lane.
 *
 * @param lane its suite and its device
 */
record Selection(
        CommitLog log,
        LaneRuns laneRuns,
        @Nullable List<String> runIds,
        @Nullable List<String> lane) {
    static Selection everything(CommitLog log) {
        return new Selection(log, new LaneRuns(), null, null);
    }

    Selection ofRuns(Collection<String> ids) {
        return new Selection(log, laneRuns, List.copyOf(ids), null);
    }

    Selection ofLane(String suite, String device) {
        return new Selection(log, laneRuns, null, List.of(suite, device));
    }

    Snapshot snapshot(Instant now) {
        return new Snapshot(this, now);
    }
}
