package io.clpulse.storage;

import io.clpulse.storage.commit.CommitLog;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of an archive that a database shows: all of it, some runs, or a lane. */
record Selection(
        CommitLog log,
        @Nullable List<String> runIds,
        @Nullable String suite,
        @Nullable String device) {
    static Selection everything(CommitLog log) {
        return new Selection(log, null, null, null);
    }

    Selection ofRuns(Collection<String> ids) {
        return new Selection(log, List.copyOf(ids), null, null);
    }

    Selection ofLane(String laneSuite, String laneDevice) {
        return new Selection(log, null, laneSuite, laneDevice);
    }

    Snapshot snapshot(Instant now) {
        return new Snapshot(this, now);
    }
}
