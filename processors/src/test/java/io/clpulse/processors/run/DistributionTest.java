package io.clpulse.processors.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DistributionTest {
    private final Distribution distribution = new Distribution();

    @Test
    void fewValuesGiveExactQuantiles() {
        Stream.of(40, 10, 30, 20).forEach(distribution::add);

        assertThat(Stream.of(0.0, 0.5, 1.0).map(distribution::quantile)).containsExactly(10.0, 25.0, 40.0);
    }

    @Test
    void whatIsNoNumberIsLeftOut() {
        Stream.of(Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY)
                .forEach(distribution::add);

        assertThat(distribution.count()).isZero();
        assertThat(distribution.quantile(0.5)).isNull();
    }

    @Test
    void manyValuesGiveQuantilesWithinTheStatedError() {
        Random random = new Random(1);
        for (int trial = 0; trial < 200; trial++) {
            double scale = Math.pow(10, random.nextInt(-3, 10)) * (trial % 10 == 0 ? -1 : 1);
            double[] values = random.doubles(Distribution.EXACT_VALUES + 1 + random.nextInt(2000))
                    .map(draw -> draw < 0.02 ? 0 : scale * Math.exp(3 * draw))
                    .toArray();
            Distribution many = new Distribution();
            Arrays.stream(values).forEach(many::add);
            Arrays.sort(values);
            for (double fraction : List.of(0.5, 0.95)) {
                assertThat(many.quantile(fraction))
                        .isCloseTo(
                                values[(int) (fraction * (values.length - 1))],
                                withinPercentage(100.1 * Distribution.RELATIVE_ERROR));
            }
        }
    }

    @Test
    void packingChangesNoQuantile() {
        Random random = new Random(2);
        Distribution packed = new Distribution();
        for (int index = 0; index < 1000; index++) {
            double value = Math.round(1000 * random.nextGaussian());
            distribution.add(value);
            packed.add(value);
            if (random.nextInt(4) == 0) {
                packed.pack();
            }
            double fraction = random.nextDouble();
            assertThat(packed.quantile(fraction)).isEqualTo(distribution.quantile(fraction));
        }
    }

    @Test
    void absurdValueDoesNotMoveTheMedian() {
        IntStream.range(0, 1000).forEach(index -> distribution.add(0.5));
        distribution.add(Long.MAX_VALUE);
        distribution.add(1e299);

        assertThat(distribution.quantile(0.5)).isCloseTo(0.5, withinPercentage(1));
    }
}
