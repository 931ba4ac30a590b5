package io.clpulse.processors.timing;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Where a step began, and where else it may have: how well its two levels fit with each nearby run as the first. */
public final class Dating {
    /** Noise blurs where a step began by at most this many runs. */
    private static final int REACH = 4;

    /** Only the runs nearby give the levels, because a series wanders. */
    public static final int LEVEL_RUNS = 8;

    /** In Cauchy's loss. The first is odds of about 7 to 1 against the best run, the second of 20,000 to 1. */
    private static final double DOUBTFUL = 0.8;

    private static final double RULED_OUT = 4;

    private final int[] runs;
    private final double[] losses;
    private final int best;

    /**
     * @param logarithms NaN for a run without a value
     * @param around about where the step began
     */
    Dating(double[] logarithms, int from, int around) {
        runs = IntStream.range(from, logarithms.length)
                .filter(run -> !Double.isNaN(logarithms[run]))
                .toArray();
        double[] values =
                Arrays.stream(runs).mapToDouble(run -> logarithms[run]).toArray();
        int split = placeOf(around);
        double before = Robust.median(values, Math.max(0, split - LEVEL_RUNS), split);
        double after = Robust.median(values, split, Math.min(values.length, split + LEVEL_RUNS));
        double noise = Robust.noise(logarithms);
        losses = new double[values.length + 1];
        for (int place = 0; place < values.length; place++) {
            losses[place + 1] = losses[place]
                    + Robust.loss(values[place] - before, noise)
                    - Robust.loss(values[place] - after, noise);
        }
        int least = Math.min(split, values.length - 1);
        for (int place = Math.max(1, split - REACH); place <= Math.min(values.length - 1, split + REACH); place++) {
            least = losses[place] < losses[least] ? place : least;
        }
        best = least;
    }

    /** The run that is most likely the first at the new level. */
    public int firstBad() {
        return runs[best];
    }

    /** The series' run before that one. */
    public int lastGood() {
        return runs[Math.max(0, best - 1)];
    }

    /** The last run that is clearly at the old level. */
    public int surelyGood() {
        int place = best;
        while (place > 1 && best - place < REACH && losses[place - 1] - losses[best] < DOUBTFUL) {
            place--;
        }
        return runs[Math.max(0, place - 1)];
    }

    /** The first run that is clearly at the new level. */
    public int surelyBad() {
        int place = best;
        while (place < runs.length - 1 && place - best < REACH && losses[place + 1] - losses[best] < DOUBTFUL) {
            place++;
        }
        return runs[place];
    }

    /** Whether no noise explains that the step began in this run. */
    boolean rulesOut(int run) {
        return losses[placeOf(run)] - losses[best] >= RULED_OUT;
    }

    private int placeOf(int run) {
        int found = Arrays.binarySearch(runs, run);
        return found >= 0 ? found : -found - 1;
    }
}
