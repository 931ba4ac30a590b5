package io.clpulse.processors.history;

import io.clpulse.schemas.Lane;
import org.jspecify.annotations.Nullable;

/** Where summaries and judgements are kept for good. Several threads may load lanes at once. */
public interface HistoryStore {
    /** A record's place on the summaries topic. Whatever another topic id or partition held came before it. */
    record Place(String topicId, int partition, long offset) {}

    /** The lane as it stood before this place, provided that all of its earlier runs are {@link #isJudged judged}. */
    LaneHistory load(Lane lane, Place before);

    /** Whether this version of the run's summary is stored whole, with its alerts and its judgement. */
    boolean isJudged(String runId, long version);

    /** Says that no lane is in use or loading any more. The store can still be asked later. */
    default void rest() {}

    /** Null for a store whose runs cannot be amended. */
    default @Nullable AmendmentStore amendments() {
        return null;
    }
}
