package io.clpulse.executor.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.clpulse.executor.piglit.ProgramFiles;
import io.clpulse.executor.rerun.RerunPlan;
import io.clpulse.executor.rerun.RerunPolicy;
import io.clpulse.executor.run.DeviceChoice;
import io.clpulse.executor.run.Shard;
import io.clpulse.executor.source.CommandEntry;
import io.clpulse.executor.source.CommandEntry.Reading;
import io.clpulse.executor.source.ExitRule;
import io.clpulse.executor.source.Ordering;
import io.clpulse.executor.source.PlanEntry;
import io.clpulse.executor.source.ProgramEntry;
import io.clpulse.executor.source.Variables;
import io.clpulse.executor.wrap.Exec;
import io.clpulse.executor.wrap.Samples;
import io.clpulse.ingest.expectations.Expectations;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class PlanRunnerIT {
    private final Planned plan = new Planned();

    @TempDir
    Path folder;

    @BeforeEach
    void letFlakesPass() throws IOException {
        Files.createFile(folder.resolve("script"));
    }

    @AfterEach
    void stopWorkers() {
        plan.workers.close();
    }

    @Test
    void aVerdictCarriesItsEntrysArguments() {
        Exec.Run run = plan.run(
                command("Pitched", "false", "use_pitches", "--seed=7").entry(),
                command("Bare", "false").entry());

        assertThat(run.sink().all(Verdict.class))
                .extracting(verdict -> verdict.getTest() + " " + verdict.getArguments())
                .containsExactlyInAnyOrder("Pitched use_pitches", "Bare null");
    }

    @Test
    void twoJobsFeedOneRunWithEachLaunchUnderItsTest() {
        plan.jobs = 2;
        plan.traced = true;
        Exec.Run run = plan.run(
                command("Copy", Samples.cts(), "cpu").entry(),
                command("Many", Samples.googleTest(), "--gtest_filter=Many/*/??")
                        .entry(),
                command("Plain", Samples.layer()).entry());

        assertThat(run.verdicts())
                .hasSize(5 + 90 + 1)
                .doesNotHaveDuplicates()
                .filteredOn(verdict -> !verdict.endsWith("#1 pass"))
                .containsExactlyInAnyOrder("Copy@copy_crashes#1 crash", "Copy@copy_fails#1 fail");
        assertThat(run.launches())
                .filteredOn(launch -> launch.getTest().startsWith("Many@"))
                .hasSize(270)
                .allMatch(launch -> launch.getTest().endsWith("/" + (Integer.parseInt(launch.getGlobalSize()) - 1)));
        assertThat(run.launches()).extracting(Launch::getTest).contains("Plain", "Copy@other");
        assertThat(run.output().lines().filter("==> Many"::equals)).hasSizeGreaterThan(1);
        assertThat(run.sink().info().getProperties()).containsEntry("trace", "on");
        assertThat(run.sink().info().getSelection()).isNull();
        assertThat(run.ending()).isEqualTo(Ending.COMPLETED);
    }

    @Test
    void splittingChangesNoName() {
        CommandEntry entry = command("G", Samples.googleTest(), "--gtest_filter=Late.Passes:*.First:*.DISABLED*:*.Last")
                .entry();
        List<String> whole = names(plan.run(entry));
        plan.jobs = 2;

        assertThat(names(plan.run(entry))).containsExactlyInAnyOrderElementsOf(whole);
    }

    @Test
    void aProgramKnownToBeShortIsNotSplit() {
        plan.jobs = 2;
        plan.durations = Map.of("G@Late.Passes", Duration.ofMillis(1));

        assertThat(plan.run(google("G", "Late.Passes:Late.Some*").entry()).output())
                .containsOnlyOnce("] Running ");
    }

    @Test
    void aProgramThatTakesNoneOfTheNamesItListsRunsWhole() throws IOException {
        Path script = script("""
                # Compute Device Name = x
                case "$*" in -list) printf '\\tone\\n\\ttwo\\n\\tthree\\n' ;; '') ;; *) exit 2 ;; esac # $@""");
        plan.jobs = 2;

        assertThat(plan.run(command("Odd", script.toString()).entry()).verdicts())
                .containsExactly("Odd#1 pass");
    }

    @Test
    void whatCannotStartFailsItsEntryAndTheRestGoOn() throws IOException {
        Path broken = Files.writeString(folder.resolve("broken"), "#!/no/such/shell\n");
        assertThat(broken.toFile().setExecutable(true)).isTrue();

        Exec.Run run = plan.run(
                command("Missing", "./nothing").entry(),
                command("Broken", "./broken").entry(),
                command("Input", "cat").entry());

        assertThat(run.verdicts()).containsExactly("Missing#1 fail", "Broken#1 fail", "Input#1 pass");
        assertThat(run.verdict("Missing").getMessage()).contains("no such file");
    }

    @Test
    void aFailureOutsideTestsIsTheEntrysOwnAndCanBeRetriedOrListed() throws IOException {
        CommandEntry late = google("G", "Late.ExitsBadlyAfterwards").entry();
        Exec.Run failed = plan.run(late);
        assertThat(failed.verdicts()).containsExactly("G@Late.ExitsBadlyAfterwards#1 pass", "G#1 fail");
        assertThat(failed.verdict("G").getMessage()).contains("status 23");
        assertThat(failed.verdict("G").getProgram())
                .isNotEqualTo(failed.verdict("G@Late.ExitsBadlyAfterwards").getProgram());

        plan.retries = 2;
        Path once = script("%s \"$@\"; test -e ran || { touch ran; kill -ABRT $$; }".formatted(Samples.googleTest()));
        Exec.Run retried = plan.run(command("G", once.toString(), "--gtest_filter=Late.Passes")
                .withoutDevice()
                .entry());
        assertThat(retried.verdicts())
                .containsExactly("G@Late.Passes#1 pass", "G#1 crash", "G@Late.Passes#2 pass", "G#2 pass retry");
        assertThat(retried.outcome()).isEqualTo(Outcome.PASSED);

        plan.expectations = Expectations.read(List.of(write("G,Fail")), List.of(), List.of());
        assertThat(plan.run(late).outcome()).isEqualTo(Outcome.PASSED);
    }

    @Test
    void retriesAndRerunsRunJustTheirTests() throws IOException {
        Files.writeString(folder.resolve("script"), "FFP");
        plan.retries = 1;
        plan.reruns = new RerunPolicy(
                () -> new RerunPlan(Map.of("G@Late.SometimesAborts", 5), Map.of()), Duration.ofHours(1));

        Exec.Run run = plan.run(google("G", "Late.Some*:Late.Passes").entry());

        assertThat(run.verdicts())
                .containsExactly(
                        "G@Late.SometimesAborts#1 crash",
                        "G@Late.Passes#1 pass",
                        "G@Late.SometimesAborts#2 crash retry",
                        "G@Late.SometimesAborts#3 pass retry");
        assertThat(run.outcome()).isEqualTo(Outcome.PASSED);
    }

    @Test
    void aProgramThatRunsNoTestDoesNotPass() {
        Exec.Run run = plan.run(
                google("G", "Nothing.*").entry(), command("Fine", "true").entry());

        assertThat(run.verdicts()).containsExactly("G#1 not_run", "Fine#1 pass");
        assertThat(run.outcome()).isEqualTo(Outcome.INCOMPLETE);
    }

    @Test
    void theSourcesRuleDecidesTheEntryAndAFailureThatItWantsIsExpected() {
        ExitRule inverted = rule(status -> status == 0 ? Status.FAIL : Status.PASS);

        Exec.Run run = plan.run(
                command("Wanted", Samples.cts(), "copy_fails", "other", "cpu")
                        .rule(inverted)
                        .entry(),
                google("Unwanted", "Late.Passes").rule(inverted).entry(),
                google("Skipped", "Late.Exits*")
                        .rule(rule(status -> Status.SKIP))
                        .entry(),
                command("Plain", "false").rule(inverted).entry(),
                command("Killed", "sh", "-c", "kill -SEGV $$").rule(inverted).entry());

        assertThat(run.verdicts())
                .containsExactly(
                        "Wanted@copy_fails#1 expected_fail",
                        "Wanted@other#1 pass",
                        "Unwanted@Late.Passes#1 pass",
                        "Unwanted#1 fail",
                        "Skipped@Late.ExitsBadlyAfterwards#1 pass",
                        "Plain#1 pass",
                        "Killed#1 crash");
    }

    @Test
    void anEntryThatIsNotReadIsOneTestWithAllItsLaunches() {
        plan.traced = true;
        Builder entry = command("Copy", Samples.cts(), "copy_first", "copy_fails", "cpu");
        entry.reading = Reading.NONE;

        Exec.Run run = plan.run(entry.entry());

        assertThat(run.verdicts()).containsExactly("Copy#1 fail");
        assertThat(run.launches()).extracting(Launch::getTest).containsExactly("Copy", "Copy");
    }

    @Test
    void piglitsSubtestsGoUnderTheEntryWhichIsNoBetterThanThey() {
        Builder entry = command("api@x", "printf", """
                PIGLIT: {"subtest": {"A" : "pass"}}
                PIGLIT: {"subtest": {"b" : "fail"}}
                PIGLIT: {"result": "pass" }
                """);
        entry.reading = Reading.PIGLIT;

        assertThat(plan.run(entry.entry()).sink().all(Verdict.class))
                .extracting(Verdict::getTest, Verdict::getSubtest, Verdict::getStatus)
                .containsExactly(
                        tuple("api@x", "a", Status.PASS),
                        tuple("api@x", "b", Status.FAIL),
                        tuple("api@x", null, Status.FAIL));
    }

    @Test
    void anEntrysOwnTimeoutIsForItsWholeProcess() {
        Builder entry = command(
                "Slow",
                "sh",
                "-c",
                "while :; do echo '[ RUN      ] A.b'; echo '[       OK ] A.b (1 ms)'; sleep .1; done");
        entry.timeout = Duration.ofMillis(500);

        assertThat(plan.run(entry.entry()).verdicts()).anyMatch(verdict -> verdict.endsWith("timeout"));
    }

    @Test
    void aFailedSetUpBlocksItsUsersEvenIfListedAndTheCleanUpRuns() throws IOException {
        plan.expectations = Expectations.read(List.of(write("Up,Fail")), List.of(), List.of());

        Exec.Run run = plan.run(withFixture("false"));

        assertThat(run.verdicts())
                .containsExactly("Other#1 pass", "Up#1 expected_fail", "User#1 not_run", "Down#1 pass");
        assertThat(run.outcome()).isEqualTo(Outcome.INCOMPLETE);
    }

    @Test
    void aFilterOrAResumptionBringsTheFixturesItNeeds() {
        plan.filter = "User";
        assertThat(plan.run(withFixture("true")).verdicts()).containsExactly("Up#1 pass", "User#1 pass", "Down#1 pass");

        plan.filter = null;
        plan.doneEntries = Set.of("Other", "Up");
        assertThat(plan.run(withFixture("true")).verdicts()).containsExactly("Up#1 pass", "User#1 pass", "Down#1 pass");
    }

    @Test
    void filtersSkipsAndDoneTestsGoByWholeNames() throws IOException {
        PlanEntry[] entries = {
            command("A", Samples.cts(), "cpu").entry(),
            command("B", Samples.cts(), "cpu").entry(),
            command("C", "true").entry()
        };
        plan.filter = "^A$|B@other";
        plan.doneTests = Set.of("A@copy_fails", "A@copy_first");
        plan.expectations = Expectations.read(List.of(), List.of(), List.of(write("A@.*crashes")));

        assertThat(plan.run(entries).verdicts())
                .containsExactly("A@copy_crashes#1 skip", "A@copy_last#1 pass", "A@other#1 pass", "B@other#1 pass");

        plan.filter = "^(?!A@|.*copy)";
        assertThat(plan.list(entries)).containsExactly("B@other", "C");
    }

    @Test
    void shardsAreDisjointAndCompleteAndRunWhatTheyList() {
        PlanEntry[] entries = {
            command("A", Samples.cts(), "copy_first", "copy_last", "other", "cpu")
                    .entry(),
            command("B", "true").entry(),
            google("G", "Late.Passes:Late.Some*").entry(),
            command("Missing", "./nothing").entry()
        };
        List<String> all = plan.list(entries);
        List<String> dealt = new ArrayList<>();
        for (int number = 1; number <= 3; number++) {
            plan.shard = new Shard(number, 3);
            Exec.Run run = plan.run(entries);
            assertThat(names(run)).isEqualTo(plan.list(entries)).hasSizeBetween(2, 3);
            assertThat(run.outcome()).as("any shard may lack tests of Missing").isNotEqualTo(Outcome.PASSED);
            dealt.addAll(names(run));
        }
        assertThat(dealt).hasSize(7).containsExactlyInAnyOrderElementsOf(all);
    }

    @Test
    void theLogHoldsEachEntrysOutputInOnePiece() {
        plan.jobs = 2;
        String meet = "echo $0 1; touch $0; until test -e $1; do sleep .01; done; sleep .05; printf \"$0 2\"";

        Exec.Run run = plan.run(
                command("A", "sh", "-c", meet, "a", "b").entry(),
                command("B", "sh", "-c", meet, "b", "a").entry());

        assertThat(run.output()).contains("==> A\na 1\na 2", "==> B\nb 1\nb 2", "2\n==> ");
    }

    @Test
    void cancellingFinishesOnlyTheEntriesThatReachedTheirEnd() {
        plan.cancelAt = "B";

        Exec.Run run = plan.run(
                command("A", "true").entry(),
                command("B", "true").entry(),
                command("C", "true").entry());

        assertThat(plan.finished).containsExactly("A");
        assertThat(run.ending()).isEqualTo(Ending.INTERRUPTED);
    }

    @Test
    void workersAndProgramsShareARunThatHasOnlyItsDeviceTypesRows() throws IOException {
        Path file = Files.writeString(folder.resolve("builds.cl"), "/*!\n[config]\n!*/\nkernel void k() {}\n");
        plan.device = DeviceChoice.of(List.of("Portable Computing Language"), plan.workers.devices())
                .get(0);
        Builder cpu = command("Cpu", "true");
        cpu.deviceType = "cpu";
        Builder gpu = command("Gpu", "true");
        gpu.deviceType = "gpu";

        Exec.Run run = plan.run(
                cpu.entry(),
                gpu.entry(),
                new ProgramEntry(ProgramFiles.find(List.of(file)).get(file), file));

        assertThat(run.verdicts()).containsExactly("Cpu#1 pass", "builds#1 pass");
    }

    private PlanEntry[] withFixture(String setUp) {
        Set<String> none = Set.of();
        Set<String> fixture = Set.of("f");
        return new PlanEntry[] {
            command("Down", "true").fixtures(none, fixture, none).entry(),
            command("User", "true").fixtures(none, none, fixture).entry(),
            command("Other", "true").entry(),
            command("Up", setUp).fixtures(fixture, none, none).entry()
        };
    }

    private static List<String> names(Exec.Run run) {
        return run.sink().all(Verdict.class).stream().map(Verdict::getTest).toList();
    }

    private static ExitRule rule(IntFunction<Status> byExit) {
        return () -> new ExitRule.Referee() {
            @Override
            public void read(byte[] bytes, int offset, int length) {}

            @Override
            public ExitRule.Ruling returned(int exitStatus) {
                return new ExitRule.Ruling(byExit.apply(exitStatus), "by the rule");
            }
        };
    }

    private Path write(String line) throws IOException {
        return Files.writeString(folder.resolve("list.txt"), line + "\n");
    }

    private Path script(String lines) throws IOException {
        Path file = Files.writeString(folder.resolve("run.sh"), "#!/bin/sh\n" + lines + "\n");
        assertThat(file.toFile().setExecutable(true)).isTrue();
        return file;
    }

    private Builder google(String name, String filter) {
        return command(name, Samples.googleTest(), "--gtest_filter=" + filter).withoutDevice();
    }

    private Builder command(String name, String... words) {
        return new Builder(name, List.of(words));
    }

    private final class Builder {
        final String name;
        final List<String> command;
        Variables variables = Variables.NONE;
        Ordering ordering = Ordering.FREE;
        Reading reading = Reading.HARNESS;
        Duration timeout;
        String deviceType;
        ExitRule rule;

        Builder(String name, List<String> command) {
            this.name = name;
            this.command = command;
        }

        Builder withoutDevice() {
            variables = new Variables(Map.of("SAMPLE_WITHOUT_DEVICE", "1", "SAMPLE_SCRIPT", "script"), Set.of());
            return this;
        }

        Builder rule(ExitRule given) {
            rule = given;
            return this;
        }

        Builder fixtures(Set<String> setsUp, Set<String> cleans, Set<String> requires) {
            ordering = new Ordering(false, Set.of(), 1, Set.of(), new Ordering.Fixtures(setsUp, cleans, requires), 0);
            return this;
        }

        CommandEntry entry() {
            return new CommandEntry(
                    name, command, folder, variables, timeout, deviceType, ordering, reading, rule, null, List.of());
        }
    }
}
