package io.clpulse.processors.timing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.hipparchus.stat.descriptive.rank.Median;

/** Finds the steps in a whole history. */
public final class Steps {
    private static final int RUNS_BEFORE = 12;
    private static final int RUNS_AFTER = 5;

    private Steps() {}

    /** The steps of one series with a value for each run, oldest first. */
    public static List<Step> in(double[] values) {
        List<Step> steps = new ArrayList<>();
        for (int split = RUNS_BEFORE; split + RUNS_AFTER <= values.length; split++) {
            double[] before = Arrays.copyOfRange(values, split - RUNS_BEFORE, split);
            double[] after = Arrays.copyOfRange(values, split, split + RUNS_AFTER);
            Arrays.sort(before);
            Arrays.sort(after);
            if (after[0] > 1.02 * before[RUNS_BEFORE - 1] || 1.02 * after[RUNS_AFTER - 1] < before[0]) {
                steps.add(new Step(split, new Median().evaluate(before), new Median().evaluate(after)));
            }
        }
        return steps;
    }
}
