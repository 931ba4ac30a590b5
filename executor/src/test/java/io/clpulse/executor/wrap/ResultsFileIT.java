package io.clpulse.executor.wrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.executor.source.CommandEntry;
import io.clpulse.schemas.avro.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResultsFileIT {
    @TempDir
    Path folder;

    @BeforeEach
    void writeReports() throws IOException {
        String report = "<testsuite name='s'><testcase name='a'/><testcase name='b'>%s</testcase></testsuite>";
        Files.writeString(folder.resolve("good"), report.formatted(""));
        Files.writeString(folder.resolve("bad"), report.formatted("<failure message='off by one'/>"));
        Files.writeString(folder.resolve("flaky"), report.formatted("<flakyFailure message='once'/>"));
        Files.writeString(folder.resolve("none"), "<testsuite name='s'></testsuite>");
    }

    @Test
    void theReportsTestsTakeThePlaceOfTheProgram() throws Exception {
        Exec.Run run = run(new Exec().repeat(2), "cp -p good report");

        assertThat(run.verdicts()).containsExactly("s.a#1 pass", "s.b#1 pass", "s.a#2 pass", "s.b#2 pass");
        assertThat(run.sink().info().getSuite()).isEqualTo("sh");
        assertThat(run.outcome()).isEqualTo(Outcome.PASSED);
    }

    @Test
    void aRetryReadsTheNewReport() throws Exception {
        Exec.Run run = run(new Exec().retry(2), "[ -e report ] && exec cp good report; cp bad report; exit 1");

        assertThat(run.verdicts()).containsExactly("s.a#1 pass", "s.b#1 fail", "s.a#2 pass", "s.b#2 pass retry");
        assertThat(run.outcome()).isEqualTo(Outcome.PASSED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true                        | INCOMPLETE | is from before the program started
            rm report                   | INCOMPLETE | the program wrote no
            head -c 50 good > report    | INCOMPLETE | results are missing
            echo hello > report         | INCOMPLETE | cannot read
            : > report                  | INCOMPLETE | it is empty
            cp none report              | INCOMPLETE | holds no test
            rm report; mkfifo report    | INCOMPLETE | is no plain file
            cp good report; exit 3      | FAILED     | status 3, though no test failed
            cp flaky report; exit 1     | FAILED     | status 1, though no test failed
            cp good report; kill -9 $$  | FAILED     | SIGKILL outside any test
            """)
    void onlyAFreshWholeReportThatExplainsTheExitPasses(String script, Outcome outcome, String notice)
            throws Exception {
        Files.copy(folder.resolve("good"), folder.resolve("report"));

        Exec.Run run = run(new Exec(), script);

        assertThat(run.outcome()).isEqualTo(outcome);
        assertThat(run.notices()).anyMatch(said -> said.contains(notice));
    }

    @Test
    void aRepeatThatWritesNothingDoesNotLiveOnTheFirstOnesReport() throws Exception {
        assertThat(run(new Exec().repeat(2), "[ -e report ] || cp good report").outcome())
                .isEqualTo(Outcome.INCOMPLETE);
    }

    @Test
    void aTestInTheOutputAndInTheReportCountsOnce() throws Exception {
        Exec.Run run =
                run(new Exec(), Samples.googleTest() + " --gtest_filter=Trouble.First --gtest_output=xml:./report");

        assertThat(run.verdicts()).containsExactly("Trouble.First#1 pass");
        assertThat(run.outcome()).isEqualTo(Outcome.PASSED);
    }

    @Test
    void aFailureThatOnlyTheReportKnowsFailsTheRun() throws Exception {
        Exec.Run run = run(
                new Exec(),
                "printf '[==========] Running 1 test from 1 test suite.\\n[ RUN      ] s.b\\n[       OK ] s.b (0 ms)\\n"
                        + "[==========] 1 test from 1 test suite ran. (0 ms total)\\n[  PASSED  ] 1 test.\\n';"
                        + " cp bad report");

        assertThat(run.verdicts()).containsExactly("s.b#1 pass", "s.a#1 pass");
        assertThat(run.outcome()).isEqualTo(Outcome.FAILED);
    }

    @Test
    void aFolderIsRefused() {
        assertThatThrownBy(() -> Program.of(List.of("true")).withResults(folder))
                .hasMessageContaining("is a folder");
    }

    private Exec.Run run(Exec exec, String script) throws InterruptedException {
        return exec.untraced()
                .run(Program.of(CommandEntry.of("entry", List.of("sh", "-c", script), folder))
                        .withResults(folder.resolve("report")));
    }
}
