package io.clpulse.processors.history;

import java.util.Arrays;

/** One subject's cell in each run that has it, in lane order. A cell is a {@link Result} or the bits of a double. */
public final class Track {
    private static final LaneRun[] NO_RUNS = {};
    private static final long[] NO_CELLS = {};

    private LaneRun[] runs = NO_RUNS;
    private long[] cells = NO_CELLS;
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
        runs[index] = run;
        cells[index] = cell;
        size++;
    }

    public void putValue(LaneRun run, double value) {
        put(run, Double.doubleToLongBits(value));
    }

    public void reserve(int capacity) {
        if (capacity > runs.length) {
            runs = Arrays.copyOf(runs, capacity);
            cells = Arrays.copyOf(cells, capacity);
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
        Arrays.fill(runs, size - dropped, size, null);
        size -= dropped;
    }
}
