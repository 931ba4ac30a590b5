package io.clpulse.processors.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.Finding;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.RunJudged;
import io.clpulse.schemas.avro.Status;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

/** Series 0 has a noise of 15%, and the others of 1%. */
class TimingGateTest {
    private static final IntToDoubleFunction UNCHANGED = series -> 1;

    private final TestLane lane = new TestLane();
    private final Random random = new Random(1);
    private int seriesCount = 12;
    private int position;

    @Test
    void eachSeriesIsJudgedByItsOwnNoiseAndOnlyTheSuspectsAreRerun() {
        playMain(40, UNCHANGED);
        IntToDoubleFunction slower = series -> series == 0 ? 1.05 : series == 1 ? 1.12 : 1;
        TestRun change = change("c", slower);

        assertThat(reruns(change)).containsExactly(entry("test 1", 4));
        RunJudged judged = gate(change, slower);
        assertThat(reruns(change)).isEmpty();
        assertThat(judged.getFindings())
                .extracting(Finding::getKind, Finding::getTests, Finding::getRegression, Finding::getAlertId)
                .containsExactly(tuple(AlertKind.SLOWDOWN, List.of("test 1: fill global 64"), true, null));
    }

    @Test
    void aSpikeThatTheRerunsDoNotShowIsANoteHoweverHigh() {
        playMain(40, UNCHANGED);

        RunJudged judged = gate(change("c", only(1, 5)), UNCHANGED);

        assertThat(judged.getRegressions()).isZero();
        assertThat(judged.getFindings())
                .map(Finding::getTitle)
                .singleElement()
                .asString()
                .contains("do not confirm");
    }

    @Test
    void anUploadIsConfirmedByEarlierRunsOfItsRevisionOnly() {
        playMain(40, UNCHANGED);

        RunJudged first = lane.judge(change("c1", only(1, 1.2)));
        assertThat(first.getRegressions()).isZero();
        assertThat(first.getFindings())
                .map(Finding::getTitle)
                .singleElement()
                .asString()
                .contains("unconfirmed");
        assertThat(lane.judge(change("c2", only(1, 1.2))).getRegressions()).isZero();
        assertThat(lane.judge(change("c2", only(1, 1.2))).getRegressions()).isOne();
    }

    @Test
    void oneUploadProvesALeap() {
        playMain(15, UNCHANGED);

        assertThat(lane.judge(change("c1", only(1, 3))).getRegressions()).isOne();
        assertThat(lane.judge(change("c2", series -> 3)).getRegressions()).isPositive();
    }

    @Test
    void loadOnEverySeriesIsNoRegressionButALaneThatStaysFarSlowerIs() {
        playMain(40, UNCHANGED);

        assertThat(gate(change("c1", series -> 1.1), series -> 1.1).getRegressions())
                .isZero();
        assertThat(gate(change("c2", series -> 3), UNCHANGED).getRegressions()).isZero();
        assertThat(gate(change("c3", series -> 1.5), series -> 1.5).getFindings())
                .filteredOn(Finding::getRegression)
                .map(Finding::getKind)
                .containsExactly(AlertKind.DEVICE_SLOWDOWN);
    }

    @Test
    void noShareOfTheLaneHidesItsOwnSlowDown() {
        playMain(40, UNCHANGED);

        for (int slowed = 1; slowed < seriesCount; slowed++) {
            int last = slowed;
            IntToDoubleFunction slower = series -> series >= 1 && series <= last ? 1.5 : 1;
            assertThat(gate(change("c" + slowed, slower), slower).getRegressions())
                    .as("%d series", slowed)
                    .isPositive();
        }
    }

    @Test
    void aChangeIsNotBlamedForAStepOfTheMainBranchHoweverYoung() {
        playMain(40, UNCHANGED);

        for (int age = 1; age <= 8; age++) {
            playMain(1, only(1, 1.3));
            assertThat(gate(change("same" + age, only(1, 1.3)), only(1, 1.3)).getRegressions())
                    .as("age %d", age)
                    .isZero();
            assertThat(gate(change("worse" + age, only(1, 1.6)), only(1, 1.6)).getRegressions())
                    .as("age %d", age)
                    .isOne();
        }
    }

    @Test
    void aChangeIsComparedWithItsBaseThoughTheMainBranchHasSlowedSince() {
        playMain(30, UNCHANGED);
        playMain(20, only(1, 1.3));

        TestRun onOldBase = change("c", only(1, 1.3)).with(info -> info.setBase("r30"));

        assertThat(gate(onOldBase, only(1, 1.3)).getRegressions()).isOne();
    }

    @Test
    void rerunsAreBoundedTakeTheWorstAndLeaveOutWhatFailed() {
        seriesCount = 200;
        playMain(20, UNCHANGED);

        TestRun change =
                change("c", series -> series >= 140 ? series / 100.0 : 1).fail("test 199");

        assertThat(reruns(change)).hasSize(20).doesNotContainKeys("test 199", "test 140");
        assertThat(reruns(change("d", series -> 1.5))).hasSizeBetween(6, 26);
        assertThat(reruns(run(only(1, 1.5)).at(21))).isEmpty();
    }

    @Test
    void aRateAndADurationAreConfirmedLikeALaunch() {
        for (int run = 1; run <= 20; run++) {
            lane.judge(rateAndDuration(lane.run().at(run), 1, noisy(1, 0.01)));
        }
        TestRun change = rateAndDuration(lane.run().branch(), 1, 1.5);
        assertThat(reruns(change)).containsOnlyKeys("rate", "duration");
        for (int iteration = 2; iteration <= 5; iteration++) {
            rateAndDuration(change, iteration, 1.5);
        }

        assertThat(lane.judge(change).getFindings())
                .filteredOn(Finding::getRegression)
                .flatMap(Finding::getTests)
                .containsExactlyInAnyOrder("rate: copy [GB/s]", "duration: test duration");
    }

    private static TestRun rateAndDuration(TestRun run, int iteration, double slowness) {
        return run.add(Payloads.measurement("rate", null, iteration, "copy", 10 / slowness, "GB/s"))
                .verdict("rate", Status.PASS, verdict -> verdict.setRetry(iteration > 1))
                .verdict("duration", Status.PASS, verdict -> {
                    verdict.setRetry(iteration > 1);
                    verdict.setDurationNs(Math.round(2e8 * slowness));
                });
    }

    private static IntToDoubleFunction only(int slowed, double slowness) {
        return series -> series == slowed ? slowness : 1;
    }

    private RunJudged gate(TestRun change, IntToDoubleFunction inReruns) {
        reruns(change).forEach((test, executions) -> {
            int series = Integer.parseInt(test.substring("test ".length()));
            for (int rerun = 1; rerun <= executions; rerun++) {
                Launch launch = Payloads.launch(test, null, 1 + rerun, Payloads.KERNEL_COMMAND);
                launch.setKernel("fill");
                launch.setGlobalSize("64");
                launch.setReportedNs(Math.round(time(series, inReruns)));
                change.add(launch).retry(test, Status.PASS);
            }
        });
        return lane.judge(change);
    }

    private Map<String, Integer> reruns(TestRun run) {
        return lane.reruns(run).timings();
    }

    private void playMain(int count, IntToDoubleFunction slowness) {
        for (int run = 0; run < count; run++) {
            lane.judge(run(slowness).at(++position));
        }
    }

    private TestRun change(String revision, IntToDoubleFunction slowness) {
        return run(slowness).branch().with(info -> info.setRevision(revision));
    }

    private TestRun run(IntToDoubleFunction slowness) {
        TestRun run = lane.run();
        for (int series = 0; series < seriesCount; series++) {
            run.launch("test " + series, time(series, slowness)).pass("test " + series);
        }
        return run;
    }

    private double time(int series, IntToDoubleFunction slowness) {
        return noisy(1e4 * (1 + series) * slowness.applyAsDouble(series), series == 0 ? 0.15 : 0.01);
    }

    private double noisy(double value, double noise) {
        return value * Math.exp(noise * random.nextGaussian());
    }
}
