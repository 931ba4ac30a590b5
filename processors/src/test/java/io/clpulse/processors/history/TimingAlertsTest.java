package io.clpulse.processors.history;

import static io.clpulse.processors.history.TestLane.testsOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.AlertState;
import io.clpulse.schemas.avro.Status;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

class TimingAlertsTest {
    private static final int SERIES = 12;

    private final TestLane lane = new TestLane();
    private final Random random = new Random(1);
    private int position;

    @Test
    void aLastingStepIsOneAlertWithItsSizeAndFirstBadPosition() {
        play(30, series -> 1);
        play(4, series -> series == 3 || series == 4 ? 1.1 : 1);
        assertThat(lane.alerts()).isEmpty();
        assertThat(lane.isGreen(next(series -> series == 3 || series == 4 ? 1.1 : 1)))
                .isFalse();
        play(80, series -> series == 3 || series == 4 ? 1.1 : 1);

        Alert alert = lane.onlyAlert();
        assertThat(alert.getKind()).isEqualTo(AlertKind.SLOWDOWN);
        assertThat(alert.getState()).isEqualTo(AlertState.OPEN);
        assertThat(alert.getFirstBad().getPosition()).isEqualTo(31);
        assertThat(testsOf(alert)).containsExactly("test 3: fill global 64", "test 4: fill global 64");
        assertThat(alert.getTests().get(0).getAfter() / alert.getTests().get(0).getBefore())
                .isCloseTo(1.1, within(0.02));
    }

    @Test
    void aSpikeOfAFewRunsIsNoStep() {
        play(30, series -> 1);
        play(2, series -> series == 3 ? 3 : 1);
        play(30, series -> 1);

        assertThat(lane.alerts()).isEmpty();
    }

    @Test
    void aSlowDownResolvesWhenItIsUndoneAndAlertsWhenItReturns() {
        play(30, series -> 1);
        play(20, series -> series == 0 ? 1.3 : 1);
        play(20, series -> 1);
        assertThat(lane.openAlerts()).isEmpty();

        play(6, series -> series == 0 ? 1.3 : 1);
        assertThat(lane.alerts())
                .map(Alert::getKind)
                .containsExactly(AlertKind.SLOWDOWN, AlertKind.SPEEDUP, AlertKind.SLOWDOWN);
    }

    @Test
    void aSpeedUpIsRecordedWithoutAnOpenAlertOrARedGate() {
        play(30, series -> 1);
        for (int run = 0; run < 10; run++) {
            assertThat(lane.isGreen(next(series -> series == 0 ? 0.5 : 1))).isTrue();
        }

        assertThat(lane.onlyAlert().getKind()).isEqualTo(AlertKind.SPEEDUP);
        assertThat(lane.openAlerts()).isEmpty();
    }

    @Test
    void whatTheLaneSharesIsOneDeviceAlertThoughItsSeriesDiffer() {
        play(30, series -> 1);
        play(40, series -> 1.8 + 0.05 * series);
        assertThat(lane.onlyAlert().getKind()).isEqualTo(AlertKind.DEVICE_SLOWDOWN);
        assertThat(lane.onlyAlert().getTestCount()).isEqualTo(SERIES);
        assertThat(lane.onlyAlert().getFirstBad().getPosition()).isEqualTo(31);

        play(10, series -> 1);
        assertThat(lane.openAlerts()).isEmpty();
    }

    @Test
    void aSeriesStepsOnItsOwnSoonAfterItsLaneDid() {
        play(40, series -> 1);
        play(6, series -> 2);
        play(8, series -> series == 0 ? 2.3 : 2);

        assertThat(lane.alerts()).map(Alert::getKind).containsExactly(AlertKind.DEVICE_SLOWDOWN, AlertKind.SLOWDOWN);
    }

    @Test
    void aYoungLaneAlertsOnAWideGap() {
        play(5, series -> 1);
        play(5, series -> series == 0 ? 1.5 : 1);

        assertThat(lane.onlyAlert().getFirstBad().getPosition()).isEqualTo(6);
    }

    @Test
    void aBranchFailsItsGateOnALeapAndOpensNoAlert() {
        play(15, series -> 1);

        assertThat(lane.isGreen(next(series -> series == 0 ? 1.2 : 1).branch())).isTrue();
        assertThat(lane.isGreen(next(series -> series == 0 ? 3 : 1).branch())).isFalse();
        assertThat(lane.alerts()).isEmpty();
    }

    @Test
    void olderRunsThatWereFasterRaiseNothingAsTheyAreLoaded() {
        position = 100;
        play(3, series -> 1);
        position = 0;
        play(30, series -> 1);
        play(30, series -> series == 0 ? 2 : 1);

        assertThat(lane.alerts()).isEmpty();
    }

    @Test
    void aRateSlowsDownWhenItFallsAndOtherUnitsAreLeftAlone() {
        for (int run = 0; run < 30; run++) {
            lane.judge(lane.run(run)
                    .add(Payloads.measurement("a", null, 1, "copy", noisy(run < 20 ? 10 : 5), "GB/s"))
                    .add(Payloads.measurement("a", null, 1, "memory", noisy(run < 20 ? 10 : 50), "bytes"))
                    .pass("a"));
        }

        assertThat(lane.onlyAlert().getKind()).isEqualTo(AlertKind.SLOWDOWN);
        assertThat(testsOf(lane.onlyAlert())).containsExactly("a: copy [GB/s]");
        assertThat(lane.onlyAlert().getTests().get(0).getAfter()).isCloseTo(5, withinPercentage(3));
    }

    @Test
    void aDurationCountsOnlyWithoutDeviceTimeAndWellAboveItsClocksTick() {
        for (int run = 0; run < 40; run++) {
            boolean later = run >= 25;
            TestRun tests = lane.run(run).launch("traced", noisy(1e5));
            timed(tests, "traced", later ? 900 : 300, 1);
            timed(tests, "ticks", later ? 3 : 1, 1);
            timed(tests, "seconds", later ? 2000 : 1000, 1000);
            timed(tests, "slower", later ? 500 : 1, 1);
            lane.judge(tests);
        }

        assertThat(testsOf(lane.onlyAlert())).containsExactly("slower: test duration");
    }

    private static void timed(TestRun run, String test, long milliseconds, long tickMilliseconds) {
        run.verdict(test, Status.PASS, verdict -> {
            verdict.setDurationNs(milliseconds * 1_000_000);
            verdict.setDurationResolutionNs(tickMilliseconds * 1_000_000);
        });
    }

    private void play(int runs, IntToDoubleFunction slowness) {
        for (int run = 0; run < runs; run++) {
            lane.judge(next(slowness));
        }
    }

    private TestRun next(IntToDoubleFunction slowness) {
        TestRun run = lane.run(++position);
        for (int series = 0; series < SERIES; series++) {
            run.launch("test " + series, noisy(1e4 * (1 << series) * slowness.applyAsDouble(series)))
                    .pass("test " + series);
        }
        return run;
    }

    private double noisy(double value) {
        return value * (1 + 0.01 * random.nextGaussian());
    }
}
