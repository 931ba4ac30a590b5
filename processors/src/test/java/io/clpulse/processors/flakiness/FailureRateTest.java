package io.clpulse.processors.flakiness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FailureRateTest {
    @Test
    void noFailureInAHundredBoundsTheRateNearFourPercent() {
        assertThat(new FailureRate(0, 100).low()).isZero();
        assertThat(new FailureRate(0, 100).high()).isCloseTo(0.037, within(0.0005));
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.02, 0.3, 0.9})
    void theIntervalHoldsTheTrueRateNineteenTimesInTwenty(double rate) {
        Random random = new Random(1);
        long held = IntStream.range(0, 2000)
                .mapToObj(round -> new FailureRate(
                        random.doubles(200).filter(draw -> draw < rate).count(), 200))
                .filter(found -> found.low() <= rate && rate <= found.high())
                .count();

        assertThat(held / 2000.0).isCloseTo(0.95, within(0.03));
    }

    @Test
    void moreFailuresThanExecutionsAreRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new FailureRate(3, 2))
                .withMessage("cannot have 3 failures in 2 executions");
    }
}
