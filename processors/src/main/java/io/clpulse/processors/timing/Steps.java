package io.clpulse.processors.timing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Finds the steps in a whole history, as they would have been found run by run. */
public final class Steps {
    private Steps() {}

    /** The steps of one series of device times with a value for each run, oldest first. */
    public static List<Step> in(double[] times) {
        return in(times, Precision.DEVICE);
    }

    /** It sees one series alone, so a step that the whole lane shares is among its answers. */
    public static List<Step> in(double[] times, Precision precision) {
        double[] positive =
                Arrays.stream(times).map(time -> time > 0 ? time : Double.NaN).toArray();
        StepFinder finder = new StepFinder(List.of(), 1, precision);
        List<Step> steps = new ArrayList<>();
        for (int end = 1; end <= times.length; end++) {
            int lastStep = steps.isEmpty() ? 0 : steps.get(steps.size() - 1).index();
            int start = Math.max(lastStep, end - Series.LENGTH);
            finder.ownStep(new Series(Arrays.copyOfRange(positive, start, end), 0, 0))
                    .ifPresent(step -> steps.add(new Step(start + step.index(), step.before(), step.after())));
        }
        return steps;
    }
}
