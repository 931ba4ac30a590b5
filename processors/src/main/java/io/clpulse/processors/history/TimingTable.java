package io.clpulse.processors.history;

import io.clpulse.processors.timing.Series;
import io.clpulse.schemas.avro.RunReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.OptionalInt;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lines up a run's series with their earlier values: a column for each run, the judged one last. */
final class TimingTable {
    /** When tests move between shards, a series has a value in few of the columns. */
    private static final int MOST_COLUMNS = 4 * Series.LENGTH;

    private final Trial trial;
    private final List<LaneRun> columns;
    private final int[] builds;
    private final IdentityHashMap<LaneRun, Integer> indexes = new IdentityHashMap<>();

    /** The columns are the latest runs of these series. */
    TimingTable(Trial trial, List<Timing> sample) {
        this.trial = trial;
        TreeSet<LaneRun> runs = new TreeSet<>(LaneRun.ORDER);
        for (Timing timing : sample) {
            Track track = trial.track(timing.tracked());
            int earlier = trial.countEarlier(track);
            for (int index = Math.max(0, earlier - Series.LENGTH + 1); index < earlier; index++) {
                runs.add(track.run(index));
            }
        }
        columns = new ArrayList<>(
                runs.stream().skip(Math.max(0, runs.size() - MOST_COLUMNS)).toList());
        columns.add(trial.facts());
        columns.forEach(run -> indexes.put(run, indexes.size()));
        builds = new int[columns.size()];
        for (int column = 1; column < builds.length; column++) {
            builds[column] = builds[column - 1] + (Build.isSame(columns.get(column - 1), columns.get(column)) ? 0 : 1);
        }
    }

    int size() {
        return columns.size();
    }

    Symptom.Onset onsetAt(int column) {
        return new Symptom.Onset(column == 0 ? null : columns.get(column - 1), columns.get(column));
    }

    /** The first column that is not before this run; 0 for null. */
    int columnOf(@Nullable LaneRun run) {
        int column = 0;
        while (run != null && column < columns.size() - 1 && columns.get(column).isBefore(run)) {
            column++;
        }
        return column;
    }

    /** Numbers the builds in lane order. */
    int buildAt(int column) {
        return builds[column];
    }

    /** The build of a run that need not be a column, such as another shard; empty when no column is of that build. */
    OptionalInt buildOf(RunReference run) {
        return IntStream.range(0, builds.length)
                .filter(column -> Build.isSame(columns.get(column), run))
                .map(this::buildAt)
                .findFirst();
    }

    LaneRun runAt(int column) {
        return columns.get(column);
    }

    /** Where more is slower, and NaN where the series has no value. */
    double[] times(Timing timing) {
        double[] times = new double[columns.size()];
        Arrays.fill(times, Double.NaN);
        Track track = trial.track(timing.tracked());
        int earlier = trial.countEarlier(track);
        for (int index = Math.max(0, earlier - Series.LENGTH + 1); index < earlier; index++) {
            Integer column = indexes.get(track.run(index));
            double value = timing.valueIn(track, index);
            if (column != null && value > 0) {
                times[column] = timing.asTime(value);
            }
        }
        times[times.length - 1] = timing.asTime(timing.value());
        return times;
    }
}
