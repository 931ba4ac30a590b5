package io.clpulse.processors.history;

import static io.clpulse.processors.history.TestLane.testsOf;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.AlertState;
import io.clpulse.schemas.avro.Status;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void sharpStepsAFewBuildsApartKeepTheirOwnFirstBadBuilds(int apart) {
        play(20, series -> 1);
        play(apart, series -> series == 0 ? 1.15 : 1);
        play(12, series -> series == 0 ? 1.15 : series == 1 ? 1.5 : 1);

        assertThat(lane.alerts())
                .extracting(TestLane::testsOf, TimingAlertsTest::lastGood, TimingAlertsTest::firstBad, Alert::getDetail)
                .containsExactly(
                        tuple(List.of("test 0: fill global 64"), 20L, 21L, null),
                        tuple(List.of("test 1: fill global 64"), 20L + apart, 21L + apart, null));
    }

    @ParameterizedTest
    @ValueSource(ints = {-2, 1, 2, 3, 8})
    void aSharpStepNearItsLanesKeepsItsOwnFirstBadBuild(int later) {
        for (int run = 1; run <= 60; run++) {
            int at = run;
            play(1, series -> at >= (series == 5 ? 31 + later : 31) ? 1.5 : 1);
        }

        assertThat(lane.alerts(AlertKind.DEVICE_SLOWDOWN))
                .map(TimingAlertsTest::firstBad)
                .containsExactly(31L);
        assertThat(lane.alerts(AlertKind.SLOWDOWN))
                .extracting(TestLane::testsOf, TimingAlertsTest::firstBad)
                .containsExactly(tuple(List.of("test 5: fill global 64"), 31L + later));
    }

    @Test
    void onsetsThatTheTimesCannotTellApartAreOneAlertWithTheirRange() {
        playPair(109, 111);

        Alert alert = lane.onlyAlert();
        assertThat(alert.getTestCount()).isEqualTo(2);
        assertThat(List.of(lastGood(alert), firstBad(alert))).containsExactly(29L, 31L);
        assertThat(alert.getTitle()).contains("it began in one of 2 builds");
    }

    @Test
    void aSharpStepDatesABlurredOneThatWasFoundBeforeIt() {
        playPair(100, 111);

        Alert alert = lane.onlyAlert();
        assertThat(alert.getTestCount()).isEqualTo(2);
        assertThat(List.of(lastGood(alert), firstBad(alert))).containsExactly(30L, 31L);
        assertThat(alert.getDetail()).isNull();
    }

    @Test
    void aStepThatIsSoonUndoneKeepsItsFirstBadBuild() {
        play(30, series -> 1);
        play(5, series -> series == 0 ? 1.3 : 1);
        play(10, series -> 1);

        assertThat(lane.alerts(AlertKind.SLOWDOWN))
                .map(TimingAlertsTest::firstBad)
                .containsExactly(31L);
    }

    @Test
    void shardsOfOneBuildShareAnAlertAndThoseOfTheNextDoNot() {
        for (int run = 1; run <= 40; run++) {
            for (int shard = 0; shard < 3; shard++) {
                double time = noisy(run >= (shard == 2 ? 31 : 30) ? 1500 : 1000);
                lane.judge(lane.run(run)
                        .shard("shard " + shard)
                        .launch("t" + shard, time)
                        .pass("t" + shard));
            }
        }

        assertThat(lane.alerts())
                .extracting(Alert::getTestCount, TimingAlertsTest::firstBad)
                .containsExactly(tuple(2, 30L), tuple(1, 31L));
    }

    @Test
    void aTitleGivesTheLeastAndTheMostOfItsSteps() {
        for (int run = 0; run < 30; run++) {
            lane.judge(lane.run(run)
                    .launch("a", run < 20 ? 1000 : 1150)
                    .launch("b", run < 20 ? 1000 : 1500)
                    .pass("a", "b"));
        }

        assertThat(lane.onlyAlert().getTitle()).isEqualTo("2 timing series are 15% to 50% slower");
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

    /** Two series go from 100 to 120 by run 31, with these values in run 30. */
    private void playPair(double one, double other) {
        for (int run = 1; run <= 45; run++) {
            double level = run < 30 ? 100 : 120;
            lane.judge(lane.run(run)
                    .launch("a", 100 * (run == 30 ? one : noisy(level)))
                    .launch("b", 100 * (run == 30 ? other : noisy(level)))
                    .pass("a", "b"));
        }
    }

    private static Long lastGood(Alert alert) {
        return requireNonNull(requireNonNull(alert.getLastGood()).getPosition());
    }

    private static Long firstBad(Alert alert) {
        return requireNonNull(alert.getFirstBad().getPosition());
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
