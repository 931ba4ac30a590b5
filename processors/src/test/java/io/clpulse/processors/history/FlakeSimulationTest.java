package io.clpulse.processors.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.avro.AffectedTest;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.Status;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** 2,000 tests over 200 runs. A tenth are flaky, and a tenth of all break for good at some run. */
@Tag("long")
class FlakeSimulationTest {
    private static final int TESTS = 2000;
    private static final int RUNS = 200;
    private static final int FLAKY_TESTS = 200;
    private static final double RAREST = 0.005;
    private static final double COMMONEST = 0.3;

    private final Random random = new Random(1);
    private final TestLane lane = new TestLane();
    private final double[] flakeRates = new double[TESTS];
    private final int[] breaks = new int[TESTS];

    /** By test, the runs that put it into a new_failure alert, and those in which it failed after a pass. */
    private final Map<Integer, List<Integer>> alerted = new HashMap<>();

    private final Map<Integer, List<Integer>> flipped = new HashMap<>();
    private final Set<String> listed = new HashSet<>();

    @ParameterizedTest
    @ValueSource(strings = {"uniform", "log-uniform"})
    void breaksAreReportedAtOnceWithATenthOfTheFalseAlertsOfAPlainComparison(String rates) {
        for (int test = 0; test < TESTS; test++) {
            double share = random.nextDouble();
            double rate = rates.equals("uniform")
                    ? RAREST + share * (COMMONEST - RAREST)
                    : RAREST * Math.pow(COMMONEST / RAREST, share);
            flakeRates[test] = test < FLAKY_TESTS ? rate : 0;
            breaks[test] = random.nextInt(10) == 0 ? random.nextInt(1, RUNS - 15) : RUNS;
        }
        play();

        List<Integer> stable = broken(FLAKY_TESTS, TESTS);
        List<Integer> flaky = broken(0, FLAKY_TESTS);
        long atOnce = stable.stream()
                .filter(test -> runsOf(alerted, test).contains(breaks[test]))
                .count();
        List<String> stillOpen = lane.openAlerts().stream()
                .filter(alert -> alert.getKind() == AlertKind.NEW_FAILURE)
                .flatMap(alert -> alert.getTests().stream())
                .filter(test -> !test.getRecovered())
                .map(AffectedTest::getTest)
                .toList();
        System.out.printf(
                "%s rates: %d of %d stable tests' breaks on their first run; %d false alerts against %d; %d flaky tests broke%n",
                rates, atOnce, stable.size(), beforeBreaks(alerted), beforeBreaks(flipped), flaky.size());
        assertThat(atOnce).isGreaterThanOrEqualTo((long) Math.ceil(0.99 * stable.size()));
        assertThat(10 * beforeBreaks(alerted)).isLessThan(beforeBreaks(flipped));
        assertThat(stillOpen).containsAll(flaky.stream().map(String::valueOf).toList());
    }

    private void play() {
        boolean[] failed = new boolean[TESTS];
        for (int run = 0; run < RUNS; run++) {
            TestRun results = lane.run(run);
            for (int test = 0; test < TESTS; test++) {
                boolean fails = run >= breaks[test] || random.nextDouble() < flakeRates[test];
                if (fails && !failed[test] && run > 0) {
                    runsOf(flipped, test).add(run);
                }
                failed[test] = fails;
                results.verdict(String.valueOf(test), fails ? Status.FAIL : Status.PASS);
            }
            lane.judge(results);
            noteAlerts(run);
        }
    }

    private void noteAlerts(int run) {
        for (Alert alert : lane.alerts(AlertKind.NEW_FAILURE)) {
            for (AffectedTest test : alert.getTests()) {
                if (listed.add(alert.getAlertId() + test.getTest())) {
                    runsOf(alerted, Integer.parseInt(test.getTest())).add(run);
                }
            }
        }
    }

    private List<Integer> broken(int from, int to) {
        return IntStream.range(from, to)
                .filter(test -> breaks[test] < RUNS)
                .boxed()
                .toList();
    }

    /** Counted by test, so that grouping tests into one alert earns nothing. */
    private long beforeBreaks(Map<Integer, List<Integer>> reports) {
        return IntStream.range(0, TESTS)
                .mapToLong(test -> runsOf(reports, test).stream()
                        .filter(run -> run < breaks[test])
                        .count())
                .sum();
    }

    private static List<Integer> runsOf(Map<Integer, List<Integer>> reports, int test) {
        return reports.computeIfAbsent(test, absent -> new ArrayList<>());
    }
}
