package io.clpulse.processors.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;

class DistributionTest {
    private final Distribution distribution = new Distribution();

    @Test
    void fewValuesGiveExactQuantiles() {
        Stream.of(40, 10, 30, 20).forEach(distribution::add);

        assertThat(distribution.median()).isEqualTo(25.0);
        assertThat(distribution.p95()).isCloseTo(38.5, withinPercentage(1e-9));
    }

    @Test
    void whatIsNoNumberIsLeftOut() {
        Stream.of(Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY)
                .forEach(distribution::add);

        assertThat(distribution.count()).isZero();
        assertThat(distribution.median()).isNull();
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
            Percentage error = withinPercentage(100.1 * Distribution.RELATIVE_ERROR);
            assertThat(many.median()).isCloseTo(values[(int) (0.5 * (values.length - 1))], error);
            assertThat(many.p95()).isCloseTo(values[(int) (0.95 * (values.length - 1))], error);
        }
    }

    @Test
    void shrinkingAndAskingChangeNoQuantile() {
        Random random = new Random(2);
        for (int trial = 0; trial < 100; trial++) {
            Distribution plain = new Distribution();
            Distribution disturbed = new Distribution();
            for (int left = random.nextInt(1, 1 << (1 + trial % 12)); left > 0; left--) {
                double value = Math.round(1000 * random.nextGaussian());
                plain.add(value);
                disturbed.add(value);
                if (random.nextInt(20) == 0) {
                    disturbed.shrink();
                } else if (random.nextInt(100) == 0) {
                    assertThat(disturbed.p95()).isGreaterThanOrEqualTo(disturbed.median());
                }
            }
            assertThat(disturbed.median()).isEqualTo(plain.median());
            assertThat(disturbed.p95()).isEqualTo(plain.p95());
        }
    }

    @Test
    void absurdValueDoesNotMoveTheMedian() {
        IntStream.range(0, 1000).forEach(index -> distribution.add(0.5));
        distribution.add(Long.MAX_VALUE);
        distribution.add(1e299);

        assertThat(distribution.median()).isCloseTo(0.5, withinPercentage(1));
    }
}
