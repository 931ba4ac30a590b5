package io.clpulse.processors.timing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SuspectFinderTest {
    private static final double NOISE = 0.08;
    private static final double CORRELATION = 0.3;

    private final Random random = new Random(1);

    @ParameterizedTest
    @CsvSource({"24, 6", "24, 15", "24, 59", "1000, 6", "1000, 15", "1000, 59"})
    void falseRedsStayRareWhateverTheLanesSizeAndAge(int laneSize, int runs) {
        int series = 30_000;

        long confirmed = confirmed(series, laneSize, runs, 0);

        assertThat(confirmed).isLessThanOrEqualTo(Math.round(Math.ceil(0.02 * series / laneSize)));
    }

    @ParameterizedTest
    @CsvSource({"24, 4", "5000, 5"})
    void aSlowDownOfAFewStandardDeviationsIsConfirmed(int laneSize, double sigmas) {
        assertThat(confirmed(1000, laneSize, 59, sigmas * NOISE)).isGreaterThan(850);
    }

    private long confirmed(int series, int laneSize, int runs, double shift) {
        SuspectFinder finder = new SuspectFinder(List.of(), laneSize, Precision.DEVICE, 0);
        return IntStream.range(0, series)
                .mapToObj(index -> times(runs, shift))
                .filter(times -> finder.alone(new Series(Arrays.copyOf(times, runs + 1), 0, 0))
                        .filter(suspect -> suspect.isConfirmedBy(Arrays.copyOfRange(times, runs + 1, times.length)))
                        .isPresent())
                .count();
    }

    private double[] times(int runs, double shift) {
        double[] times = new double[runs + 1 + Suspect.RERUNS];
        double drift = random.nextGaussian();
        for (int run = 0; run < times.length; run++) {
            drift = CORRELATION * drift + Math.sqrt(1 - CORRELATION * CORRELATION) * random.nextGaussian();
            times[run] = Math.exp(NOISE * drift + (run < runs ? 0 : shift));
        }
        return times;
    }
}
