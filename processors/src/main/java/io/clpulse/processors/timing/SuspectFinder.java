package io.clpulse.processors.timing;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sets a change's first execution, the last value of each series, against that series' own noise. */
public final class SuspectFinder {
    private static final double SMALLEST_RATIO = 1.05;

    /** Up to this, a move of the lane's median series is taken for load, though its history has shown none. */
    private static final double LOAD_RATIO = 1.15;

    private static final double LOAD_IN_SIGMAS = 3;

    /** Load weighs more on short kernels than on the lane's median one. */
    private static final double LARGEST_SHARE_IN_LOADS = 1.5;

    private static final int SMALLEST_LANE = 20;

    /** These three are fitted, so that the bar is 2 standard deviations for 24 series with 59 runs. */
    private static final double TAIL = 0.08;

    private static final double FREEDOM_PER_RUN = 0.6;
    private static final int EXECUTIONS_ABOVE = 4;

    private final int laneSize;
    private final Precision precision;
    private final @Nullable SharedDrift drift;
    private final double largestLoad;
    private final double laneRise;

    /**
     * @param sample the lane's series over the same runs, or a fair sample of them
     * @param laneSize the number of series that the sample stands for
     * @param laneStep the run of the lane's last step, or 0
     */
    public SuspectFinder(List<Series> sample, int laneSize, Precision precision, int laneStep) {
        this.laneSize = Math.max(SMALLEST_LANE, laneSize);
        this.precision = precision;
        this.drift = SharedDrift.of(sample);
        double[] middle = drift == null ? new double[1] : drift.middle();
        Optional<SeriesPast> lane = SeriesPast.of(middle, drift == null ? 0 : laneStep);
        this.largestLoad = Math.max(
                Math.log(LOAD_RATIO),
                LOAD_IN_SIGMAS * lane.map(SeriesPast::noise).orElse(0.0));
        this.laneRise =
                lane.map(known -> middle[middle.length - 1] - known.level()).orElse(0.0);
    }

    /** The series, if it is slower than its noise and what the lane shares in this run explain. */
    public Optional<Suspect> alone(Series series) {
        return baselineOf(series).flatMap(baseline -> {
            double share = drift == null
                    ? 0
                    : Math.max(0, drift.lastShare(Math.exp(baseline.level()), series.levelFrom(series.runs() - 1)));
            boolean laneMoved = laneRise > largestLoad;
            return suspect(
                    series, baseline, laneMoved ? share : Math.min(share, LARGEST_SHARE_IN_LOADS * largestLoad), 0);
        });
    }

    /** The series, if most of the lane is slower than load explains and it is one of those. */
    public Optional<Suspect> withLane(Series series) {
        return laneRise > largestLoad
                ? baselineOf(series)
                        .flatMap(baseline -> suspect(series, baseline, 0, Math.max(largestLoad, laneRise / 2)))
                : Optional.empty();
    }

    private static Optional<SeriesPast> baselineOf(Series series) {
        return series.staysWithin(SMALLEST_RATIO)
                ? Optional.empty()
                : SeriesPast.of(series.logarithms(), series.levelFrom(series.runs() - 1));
    }

    private Optional<Suspect> suspect(Series series, SeriesPast baseline, double share, double leastRise) {
        double first = series.time(series.runs() - 1);
        double level = Math.exp(baseline.level());
        double bar = Math.exp(share + bar(baseline, EXECUTIONS_ABOVE, leastRise));
        double barForTwo = Math.exp(share + bar(baseline, 1, leastRise));
        boolean leap = series.leap(precision).isPresent();
        if (leap && (share == 0 || laneRise <= largestLoad || first > bar)) {
            double halfway = Math.sqrt(level * first);
            return Optional.of(new Suspect(level, first, Math.min(bar, halfway), Math.min(barForTwo, halfway), true));
        }
        return first > bar ? Optional.of(new Suspect(level, first, bar, barForTwo, false)) : Optional.empty();
    }

    /** A step in the latest runs, too young for an alert, is not the change's: it must then be slower than those. */
    private double bar(SeriesPast baseline, int executions, double leastRise) {
        double smallest = Math.log(Math.max(SMALLEST_RATIO, precision.smallestRatio()));
        double rise = Math.max(Math.max(smallest, leastRise), sigmas(baseline.runs(), executions) * baseline.noise());
        return baseline.lately() > baseline.level() + rise / 2
                ? Math.max(baseline.level() + rise, baseline.lately() + Math.max(smallest, baseline.noise()))
                : baseline.level() + rise;
    }

    /**
     * Where the tail of Student's distribution, for the mean of the executions, falls to one over the lane's size. So
     * the bar rises with the number of series, and the more so the fewer runs there are to know the noise from.
     */
    private double sigmas(int runs, int executions) {
        double freedom = FREEDOM_PER_RUN * runs;
        double variance = 1.0 / executions + Math.PI / 2 / runs;
        return Math.sqrt(variance * freedom * (Math.pow(laneSize / TAIL, 2 / freedom) - 1));
    }
}
