package io.clpulse.processors.history;

import io.clpulse.schemas.avro.KernelUse;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One subject's cell in each run that has it, in lane order. A cell is a {@link Result} or the bits of a double. */
public final class Track {
    private static final LaneRun[] NO_RUNS = {};
    private static final long[] NO_CELLS = {};
    private static final Failure[] NO_FAILURES = {};
    private static final KernelUse[] NO_USES = {};

    private LaneRun[] runs = NO_RUNS;
    private long[] cells = NO_CELLS;
    /** Empty until the subject first fails. */
    private @Nullable Failure[] failures = NO_FAILURES;

    /** Empty until the subject first passes in a traced run. */
    private @Nullable KernelUse[] uses = NO_USES;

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
        if (uses.length > 0) {
            System.arraycopy(uses, index, uses, index + 1, size - index);
            uses[index] = null;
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

    /** Says what it launched in a run whose cell has been put. Neighbours that are equal share one record. */
    void putUse(LaneRun run, KernelUse use) {
        if (uses.length == 0) {
            uses = new KernelUse[runs.length];
        }
        int index = countBefore(run);
        uses[index] = index > 0 && use.equals(uses[index - 1]) ? uses[index - 1] : use;
    }

    /** As {@link #putUse} for each of these runs, and quick when they are in order. */
    public void putUses(List<LaneRun> some, KernelUse use) {
        if (uses.length == 0) {
            uses = new KernelUse[runs.length];
        }
        int index = 0;
        for (LaneRun run : some) {
            if (index == size || !runs[index].runId().equals(run.runId())) {
                index = countBefore(run);
            }
            uses[index++] = use;
        }
    }

    public void putValue(LaneRun run, double value) {
        put(run, Double.doubleToLongBits(value));
    }

    public void reserve(int capacity) {
        if (capacity > runs.length) {
            runs = Arrays.copyOf(runs, capacity);
            cells = Arrays.copyOf(cells, capacity);
            failures = failures.length == 0 ? failures : Arrays.copyOf(failures, capacity);
            uses = uses.length == 0 ? uses : Arrays.copyOf(uses, capacity);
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

    /** Null for a run that was not traced whole, or in which it did not simply pass. */
    @Nullable
    KernelUse use(int index) {
        return uses.length == 0 ? null : uses[index];
    }

    /** Each of them at least once. */
    Stream<KernelUse> uses() {
        return IntStream.range(0, uses.length == 0 ? 0 : size)
                .filter(index -> index == 0 || !Objects.equals(uses[index], uses[index - 1]))
                .mapToObj(this::use)
                .filter(Objects::nonNull);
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
                KernelUse use = use(index);
                if (use != null) {
                    some.putUse(runs[index], use);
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
        if (uses.length > 0) {
            System.arraycopy(uses, dropped, uses, 0, size - dropped);
        }
        Arrays.fill(runs, size - dropped, size, null);
        size -= dropped;
    }
}
