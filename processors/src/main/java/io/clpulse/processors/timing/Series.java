package io.clpulse.processors.timing;

import java.util.Arrays;
import java.util.Optional;

/** One thing's time in each of a lane's latest runs, oldest first. */
public final class Series {
    /** The number of values that the detector looks at. */
    public static final int LENGTH = 60;

    private static final int FEWEST_RUNS_BEFORE_LEAP = 10;

    private final double[] times;
    private final int from;
    private final int movedWithLane;

    /**
     * @param times positive, where more is slower; NaN for a run without one
     * @param from the run of its last own step, or 0: what came before that is no baseline
     * @param movedWithLane the run of the last step that it shared with its lane, or 0
     */
    public Series(double[] times, int from, int movedWithLane) {
        this.times = times.clone();
        this.from = from;
        this.movedWithLane = movedWithLane;
    }

    /** Its own part in a step that the lane shares, if it made at least half of it. */
    public Optional<Step> following(Step shared) {
        Step own = stepAt(shared.index());
        return Math.log(own.ratio()) / Math.log(shared.ratio()) >= 0.5 ? Optional.of(own) : Optional.empty();
    }

    /** Where its own times put a step that its lane took, if they leave no doubt that it was in another run. */
    public Optional<Dating> apartFrom(Step shared) {
        Dating dating = new Dating(logarithms(), levelFrom(shared.index()), shared.index());
        return dating.rulesOut(shared.index()) ? Optional.of(dating) : Optional.empty();
    }

    /** A last value so far above all the others that one run shows it, where no later run will follow. */
    public Optional<Step> leap(Precision precision) {
        int last = times.length - 1;
        var before = Arrays.stream(times, levelFrom(last), last)
                .filter(Double::isFinite)
                .summaryStatistics();
        double range = before.getMax() / before.getMin();
        return before.getCount() >= FEWEST_RUNS_BEFORE_LEAP
                        && times[last] >= before.getMax() * Math.max(precision.leapRatio(), range)
                ? Optional.of(stepAt(last))
                : Optional.empty();
    }

    double[] logarithms() {
        double[] logarithms = new double[times.length];
        Arrays.setAll(logarithms, run -> Math.log(times[run]));
        return logarithms;
    }

    int runs() {
        return times.length;
    }

    double time(int run) {
        return times[run];
    }

    int from() {
        return from;
    }

    int movedWithLane() {
        return movedWithLane;
    }

    /** Where the level began that it had before this run. */
    int levelFrom(int run) {
        return Math.min(run, movedWithLane < run ? Math.max(from, movedWithLane) : from);
    }

    /** Its typical time. */
    double level() {
        return Robust.median(times);
    }

    /** No two of its values are this factor apart, which is far cheaper to see than a step. */
    boolean staysWithin(double ratio) {
        double least = Double.POSITIVE_INFINITY;
        double most = 0;
        for (double time : times) {
            least = time < least ? time : least;
            most = time > most ? time : most;
        }
        return most < least * ratio;
    }

    /** Its own values on either side of a run, which are NaN where it has none. */
    public Step stepAt(int run) {
        return new Step(run, Robust.median(times, levelFrom(run), run), Robust.median(times, run, times.length));
    }
}
