package io.clpulse.processors.history;

import io.clpulse.processors.history.HistoryStore.Place;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.Finding;
import io.clpulse.schemas.avro.RunJudged;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A store's removed and relabelled runs, and the replays that bring their lanes into line. Asking is cheap. */
public interface AmendmentStore {
    /**
     * How far a lane has followed its amendments.
     *
     * @param amendment the latest that took a run out of the lane, put one in, or changed one in it
     * @param pending no replay has followed that yet
     * @param replayedTo where the latest replay ended
     */
    record AmendedLane(
            long amendment, boolean pending, @Nullable Place replayedTo) {}

    /** Judges a lane's stored runs again, a few at each step, and stores the result whole or not at all. */
    interface Replay extends AutoCloseable {
        /** The store must hold the lane's runs before the offset, which never falls. True when nothing is left to do. */
        boolean step(long endOffset);

        @Override
        void close();
    }

    /** The answer to whoever still waits for such a run. It cannot pass a gate. */
    static RunJudged judgementOfRemovedRun() {
        String title = "The run cannot be judged: it has been removed";
        RunJudged judged = new RunJudged(1, List.of(new Finding(AlertKind.RUN_LOST, title, null, List.of(), true)));
        judged.setFirstMarks(List.of());
        return judged;
    }

    Map<Lane, AmendedLane> lanes();

    boolean isAmended(String runId);

    boolean isRemoved(String runId);

    /** Has a replay of the run's present lane judge this version. False until its summary is stored. */
    boolean askForReplay(String runId, long version);

    /** The place is how far the lane's partition has been read. */
    Replay startReplay(Lane lane, long amendment, Place end);
}
