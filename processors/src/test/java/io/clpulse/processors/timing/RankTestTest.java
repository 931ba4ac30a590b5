package io.clpulse.processors.timing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RankTestTest {
    @Test
    void theChanceEqualsACountOfEveryArrangement() {
        Random random = new Random(1);
        for (int round = 0; round < 100; round++) {
            double[] values = random.doubles(random.nextInt(2, 12)).toArray();
            int after = random.nextInt(1, values.length);
            int observed = ((1 << after) - 1) << (values.length - after);
            double share = IntStream.range(0, 1 << values.length)
                    .filter(chosen -> Integer.bitCount(chosen) == after)
                    .map(chosen -> rankSum(values, chosen) >= rankSum(values, observed) ? 1 : 0)
                    .average()
                    .orElseThrow();

            assertThat(RankTest.chanceOfRise(values, values.length - after)).isCloseTo(share, within(1e-9));
        }
    }

    @Test
    void equalValuesProveNothing() {
        assertThat(RankTest.chanceOfRise(new double[60], 50)).isGreaterThan(0.4);
    }

    private static long rankSum(double[] values, int chosen) {
        return IntStream.range(0, values.length)
                .filter(index -> ((chosen >> index) & 1) == 1)
                .mapToLong(index -> Arrays.stream(values)
                        .filter(other -> other < values[index])
                        .count())
                .sum();
    }
}
