package io.clpulse.executor.wrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.clpulse.executor.rerun.RerunPlan;
import io.clpulse.executor.rerun.RerunPolicy;
import io.clpulse.ingest.expectations.Expectations;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GoogleTestIT {
    private static final String NO_DEVICE = "SAMPLE_WITHOUT_DEVICE=1";

    @TempDir
    Path folder;

    @Test
    void aCrashAHangAndAnExitLandOnTheirTestsAndTheRestResume() throws Exception {
        // PoCL compiles on first use, which must not count against the short timeout.
        run(new Exec().cancelledAt("] Trouble.Hangs\n"), "", "*.First:*.Crashes:*.Hangs");

        Exec.Run run = run(new Exec().timeout(Duration.ofSeconds(4)), "F", "Trouble.*");

        assertThat(run.verdicts())
                .containsExactly(
                        "Trouble.First#1 pass",
                        "Trouble.Flaky#1 fail",
                        "Trouble.Crashes#1 crash",
                        "Trouble.Hangs#1 timeout",
                        "Trouble.Quits#1 crash",
                        "Trouble.Last#1 pass");
        assertThat(run.verdict("Trouble.Crashes").getMessage())
                .isEqualTo("the program was ended by SIGSEGV during this test; in flight: kernel stray");
        assertThat(run.verdict("Trouble.Hangs").getMessage())
                .isEqualTo("the program was stopped at the timeout of 4 s during this test; in flight: kernel spin");
        assertThat(run.verdict("Trouble.Quits").getMessage())
                .isEqualTo("the program exited with status 0 during this test");
        assertThat(run.verdict("Trouble.Hangs").getRerun()).endsWith("gtest_sample --gtest_filter=Trouble.Hangs");
        assertThat(run.launches())
                .extracting(Launch::getTest, Launch::getKernel, Launch::getInFlight)
                .containsExactly(
                        tuple("Trouble.First", "fill", false),
                        tuple("Trouble.Flaky", "fill", false),
                        tuple("Trouble.Crashes", "stray", true),
                        tuple("Trouble.Hangs", "spin", true),
                        tuple("Trouble.Last", "fill", false));
        assertThat(run.ending()).isEqualTo(Ending.COMPLETED);
        assertThat(run.notices()).isEmpty();
        assertThat(run.sink().info().getSuite()).isEqualTo("gtest_sample");
        assertThat(run.sink().info().getSelection()).contains("Trouble.*").doesNotContain("Last");
        assertThat(run.sink().info().getPlannedTests()).isEqualTo(6);
    }

    @Test
    void onlyFailuresAreRetriedAndAPassingRetryPassesTheRun() throws Exception {
        Exec.Run run = run(new Exec().retry(3), "FF", "Trouble.F*");

        assertThat(run.verdicts())
                .containsExactly(
                        "Trouble.First#1 pass",
                        "Trouble.Flaky#1 fail",
                        "Trouble.Flaky#2 fail retry",
                        "Trouble.Flaky#3 pass retry");
        assertThat(run.launches()).extracting(Launch::getIteration).containsExactly(1, 1, 2, 3);
        assertThat(run.outcome()).isEqualTo(Outcome.PASSED);
    }

    @Test
    void aPassingRetryDoesNotMakeUpForTestsThatFailFastLeftOut() throws Exception {
        Exec.Run run = run(new Exec().retry(1), "F", "*.Flaky:*.Last", "GTEST_FAIL_FAST=1");

        assertThat(run.verdicts()).contains("Trouble.Last#1 not_run", "Trouble.Flaky#2 pass retry");
        assertThat(run.outcome()).isEqualTo(Outcome.INCOMPLETE);
    }

    @Test
    void aRepeatIsNoRetry() throws Exception {
        Exec.Run run = run(new Exec().repeat(2), "F", "Trouble.Flaky");

        assertThat(run.verdicts()).containsExactly("Trouble.Flaky#1 fail", "Trouble.Flaky#2 pass");
        assertThat(run.outcome()).isEqualTo(Outcome.FAILED);
    }

    @Test
    void eachRepeatIsRetriedBeforeTheNextAndACrashStaysVisible() throws Exception {
        Exec.Run run = run(new Exec().repeat(2).retry(1), "FFFP", "Late.Some*", NO_DEVICE);

        assertThat(run.verdicts())
                .containsExactly(
                        "Late.SometimesAborts#1 crash",
                        "Late.SometimesAborts#2 crash retry",
                        "Late.SometimesAborts#3 crash",
                        "Late.SometimesAborts#4 pass retry");
        assertThat(run.outcome()).isEqualTo(Outcome.FAILED);
        assertThat(run.sink().all(Verdict.class))
                .extracting(Verdict::getProgram)
                .containsOnlyNulls();
    }

    @Test
    void ofAProgramThatIsRetriedWholeOnlyTheFirstRepeatIsTheRetry() throws Exception {
        Path plan = Files.writeString(folder.resolve("script"), "PFFP");
        Exec.Run run = new Exec()
                .retry(1)
                .run(script("SAMPLE_SCRIPT=%s %s --gtest_filter=*.Flaky --gtest_repeat=2"
                        .formatted(plan, Samples.googleTest())));

        assertThat(run.verdicts())
                .containsExactly(
                        "Trouble.Flaky#1 pass",
                        "Trouble.Flaky#2 fail",
                        "Trouble.Flaky#3 fail retry",
                        "Trouble.Flaky#4 pass");
        assertThat(run.outcome()).isEqualTo(Outcome.FAILED);
    }

    @Test
    void rerunsExecuteJustTheirTestsEachInAProcessOfItsOwn() throws Exception {
        Exec.Run run = run(
                rerunning(Map.of("Trouble.Flaky", 5), Map.of("Trouble.First", 2)),
                "FF",
                "Trouble.F*:*.Last",
                "GTEST_REPEAT=1");

        assertThat(run.verdicts().subList(3, run.verdicts().size()))
                .containsExactly(
                        "Trouble.Flaky#2 fail retry",
                        "Trouble.Flaky#3 pass retry",
                        "Trouble.First#2 pass retry",
                        "Trouble.First#3 pass retry");
        assertThat(run.output().lines())
                .filteredOn(line -> line.contains("] Running 1 test "))
                .hasSize(4);
        assertThat(run.sink().info().getSelection()).isEqualTo("--gtest_filter=Trouble.F*:*.Last");
        assertThat(run.outcome()).isEqualTo(Outcome.PASSED);
    }

    @Test
    void aProgramThatCannotSelectIsRerunWholeAndOnlyTheFlakeIsRetried() throws Exception {
        Path plan = Files.writeString(folder.resolve("script"), "F");
        Exec.Run run = rerunning(Map.of("Trouble.Flaky", 5), Map.of())
                .run(script("SAMPLE_SCRIPT=%s %s --gtest_filter=Trouble.F*".formatted(plan, Samples.googleTest())));

        assertThat(run.verdicts())
                .containsExactly(
                        "Trouble.First#1 pass",
                        "Trouble.Flaky#1 fail",
                        "Trouble.First#2 pass",
                        "Trouble.Flaky#2 pass retry");
    }

    @Test
    void aFlakeThatTheBudgetLeavesOpenIsReported() throws Exception {
        RerunPolicy hurried =
                new RerunPolicy(() -> new RerunPlan(Map.of("Trouble.Flaky", 5), Map.of()), Duration.ofNanos(1));

        assertThat(run(new Exec().rerunning(hurried), "FFFFFF", "*.Flaky").notices())
                .singleElement()
                .asString()
                .contains("ran out before Trouble.Flaky passed");
    }

    @Test
    void aWordThatGoogleTestIgnoresIsAnArgumentAndVariablesSelect() throws Exception {
        RunInfo info = new Exec()
                .run(
                        "env",
                        NO_DEVICE,
                        "GTEST_FILTER=Late.Passes",
                        Samples.googleTest(),
                        "use_pitches",
                        "--gtest_brief=1",
                        "--gtest_shuffle")
                .sink()
                .info();

        assertThat(info.getArguments()).isEqualTo("use_pitches");
        assertThat(info.getSelection()).contains("--gtest_filter=Late.Passes");
    }

    @Test
    void oneRetryMakesUpForOnlyOneOfGoogleTestsOwnRepeats() throws Exception {
        assertThat(run(new Exec().retry(1), "FP", "*.Flaky", "GTEST_REPEAT=2").outcome())
                .isEqualTo(Outcome.PASSED);
        assertThat(run(new Exec().retry(1), "FF", "*.Flaky", "GTEST_REPEAT=2").outcome())
                .isEqualTo(Outcome.FAILED);
    }

    @Test
    void aRetryLeavesTheUsersReportAlone() throws Exception {
        Path report = folder.resolve("report.xml");

        run(new Exec().retry(1), "F", "Trouble.F*", "GTEST_OUTPUT=xml:" + report);

        assertThat(report).content().contains("<failure", "name=\"First\"");
    }

    @Test
    void launchesOfMicrosecondTestsGoToTheirOwnTestAndIteration() throws Exception {
        List<Launch> launches = run(new Exec(), "", "Many/*", "GTEST_REPEAT=2").launches();

        assertThat(launches).hasSize(6000);
        for (int index = 0; index < launches.size(); index++) {
            Launch launch = launches.get(index);
            assertThat(launch.getTest())
                    .isEqualTo("Many/Tiny.Launches/" + (Integer.parseInt(launch.getGlobalSize()) - 1));
            assertThat(launch.getIteration()).isEqualTo(1 + index / 3000);
        }
    }

    @Test
    void aHelperWithCapturedOutputLaunchesForTheTestThatStartedIt() throws Exception {
        Exec.Run run = run(new Exec(), "", "Late.StartsHelper:Trouble.Last", "SAMPLE_HELPER=" + Samples.layer());

        assertThat(run.launches()).extracting(Launch::getTest).containsExactly("Trouble.Last", "Late.StartsHelper");
    }

    @Test
    void relayedOutputLeavesLaunchesWithoutATestAndSaysSo() throws Exception {
        Exec.Run run = new Exec().run("sh", "-c", Samples.googleTest() + " --gtest_filter=Trouble.First | cat");

        assertThat(run.verdicts()).containsExactly("Trouble.First#1 pass");
        assertThat(run.launches()).singleElement().extracting(Launch::getTest).isNull();
        assertThat(run.notices()).singleElement().asString().contains("give exec the test program itself");
    }

    @Test
    void aCrashInALaterIterationResumesToTheNumberAskedFor() throws Exception {
        Exec.Run run = run(new Exec(), "PF", "Late.Some*:Late.Passes", NO_DEVICE, "GTEST_REPEAT=4");

        assertThat(run.verdicts())
                .filteredOn(verdict -> !verdict.endsWith("pass"))
                .containsExactly("Late.SometimesAborts#2 crash");
        assertThat(run.verdicts()).hasSize(8).doesNotHaveDuplicates().contains("Late.Passes#4 pass");
    }

    @Test
    void aShardResumesItsOwnTestsOnly() throws Exception {
        String filter = "Late.Some*:Many/Tiny.Launches/?";
        String[] shard = {"GTEST_TOTAL_SHARDS=3", "GTEST_SHARD_INDEX=0"};
        List<String> unbroken = run(new Exec(), "", filter, shard).verdicts();

        List<String> resumed = run(new Exec(), "F", filter, shard).verdicts();

        assertThat(resumed.get(0)).isEqualTo("Late.SometimesAborts#1 crash");
        assertThat(resumed.subList(1, resumed.size())).hasSize(3).isEqualTo(unbroken.subList(1, unbroken.size()));
    }

    @Test
    void aFixtureThatCrashesCostsOnlyItsOwnTests() throws Exception {
        Exec.Run run = run(new Exec(), "", "BadFixture.*:Late.Passes", NO_DEVICE);

        assertThat(run.verdicts())
                .containsExactly("BadFixture.One#1 not_run", "BadFixture.Two#1 not_run", "Late.Passes#1 pass");
        assertThat(run.notices()).containsExactly("the program was ended by SIGABRT outside any test");
        assertThat(run.outcome()).isEqualTo(Outcome.FAILED);
    }

    @Test
    void aBadExitStatusAfterPassingTestsFailsTheRun() throws Exception {
        Exec.Run run = run(new Exec(), "", "Late.ExitsBadlyAfterwards", NO_DEVICE);

        assertThat(run.notices()).containsExactly("the program exited with status 23, though no test failed");
        assertThat(run.outcome()).isEqualTo(Outcome.FAILED);
    }

    @Test
    void aProgramThatRunsNoTestDoesNotPass() throws Exception {
        assertThat(run(new Exec(), "", "Nothing.*", NO_DEVICE).outcome()).isEqualTo(Outcome.INCOMPLETE);
        assertThat(new Exec().run(Samples.googleTest(), "--help").outcome()).isEqualTo(Outcome.INCOMPLETE);
        assertThat(run(new Exec(), "", "Trouble.Quits", NO_DEVICE, "GTEST_BRIEF=1")
                        .outcome())
                .isEqualTo(Outcome.INCOMPLETE);
    }

    @Test
    void listedSkipsNeverRunAndAKnownCrashIsNotRetried() throws Exception {
        Expectations expectations = Expectations.read(
                List.of(Files.writeString(folder.resolve("fails.txt"), "Trouble.Quits,Crash\n")),
                List.of(),
                List.of(Files.writeString(folder.resolve("skips.txt"), "Hangs\n")));

        Exec.Run run = run(new Exec().expecting(expectations).retry(1), "", "*.Hangs:*.Quits:*.Passes", NO_DEVICE);

        assertThat(run.verdicts())
                .containsExactly("Trouble.Hangs#1 skip", "Trouble.Quits#1 expected_fail", "Late.Passes#1 pass");
        assertThat(run.output()).doesNotContain("Hangs");
        assertThat(run.sink().info().getSelection()).contains("*.Hangs:*.Quits:*.Passes");
        assertThat(run.outcome()).isEqualTo(Outcome.PASSED);
    }

    @Test
    void aScriptResumesOnlyIfItPassesItsArgumentsOn() throws Exception {
        String line = "env %s %s --gtest_filter=Trouble.Quits:Late.Passes".formatted(NO_DEVICE, Samples.googleTest());

        Exec.Run passing = new Exec().run(script(line + " \"$@\""));
        Exec.Run ignoring = new Exec().run(script(line));

        assertThat(passing.verdicts()).containsExactly("Trouble.Quits#1 crash", "Late.Passes#1 pass");
        assertThat(ignoring.verdicts()).containsExactly("Trouble.Quits#1 crash");
        assertThat(ignoring.ending()).isEqualTo(Ending.TRUNCATED);
        assertThat(ignoring.notices()).singleElement().asString().contains("remaining tests did not run");
    }

    @Test
    void launchesAfterACrashInAScriptGoToTheNextProgramsTests() throws Exception {
        String program = Samples.googleTest() + " --gtest_filter=";

        Exec.Run run = new Exec().run(script(program + "Trouble.Quits\n" + program + "Trouble.Last"));

        assertThat(run.verdicts()).containsExactly("Trouble.Quits#1 incomplete", "Trouble.Last#1 pass");
        assertThat(run.verdict("Trouble.Last").getProgram())
                .isNotEqualTo(run.verdict("Trouble.Quits").getProgram());
        assertThat(run.launches()).extracting(Launch::getTest).containsExactly("Trouble.Last");
        assertThat(run.outcome()).isNotEqualTo(Outcome.PASSED);
    }

    @Test
    void cancellingIsNoCrashAndResumesNothing() throws Exception {
        Exec.Run run = run(new Exec().cancelledAt("] Trouble.Hangs\n"), "", "*.Hangs:*.Last");

        assertThat(run.verdicts()).containsExactly("Trouble.Hangs#1 incomplete");
        assertThat(run.ending()).isEqualTo(Ending.INTERRUPTED);
    }

    private static Exec rerunning(Map<String, Integer> flakes, Map<String, Integer> timings) {
        return new Exec().rerunning(new RerunPolicy(() -> new RerunPlan(flakes, timings), Duration.ofHours(1)));
    }

    /** The script says, a letter each, which executions of the flaky tests fail. */
    private Exec.Run run(Exec exec, String script, String filter, String... variables)
            throws IOException, InterruptedException {
        List<String> command =
                new ArrayList<>(List.of("env", "SAMPLE_SCRIPT=" + Files.writeString(folder.resolve("script"), script)));
        command.addAll(List.of(variables));
        command.addAll(List.of(Samples.googleTest(), "--gtest_filter=" + filter));
        return exec.run(command.toArray(String[]::new));
    }

    private String script(String lines) throws IOException {
        Path file = Files.writeString(folder.resolve("run tests.sh"), "#!/bin/sh\n" + lines + "\n");
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"))
                .toString();
    }
}
