package io.clpulse.processors.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunInfos;
import io.clpulse.schemas.avro.AffectedTest;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.AlertState;
import io.clpulse.schemas.avro.ApiError;
import io.clpulse.schemas.avro.FallbackVerdict;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.ProgramBuild;
import io.clpulse.schemas.avro.ProgramForm;
import io.clpulse.schemas.avro.RunJudged;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In a test's script a letter is a kernel, ! a failed build, ? a failed call, x a rejected launch of a, and - nothing. */
class FallbackAlertsTest {
    private static final String FAILED_BUILD =
            "clBuildProgram failed with CL_BUILD_PROGRAM_FAILURE on source 0123456789ab";
    private static final Map<String, String> TRACED = Map.of("trace", "on", "trace_dropped", "0");
    private static final Map<String, String> NOT_LOADED = Map.of("trace", RunInfos.TRACE_NOT_LOADED + ". If it uses");

    private final TestLane lane = new TestLane();
    private long position;

    @ParameterizedTest(name = "{2}")
    @CsvSource(delimiter = '|', textBlock = """
            a a a !                 | 1 | its only kernel does not build
            a a a -                 | 1 | it launches nothing, for no visible reason
            a a a x                 | 1 | its launch is rejected
            ab ab ab b!             | 1 | one kernel of several does not build
            ab ab ab b?             | 1 | one kernel of several goes with a failed call
            a a a c!                | 1 | another kernel stands in for one that does not build
            ab ac ab -              | 1 | it loses the kernel that never varied
            a b c !                 | 1 | none of its varying kernels builds
            a a a b b b !           | 1 | a renamed kernel stops building
            a a a ! a !             | 1 | it falls back again after a fix
            a a a - a -             | 1 | it does so for no visible reason
            a a !                   | 0 | two builds are too few
            a a a b                 | 0 | a kernel is renamed
            a a a b?                | 0 | a kernel is renamed beside a failed call
            ab ab ab c              | 0 | two kernels are fused
            ab ab ab a              | 0 | one is fused into the other
            ab! ab! ab! a!          | 0 | it has always had that failed build
            a a a a!                | 0 | a failed build costs no kernel
            a b a -                 | 0 | its kernels vary
            ab ac ab bc?            | 0 | its kernels vary, beside a failed call
            a - a a a -             | 0 | it launches only sometimes
            a a a - a - a -         | 0 | it turns out to launch only sometimes
            - - - -                 | 0 | it never launched
            """)
    void theLastBuildFallsBackOrNot(String builds, int fallbacks, String story) {
        assertThat(play(builds).getTests()).as(story).isEqualTo(fallbacks);
    }

    @Test
    void theAlertNamesTheKernelAndTheBuildAndLastsUntilTheKernelIsBack() {
        play("ab ab ab");
        RunJudged judged = lane.judge(next("t:b!"));

        Alert alert = lane.onlyAlert();
        assertThat(alert.getKind()).isEqualTo(AlertKind.FALLBACK);
        assertThat(alert.getTitle()).isEqualTo("t passes without kernel a: " + FAILED_BUILD);
        assertThat(alert.getLastGood().getPosition()).isEqualTo(3);
        assertThat(alert.getFirstBad().getPosition()).isEqualTo(4);
        assertThat(judged.getRegressions()).isZero();
        assertThat(judged.getFindings().get(0).getAlertId()).isEqualTo(alert.getAlertId());

        // Longer than a window, and with a library that has given up building it.
        for (int build = 0; build < 250; build++) {
            FallbackVerdict later = play(build < 20 ? "b!" : "b");
            assertThat(List.of(later.getTests(), later.getKnown())).containsExactly(0, 1);
        }
        assertThat(lane.onlyAlert().getState()).isEqualTo(AlertState.OPEN);

        assertThat(play("ab").getKnown()).isZero();
        assertThat(lane.onlyAlert().getState()).isEqualTo(AlertState.RESOLVED);
    }

    @Test
    void aFixMayRenameTheKernelButAnotherKernelIsNoFix() {
        play("a a a ! c!");
        assertThat(lane.onlyAlert().getState()).isEqualTo(AlertState.OPEN);

        play("b");
        assertThat(lane.onlyAlert().getState()).isEqualTo(AlertState.RESOLVED);
    }

    @Test
    void aFurtherLossIsNewThoughTheTestFallsBackAlready() {
        assertThat(play("ab ab ab b! b! !").getTests()).isEqualTo(1);
        assertThat(lane.openAlerts()).hasSize(2);
    }

    @Test
    void oneFailedBuildExplainsEveryTestThatLosesItsKernel() {
        for (int build = 0; build < 3; build++) {
            lane.judge(next("first:a", "second:ab", "third:c", "fused:de"));
        }
        lane.judge(next("first:!", "second:b", "third:?", "fused:d"));

        assertThat(lane.alerts())
                .extracting(Alert::getDetail, TestLane::testsOf)
                .containsExactlyInAnyOrder(
                        tuple(FAILED_BUILD, List.of("first", "second")),
                        tuple("clCreateKernel failed with CL_OUT_OF_RESOURCES", List.of("third")));
    }

    @Test
    void runningTheBuildAgainDoesNotTurnItGreenNorCountAsHistory() {
        play("a a a !");
        assertThat(verdict(script(lane.run(4), "t:!")).getTests()).isEqualTo(1);
        assertThat(lane.alerts()).hasSize(1);

        TestLane young = new TestLane();
        for (int run = 0; run < 5; run++) {
            young.judge(script(young.run(1), "t:a"));
        }
        FallbackVerdict early = young.judge(script(young.run(2), "t:!")).getFallback();
        assertThat(early.getTests()).isZero();
        assertThat(early.getUnchecked()).contains("3 earlier traced builds");
    }

    @Test
    void aChangeIsJudgedAgainstItsBaseAndRaisesNoAlert() {
        play("a a a");
        assertThat(verdict(script(lane.run().base("r3"), "t:!")).getLines())
                .containsExactly("t passes without kernel a: " + FAILED_BUILD);
        assertThat(verdict(script(lane.run().base("r3"), "t:a")))
                .isEqualTo(new FallbackVerdict(0, 0, List.of(), null, false));
        assertThat(lane.alerts()).isEmpty();

        play("!");
        assertThat(verdict(script(lane.run().base("r3"), "t:!")).getTests()).isEqualTo(1);
        assertThat(verdict(script(lane.run().base("r4"), "t:!")).getTests()).isZero();
        assertThat(verdict(script(lane.run().base("nowhere"), "t:!")).getInDoubt())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "trace, turned off by --no-trace, --no-trace",
        "trace_dropped, 7, dropped",
        "trace_unplaced, 7, belong to no test"
    })
    void aRunThatIsNotTracedWholeSaysSoAndIsNoHistory(String property, String value, String why) {
        play("a a a");
        FallbackVerdict verdict = verdict(next("t:-")
                .with(info -> info.setProperties(
                        property.equals("trace") ? Map.of(property, value) : Map.of("trace", "on", property, value))));

        assertThat(verdict.getTests()).isZero();
        assertThat(verdict.getUnchecked()).contains(why);
        assertThat(lane.alerts()).isEmpty();
        assertThat(play("-").getTests()).isEqualTo(1);
        assertThat(lane.onlyAlert().getLastGood().getPosition()).isEqualTo(3);
    }

    @Test
    void launchesUnderNoTestAreNoFallback() {
        play("a a a");
        FallbackVerdict verdict = verdict(next("t:-").add(launch(null, "a")));

        assertThat(verdict.getTests()).isZero();
        assertThat(verdict.getUnchecked()).isNotNull();
    }

    @Test
    void aFailingTestIsNoFallbackAndDoesNotChangeWhatIsUsual() {
        play("a a a");
        assertThat(verdict(next().add(failedBuild("t")).fail("t")).getTests()).isZero();
        assertThat(play("!").getTests()).isEqualTo(1);
    }

    @Test
    void aProgramThatNeverLoadsOpenClFallsBackInEveryBuild() {
        play("a a a");
        for (int build = 0; build < 2; build++) {
            assertThat(verdict(next("t:-").with(info -> info.setProperties(NOT_LOADED)))
                            .getTests())
                    .isEqualTo(1);
        }
        assertThat(lane.onlyAlert().getDetail()).startsWith("OpenCL did not come up");

        play("a");
        assertThat(lane.openAlerts()).isEmpty();
    }

    @Test
    void aRunThatLosesItsDeviceIsHeldAgainstTheSuitesOtherLanes() {
        lane.otherDevices.add(
                FinishedRun.of(next("t:a").with(info -> info.setDevice("gpu")).parts())
                        .facts());

        assertThat(verdict(next("t:-").with(info -> info.setProperties(NOT_LOADED)))
                        .getTests())
                .isEqualTo(1);
        assertThat(verdict(next("t:?")).getLines()).singleElement().asString().contains("clCreateKernel");
        assertThat(lane.onlyAlert().getTests())
                .extracting(AffectedTest::getTest)
                .containsOnlyNulls();
        assertThat(verdict(next("t:-").shard("some")).getInDoubt()).isTrue();
        assertThat(verdict(next("t:-").with(info -> info.setProperties(null))).getInDoubt())
                .isFalse();

        lane.otherDevices.set(
                0,
                FinishedRun.of(next("t:a").with(info -> info.setDevice("gpu")).parts())
                        .facts());
        play("-");
        assertThat(lane.alerts())
                .extracting(Alert::getState)
                .containsExactlyInAnyOrder(AlertState.RESOLVED, AlertState.OPEN);
    }

    private FallbackVerdict play(String builds) {
        FallbackVerdict last = null;
        for (String build : builds.split(" ", -1)) {
            last = verdict(next("t:" + build));
        }
        return last;
    }

    private FallbackVerdict verdict(TestRun run) {
        return lane.judge(run).getFallback();
    }

    private TestRun next(String... tests) {
        return script(lane.run(++position), tests);
    }

    private static TestRun script(TestRun run, String... tests) {
        for (String script : tests) {
            String test = script.substring(0, script.indexOf(':'));
            for (char step : script.substring(test.length() + 1).toCharArray()) {
                switch (step) {
                    case '-' -> {}
                    case '!' -> run.add(failedBuild(test));
                    case '?' -> run.add(new ApiError(test, null, 1, "clCreateKernel", -5, "CL_OUT_OF_RESOURCES", 1L));
                    case 'x' ->
                        run.add(Launch.newBuilder(launch(test, "a"))
                                .setError(-54)
                                .build());
                    default -> run.add(launch(test, String.valueOf(step)));
                }
            }
            run.pass(test);
        }
        return run.with(info -> info.setProperties(TRACED));
    }

    private static Launch launch(String test, String kernel) {
        Launch launch = Payloads.launch(test, null, 1, Payloads.KERNEL_COMMAND);
        launch.setKernel(kernel);
        return launch;
    }

    private static ProgramBuild failedBuild(String test) {
        return ProgramBuild.newBuilder()
                .setTest(test)
                .setBuildId("id")
                .setForm(ProgramForm.SOURCE)
                .setApiCall("clBuildProgram")
                .setError(-11)
                .setSourceHash("0123456789abcdef")
                .build();
    }
}
