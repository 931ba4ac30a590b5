package io.clpulse.processors.history;

import io.clpulse.processors.history.AmendmentStore.AmendedLane;
import io.clpulse.processors.history.HistoryStore.Place;
import io.clpulse.schemas.Lane;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The lanes that a stage has in memory, for all its partitions. A few load at a time, away from the stage's thread,
 * which is the only one to call this. Past the limit the least recently used go, and none loads until enough can go.
 */
final class LoadedLanes {
    static final int MOST_LOADS = 3;

    private final HistoryStore store;
    private final Executor loaders;
    private final long mostBytes;
    private final Timer loads;

    /** The least recently used first. */
    private final Map<Key, Slot> slots = new LinkedHashMap<>();

    private volatile int count;
    private volatile long bytes;

    /** The handler of a partition, as the owner of its lanes. */
    interface Owner {
        /** The store could give the lane back as it is, and no run waits for it. */
        boolean canSpare(Lane lane);
    }

    private record Key(Owner owner, Lane lane) {}

    private static final class Slot {
        private final AmendedLane loadedUnder;
        private final LaneLoad load;
        private long bytes;

        Slot(AmendedLane loadedUnder, LaneLoad load) {
            this.loadedUnder = loadedUnder;
            this.load = load;
        }
    }

    LoadedLanes(HistoryStore store, Executor loaders, long mostBytes, MeterRegistry metrics) {
        this.store = store;
        this.loaders = loaders;
        this.mostBytes = mostBytes;
        this.loads = metrics.timer("clpulse.history.loads");
        Gauge.builder("clpulse.history.lanes.loaded", () -> count).register(metrics);
        Gauge.builder("clpulse.history.lanes.bytes", () -> bytes).register(metrics);
    }

    HistoryStore store() {
        return store;
    }

    /** Null while it loads or waits for its turn. Throws what its load threw. */
    @Nullable
    LaneHistory get(Owner owner, Lane lane, Place before, AmendedLane state) {
        Key key = new Key(owner, lane);
        Slot slot = slots.remove(key);
        if (slot == null && loading() < MOST_LOADS && shrink(0)) {
            slot = new Slot(state, LaneLoad.start(loaders, () -> loads.record(() -> store.load(lane, before))));
        }
        if (slot == null) {
            return null;
        }
        slots.put(key, slot);
        return slot.load.history();
    }

    boolean isLoading() {
        return loading() > 0;
    }

    /** Whether the lane was loaded under another state of its amendments. */
    boolean isOutOfDate(Owner owner, Lane lane, AmendedLane state) {
        Slot slot = slots.get(new Key(owner, lane));
        return slot != null && !slot.loadedUnder.equals(state);
    }

    void forget(Owner owner, Lane lane) {
        Slot slot = slots.remove(new Key(owner, lane));
        if (slot != null) {
            slot.load.cancel();
        }
    }

    /** Returns once its loads have stopped. */
    void forget(Owner owner) {
        List<LaneLoad> unwanted = new ArrayList<>();
        slots.entrySet().removeIf(entry -> entry.getKey().owner().equals(owner) && unwanted.add(entry.getValue().load));
        unwanted.forEach(LaneLoad::cancel);
        unwanted.forEach(LaneLoad::awaitEnd);
        weigh();
    }

    /** Says that the lane has taken a run. */
    void grew(Owner owner, Lane lane) {
        Slot slot = slots.get(new Key(owner, lane));
        if (slot != null) {
            slot.bytes = 0;
        }
    }

    /** The lane that was used last stays whatever its size, since its next run is the likeliest. */
    void trim() {
        shrink(1);
    }

    private long loading() {
        return slots.values().stream().filter(slot -> !slot.load.hasEnded()).count();
    }

    /** Whether the rest is within the limit. */
    private boolean shrink(int spared) {
        weigh();
        if (bytes > mostBytes) {
            long left = bytes;
            for (Key key : slots.keySet().stream().limit(slots.size() - spared).toList()) {
                Slot slot = slots.get(key);
                if (left > mostBytes
                        && slot != null
                        && slot.bytes > 0
                        && key.owner().canSpare(key.lane())) {
                    left -= slot.bytes;
                    slots.remove(key);
                }
            }
            weigh();
        }
        return bytes <= mostBytes;
    }

    private void weigh() {
        long sum = 0;
        int loaded = 0;
        for (Slot slot : slots.values()) {
            if (slot.bytes == 0) {
                slot.bytes = slot.load.bytes();
            }
            sum += slot.bytes;
            loaded += slot.bytes > 0 ? 1 : 0;
        }
        bytes = sum;
        count = loaded;
    }
}
