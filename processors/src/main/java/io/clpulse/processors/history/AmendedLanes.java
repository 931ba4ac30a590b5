package io.clpulse.processors.history;

import io.clpulse.processors.history.AmendmentStore.AmendedLane;
import io.clpulse.processors.history.AmendmentStore.Replay;
import io.clpulse.processors.history.HistoryStore.Place;
import io.clpulse.processors.stream.OwnedPartition;
import io.clpulse.schemas.Lane;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One partition's share of the amendments. A lane is pending from an amendment until its replay is stored. Meanwhile
 * its runs are judged as usual, but its alerts are left to the replay, so that only one of the two numbers their versions.
 */
final class AmendedLanes implements AutoCloseable {
    private static final AmendedLane UNTOUCHED = new AmendedLane(0, false, null);

    private final OwnedPartition partition;
    private final @Nullable AmendmentStore store;
    private final Predicate<Lane> isAllStored;
    private final List<HeldBack> heldBack = new ArrayList<>();
    private @Nullable Running running;
    private int pending;

    private record HeldBack(Lane lane, String runId, long version, long offset) {}

    private record Running(Lane lane, AmendedLane state, Replay replay) {}

    /** @param isAllStored whether every run of the lane that the partition has given so far is judged and stored */
    AmendedLanes(OwnedPartition partition, @Nullable AmendmentStore store, Predicate<Lane> isAllStored) {
        this.partition = partition;
        this.store = store;
        this.isAllStored = isAllStored;
    }

    /** A history that was loaded under another state is out of date. */
    AmendedLane stateOf(Lane lane) {
        return store == null ? UNTOUCHED : store.lanes().getOrDefault(lane, UNTOUCHED);
    }

    /** The offset before which the lane's latest replay has judged this partition's runs. */
    long replayedTo(Lane lane) {
        Place end = stateOf(lane).replayedTo();
        return end != null && end.equals(placeOf(end.offset())) ? end.offset() : 0;
    }

    /** The number of this partition's lanes that waited for a replay when the last one was looked for. */
    int pending() {
        return pending;
    }

    boolean isAmended(String runId) {
        return store != null && store.isAmended(runId);
    }

    boolean isRemoved(String runId) {
        return store != null && store.isRemoved(runId);
    }

    boolean askForReplay(String runId, long version) {
        return store != null && store.askForReplay(runId, version);
    }

    /** Whether this run's alerts are left to a replay, which this then sees to. */
    boolean holdsAlertsBack(Lane lane, String runId, long version, long offset) {
        boolean pending = stateOf(lane).pending();
        if (pending) {
            heldBack.add(new HeldBack(lane, runId, version, offset));
        }
        return pending;
    }

    /** Takes one step of one replay. Call it only when all that the partition holds has been read. */
    void replay(long endOffset) {
        heldBack.removeIf(this::isSeenTo);
        if (running != null && !running.state().equals(stateOf(running.lane()))) {
            close();
        }
        if (running == null && store != null) {
            running = start(store, endOffset);
        }
        if (running != null
                && isAllStored.test(running.lane())
                && running.replay().step(endOffset)) {
            close();
        }
    }

    @Override
    public void close() {
        Running ended = running;
        running = null;
        if (ended != null) {
            ended.replay().close();
        }
    }

    /** A former owner of the partition may store its replay first, which ends before this run. */
    private boolean isSeenTo(HeldBack run) {
        return !stateOf(run.lane()).pending()
                && (run.offset() < replayedTo(run.lane())
                        || isRemoved(run.runId())
                        || askForReplay(run.runId(), run.version()));
    }

    private @Nullable Running start(AmendmentStore from, long endOffset) {
        List<Map.Entry<Lane, AmendedLane>> waiting = from.lanes().entrySet().stream()
                .filter(lane -> lane.getValue().pending()
                        && partition.takesKey().test(lane.getKey().key()))
                .toList();
        pending = waiting.size();
        for (Map.Entry<Lane, AmendedLane> entry : waiting) {
            Lane lane = entry.getKey();
            AmendedLane state = entry.getValue();
            if (isAllStored.test(lane)) {
                return new Running(lane, state, from.startReplay(lane, state.amendment(), placeOf(endOffset)));
            }
        }
        return null;
    }

    private Place placeOf(long offset) {
        return new Place(partition.topicId(), partition.partition(), offset);
    }
}
