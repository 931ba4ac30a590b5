package io.clpulse.storage;

import io.clpulse.storage.commit.Change;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.Ranges;
import java.io.IOException;
import java.time.Clock;
import java.time.LocalDate;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/**
 * What the archive remembers of pruning, so that what is gone is neither taken for empty nor for lost. It is written
 * before the first row goes. Reading it is cheap, and does not start DuckDB.
 */
public final class Prunings {
    private static final String COUNT = "prunings";
    private static final String EVIDENCE_DAYS = "pruned-evidence";

    private final CommitLog log;

    /** How far a run was pruned. A step implies those before it, and its number is stored. */
    enum Extent {
        VERDICTS(0),
        BRANCH_RUN_BEGUN(1),
        BRANCH_RUN_DONE(2);

        private final long number;

        Extent(long number) {
            this.number = number;
        }
    }

    Prunings(CommitLog log) {
        this.log = log;
    }

    /** Whether any of the run's verdicts may be gone. Its summaries are not. */
    public boolean tookVerdictsOf(String runId) {
        log.refresh();
        return reached(runId, Extent.VERDICTS);
    }

    /** As of the log's last refresh, like all below. */
    boolean reached(String runId, Extent extent) {
        return log.held(key(runId)).covers(extent.number, extent.number);
    }

    /** No evidence was pruned for its age that a run gave on this day or later. */
    LocalDate firstDayOfEvidence() {
        return LocalDate.ofEpochDay(log.held(EVIDENCE_DAYS).highest());
    }

    /** Rises with all that is recorded here. */
    long count() {
        return log.held(COUNT).highest();
    }

    void record(Collection<String> runIds, Extent extent, Clock clock) throws IOException {
        Map<String, Long> marks = new HashMap<>();
        runIds.forEach(runId -> marks.put(key(runId), extent.number));
        raise(marks, clock);
    }

    void recordEvidence(LocalDate firstDayKept, Clock clock) throws IOException {
        raise(Map.of(EVIDENCE_DAYS, firstDayKept.toEpochDay()), clock);
    }

    /** Makes each key hold the numbers from 0 to its mark. */
    private void raise(Map<String, Long> marks, Clock clock) throws IOException {
        while (true) {
            log.refresh();
            Map<String, Ranges> claims = new HashMap<>();
            marks.forEach((key, mark) -> {
                Ranges held = log.held(key);
                long first = held.covers(0, 0) ? held.highest() + 1 : 0;
                if (first <= mark) {
                    claims.put(key, range(first, mark));
                }
            });
            if (claims.isEmpty()) {
                return;
            }
            long number = count() + 1;
            try (Change change = new Change(log, clock.instant())) {
                claims.forEach(change::claim);
                change.claim(COUNT, range(number, number));
                if (change.commit()) {
                    return;
                }
            }
        }
    }

    private static Ranges range(long first, long last) {
        Ranges ranges = new Ranges();
        ranges.add(first, last);
        return ranges;
    }

    private static String key(String runId) {
        return "pruned." + runId;
    }
}
