package io.clpulse.storage;

import io.clpulse.storage.commit.DataFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The runs of the lanes that were asked about, for as long as the files that they were read from stay the same. */
final class LaneRuns {
    private static final int MOST_LANES = 256;

    private final Map<List<String>, List<String>> byLane = new HashMap<>();
    private List<DataFile> sources = List.of();

    synchronized @Nullable List<String> get(List<String> lane, List<DataFile> files) {
        return files.equals(sources) ? byLane.get(lane) : null;
    }

    synchronized void put(List<String> lane, List<DataFile> files, List<String> runIds) {
        if (byLane.size() == MOST_LANES || !files.equals(sources)) {
            byLane.clear();
            sources = files;
        }
        byLane.put(lane, runIds);
    }
}
