package io.clpulse.processors.history;

import java.util.Arrays;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One subject's cell in each run that has it, in lane order. A cell is a {@link Result} or the bits of a double. */
public final class Track {
    private static final LaneRun[] NO_RUNS = {};
    private static final long[] NO_CELLS = {};
    private static final Failure[] NO_FAILURES = {};

    private LaneRun[] runs = NO_RUNS;
    private long[] cells = NO_CELLS;
    /** Empty until the subject first fails. */
    private @Nullable Failure[] failures = NO_FAILURES;

    private int size;

    Track() {}

    /** Of two cells for one run the larger stands, so the order of calls makes no difference. */
    public void put(LaneRun run, long cell) {
        int index = countBefore(run);
        if (index < size && runs[index].runId().equals(run.runId())) {
            cells[index] = Math.max(cells[index], cell);
            return;
        }
        reserve(size < runs.length ? size : size + 2 + size / 4);
        System.arraycopy(runs, index, runs, index + 1, size - index);
        System.arraycopy(cells, index, cells, index + 1, size - index);
        if (failures.length > 0) {
            System.arraycopy(failures, index, failures, index + 1, size - index);
            failures[index] = null;
        }
        runs[index] = run;
        cells[index] = cell;
        size++;
    }

    /** Says how it failed in a run whose cell has been put. */
    public void putFailure(LaneRun run, Failure failure) {
        if (failures.length == 0) {
            failures = new Failure[runs.length];
        }
        failures[countBefore(run)] = failure;
    }

    public void putValue(LaneRun run, double value) {
        put(run, Double.doubleToLongBits(value));
    }

    public void reserve(int capacity) {
        if (capacity > runs.length) {
            runs = Arrays.copyOf(runs, capacity);
            cells = Arrays.copyOf(cells, capacity);
            failures = failures.length == 0 ? failures : Arrays.copyOf(failures, capacity);
        }
    }

    int size() {
        return size;
    }

    LaneRun run(int index) {
        return runs[index];
    }

    Result result(int index) {
        return Result.of(cells[index]);
    }

    /** Null for a run in which it did not fail. */
    @Nullable
    Failure failure(int index) {
        Failure told = failures.length == 0 ? null : failures[index];
        return told == null && result(index).failures() > 0 ? Failure.UNTOLD : told;
    }

    /** A copy with only these runs. */
    Track only(Predicate<LaneRun> wanted) {
        Track some = new Track();
        for (int index = 0; index < size; index++) {
            if (wanted.test(runs[index])) {
                some.put(runs[index], cells[index]);
                if (failures.length > 0 && failures[index] != null) {
                    some.putFailure(runs[index], failures[index]);
                }
            }
        }
        return some;
    }

    double value(int index) {
        return Double.longBitsToDouble(cells[index]);
    }

    int countBefore(LaneRun run) {
        if (size == 0 || runs[size - 1].isBefore(run)) {
            return size;
        }
        int found = Arrays.binarySearch(runs, 0, size, run, LaneRun.ORDER);
        return found >= 0 ? found : -found - 1;
    }

    int countThrough(LaneRun run) {
        int before = countBefore(run);
        return before < size && runs[before].runId().equals(run.runId()) ? before + 1 : before;
    }

    boolean has(LaneRun run) {
        return Arrays.binarySearch(runs, 0, size, run, LaneRun.ORDER) >= 0;
    }

    void dropBefore(LaneRun oldest) {
        int dropped = 0;
        while (dropped < size && runs[dropped].isBefore(oldest)) {
            dropped++;
        }
        System.arraycopy(runs, dropped, runs, 0, size - dropped);
        System.arraycopy(cells, dropped, cells, 0, size - dropped);
        if (failures.length > 0) {
            System.arraycopy(failures, dropped, failures, 0, size - dropped);
        }
        Arrays.fill(runs, size - dropped, size, null);
        size -= dropped;
    }
}
