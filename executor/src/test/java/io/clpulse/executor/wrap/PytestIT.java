package io.clpulse.executor.wrap;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.executor.source.CommandEntry;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PytestIT {
    private static final String PYTHON = "/usr/bin/python3";
    private static final String FILE = "test_a.py::";
    private static final List<String> FATES = List.of(
            "test_fate_passes#1 pass",
            "test_fate_fails[it's a::b [$x]]#1 fail",
            "test_fate_fails[two]#1 pass",
            "test_fate_skips#1 skip",
            "test_fate_xfails#1 expected_fail",
            "test_fate_xpasses#1 pass",
            "test_fate_xpasses_strictly#1 unexpected_pass",
            "test_fate_setup#1 fail",
            "test_fate_teardown#1 fail");

    @TempDir
    Path folder;

    @BeforeEach
    void copySample() throws IOException {
        Files.copy(
                Path.of("src/test/resources/io/clpulse/executor/wrap/pytest_sample.py"), folder.resolve("test_a.py"));
    }

    @Test
    void eachFateHasItsVerdictOnceThoughTheReportNamesItToo() throws Exception {
        Exec.Run run = new Exec()
                .run(program("pytest-3", "-s", "test_a.py", "-k", "fate", "--junitxml=r.xml")
                        .withResults(folder.resolve("r.xml")));

        assertThat(verdicts(run)).isEqualTo(FATES);
        assertThat(run.notices()).isEmpty();
        assertThat(run.verdict(FILE + "test_fate_skips").getMessage()).isEqualTo("no images");
        assertThat(run.verdict(FILE + "test_fate_teardown").getMessage())
                .isEqualTo("error in teardown: OSError: still busy");
        assertThat(run.sink().info().getSuite()).isEqualTo("pytest");
        assertThat(run.sink().info().getArguments()).isEmpty();
        assertThat(Shell.run(
                        run.verdict(FILE + "test_fate_fails[it's a::b [$x]]").getRerun()))
                .contains("collected 1 item", " 1 failed in ");
    }

    @Test
    void theOutputIsWhatPytestPrintsAlone() throws Exception {
        String command = "cd %s && pytest-3 -k 'fate and not fails'".formatted(folder);

        assertThat(withoutTime(new Exec().run("sh", "-c", command).output()))
                .isEqualTo(withoutTime(Shell.run(command)));
    }

    @Test
    void launchesFindTheirTestsWhenPytestPrintsNothing() throws Exception {
        Exec.Run run = new Exec().run(program("sh", "-c", PYTHON + " -m pytest -q -k launches >/dev/null"));

        assertThat(run.launches())
                .extracting(launch -> launch.getTest() + " " + launch.getGlobalSize())
                .containsExactly(FILE + "test_launches[1] 1", FILE + "test_launches[2] 2", FILE + "test_launches[3] 3");
        assertThat(run.output()).isEmpty();
        assertThat(run.outcome()).isEqualTo(Outcome.PASSED);
    }

    @Test
    void itResumesAfterACrashAndRetriesOnlyWhatFailed() throws Exception {
        Exec.Run run = new Exec()
                .retry(1)
                .run(program("env", "PYTHONPATH=lib", PYTHON, "-m", "pytest", "-q", "-k", "trouble and not hangs"));

        assertThat(verdicts(run))
                .containsExactly(
                        "test_trouble_first#1 pass",
                        "test_trouble_crashes#1 crash",
                        "test_trouble_flaky[<object object>]#1 fail",
                        "test_trouble_last#1 pass",
                        "test_trouble_crashes#2 crash retry",
                        "test_trouble_flaky[<object object>]#2 pass retry");
        Verdict crash = run.verdict(FILE + "test_trouble_crashes");
        assertThat(crash.getOutput()).contains("in test_trouble_crashes");
        assertThat(crash.getRerun()).endsWith(" test_a.py::test_trouble_crashes)");
        assertThat(run.notices()).isEmpty();
    }

    @Test
    void behindAScriptAHangIsResumedAndTheRerunHasTheScriptsDriver() throws Exception {
        Files.writeString(
                folder.resolve("ci.sh"), "export POCL_DEVICES=basic MY_TOKEN=hush\npytest-3 -k 'hangs or last'\n");

        Exec.Run run = new Exec().timeout(Duration.ofSeconds(5)).run(program("sh", "ci.sh"));

        assertThat(verdicts(run)).containsExactly("test_trouble_hangs#1 timeout", "test_trouble_last#1 pass");
        assertThat(run.verdict(FILE + "test_trouble_hangs").getRerun())
                .contains("POCL_DEVICES=basic", "-m pytest -k 'hangs or last' test_a.py::test_trouble_hangs")
                .doesNotContain("hush", "clpulse-");
    }

    @Test
    void xdistGivesTheSameVerdictsAndACrashedWorkersToo() throws Exception {
        Exec.Run run = new Exec().run(program("pytest-3", "-n", "2", "-k", "fate or crashes"));

        assertThat(verdicts(run)).hasSize(FATES.size() + 1).containsAll(FATES).contains("test_trouble_crashes#1 crash");
        assertThat(run.outcome()).isEqualTo(Outcome.FAILED);
    }

    @Test
    void aCollectionErrorFailsEvenIfAScriptHidesTheStatus() throws Exception {
        Files.writeString(folder.resolve("test_b.py"), "import missing_module\n");

        Exec.Run run = new Exec().run(program("sh", "-c", "pytest-3 -k first; true"));

        assertThat(verdicts(run)).containsExactly("test_b.py#1 fail", "test_trouble_first#1 not_run");
        assertThat(run.verdict("test_b.py").getMessage()).contains("error in collection", "missing_module");
    }

    @Test
    void aSessionWithoutTestsDoesNotPass() throws Exception {
        Exec.Run run = new Exec().run(program("sh", "-c", "pytest-3 -k first; pytest-3 -k nothing; true"));

        assertThat(run.notices()).containsExactly("pytest found no test to run");
        assertThat(run.outcome()).isEqualTo(Outcome.INCOMPLETE);
    }

    @Test
    void aScriptThatReplacesThePathStillWorksAndIsWarnedOf() throws Exception {
        Exec.Run run = new Exec().run(program("sh", "-c", "PYTHONPATH=lib pytest-3 -k first"));

        assertThat(run.verdicts()).containsExactly("sh#1 pass");
        assertThat(run.notices()).anyMatch(notice -> notice.startsWith("pytest did not load clpulse's plug-in"));
    }

    private Program program(String... command) {
        return Program.of(CommandEntry.of("entry", List.of(command), folder));
    }

    private static List<String> verdicts(Exec.Run run) {
        return run.verdicts().stream().map(verdict -> verdict.replace(FILE, "")).toList();
    }

    private static String withoutTime(String output) {
        return output.replaceAll("=* (\\d+ failed.*) in [\\d.]+s =*", "$1");
    }
}
