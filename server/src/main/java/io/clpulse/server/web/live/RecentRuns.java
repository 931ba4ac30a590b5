package io.clpulse.server.web.live;

import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The latest summary of the runs seen lately, which the archive has only a few seconds later. */
public final class RecentRuns {
    private static final int CAPACITY = 1000;
    private static final Known WITHOUT_SUMMARY = new Known(-1, Map.of());

    private record Known(long version, Map<String, @Nullable Object> summary) {}

    private final Map<String, Known> runs = new LeastRecentlyUsed<>(CAPACITY);

    public synchronized boolean knows(String runId) {
        return runs.containsKey(runId);
    }

    /** The run's summary, in the shape of a row of the runs view, if one above this version was seen. */
    public synchronized Optional<Map<String, @Nullable Object>> newerThan(String runId, long version) {
        Known known = runs.getOrDefault(runId, WITHOUT_SUMMARY);
        return known.version() > Math.max(version, WITHOUT_SUMMARY.version())
                ? Optional.of(known.summary())
                : Optional.empty();
    }

    /** Notes that the run exists. */
    public synchronized void add(String runId) {
        runs.putIfAbsent(runId, WITHOUT_SUMMARY);
    }

    /** Returns false for a version that is no news, as a processor sends when it replays. */
    synchronized boolean update(String runId, long version, Map<String, @Nullable Object> summary) {
        if (version <= runs.getOrDefault(runId, WITHOUT_SUMMARY).version()) {
            return false;
        }
        runs.put(runId, new Known(version, summary));
        return true;
    }
}
