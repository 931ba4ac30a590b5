package io.clpulse.storage;

import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.DataFile;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of an archive that a database shows: all of it, some runs, a lane, or some files.
 *
 * @param lane its suite and its device
 */
record ArchivePart(
        CommitLog log,
        LaneRuns laneRuns,
        @Nullable List<String> runIds,
        @Nullable List<String> lane,
        @Nullable List<DataFile> files) {
    static ArchivePart everything(CommitLog log) {
        return new ArchivePart(log, new LaneRuns(), null, null, null);
    }

    static ArchivePart ofFiles(CommitLog log, List<DataFile> files) {
        return new ArchivePart(log, new LaneRuns(), null, null, files);
    }

    ArchivePart ofRuns(Collection<String> ids) {
        return new ArchivePart(log, laneRuns, List.copyOf(ids), null, files);
    }

    ArchivePart ofLane(String suite, String device) {
        return new ArchivePart(log, laneRuns, null, List.of(suite, device), files);
    }

    Snapshot snapshot(Instant now) {
        return new Snapshot(this, now);
    }
}
