package io.clpulse.processors.timing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StepFinderTest {
    private final Random random = new Random(1);

    @Test
    void eachStepOfALongHistoryIsFoundOnce() {
        double[] times = IntStream.range(0, 300)
                .mapToDouble(run -> (run < 80 ? 100 : run < 200 ? 120 : 90) + random.nextGaussian())
                .toArray();

        List<Step> steps = stepsIn(times);

        assertThat(steps).map(Step::index).containsExactly(80, 200);
        assertThat(steps.get(0).ratio()).isCloseTo(1.2, within(0.02));
    }

    @Test
    void correlatedNoiseWithSpikesRarelyGivesAStep() {
        long steps = IntStream.range(0, 200)
                .mapToLong(series -> stepsIn(spikyNoise()).size())
                .sum();

        assertThat(steps).isLessThanOrEqualTo(4);
    }

    @Test
    void constantsAndGapsGiveNoStep() {
        double[] times = IntStream.range(0, 100)
                .mapToDouble(run -> run % 7 == 0 ? Double.NaN : 5)
                .toArray();

        assertThat(stepsIn(times)).isEmpty();
    }

    @Test
    void anOffsetThatTheLaneSharesIsNoStepOfItsShortKernels() {
        List<Series> lane = IntStream.range(0, 16)
                .mapToObj(size -> IntStream.range(0, 60)
                        .mapToDouble(
                                run -> 4000 + 500.0 * (1 << size) + (run < 50 ? 0 : 1000) + 50 * random.nextGaussian())
                        .toArray())
                .map(times -> new Series(times, 0, 0))
                .toList();
        StepFinder alone = new StepFinder(List.of(), 1, Precision.DEVICE);
        StepFinder together = new StepFinder(lane, lane.size(), Precision.DEVICE);

        assertThat(alone.ownStep(lane.get(0), 0)).isPresent();
        assertThat(lane).map(series -> together.ownStep(series, 0)).containsOnly(Optional.empty());
    }

    @Test
    void aLargerLaneNeedsMoreProof() {
        double[] times = IntStream.range(0, 60)
                .mapToDouble(run -> (run < 55 ? 100 : 108) + random.nextGaussian())
                .toArray();
        Series series = new Series(times, 0, 0);

        assertThat(new StepFinder(List.of(), 100, Precision.DEVICE).ownStep(series, 0))
                .isPresent();
        assertThat(new StepFinder(List.of(), 100_000, Precision.DEVICE).ownStep(series, 0))
                .isEmpty();
    }

    /** Run by run, as a lane with one series sees them. */
    private static List<Step> stepsIn(double[] times) {
        StepFinder finder = new StepFinder(List.of(), 1, Precision.DEVICE);
        List<Step> steps = new ArrayList<>();
        for (int end = 1; end <= times.length; end++) {
            int start =
                    Math.max(steps.isEmpty() ? 0 : steps.get(steps.size() - 1).index(), end - Series.LENGTH);
            finder.ownStep(new Series(Arrays.copyOfRange(times, start, end), 0, 0), 0)
                    .ifPresent(step -> steps.add(new Step(start + step.index(), step.before(), step.after())));
        }
        return steps;
    }

    private double[] spikyNoise() {
        double[] times = new double[150];
        double drift = 0;
        for (int run = 0; run < times.length; run++) {
            drift = 0.3 * drift + 0.03 * random.nextGaussian();
            times[run] = Math.exp(drift) * (random.nextInt(15) == 0 ? 1.5 : 1);
        }
        return times;
    }
}
