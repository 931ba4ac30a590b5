package io.clpulse.ingest.piglit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.clpulse.ingest.read.Read;
import io.clpulse.ingest.read.Visit;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PiglitTest {
    @Test
    void consoleGivesSubtestsWithALaunchUnderEach() {
        Read read = Read.ofSample("piglit.log");

        assertThat(read.verdicts())
                .containsExactly("vector add > say \"int\": pass", "vector add > floats: fail", "vector add: fail");
        assertThat(read.launches())
                .extracting(Launch::getSubtest, Launch::getKernel, Launch::getStartNs)
                .containsExactly(tuple("say \"int\"", "add_int", null), tuple("floats", "add_float", null));
        assertThat(read.verdict("floats").getMessage())
                .startsWith("Expecting 3.0")
                .endsWith("Error at float[1]");
        assertThat(read.info().getDevice()).isEqualTo("Acme A1");
    }

    @Test
    void rejectedLaunchHasItsErrorCode() {
        Read read = Read.of(Read.sample("piglit.log")
                .replaceFirst(
                        "Validating results...", "Could not enqueue ND range kernel: CL_INVALID_WORK_GROUP_SIZE"));

        assertThat(read.launches()).extracting(Launch::getError).containsExactly(-54, null);
    }

    @Test
    void crashLandsOnTheFirstListedSubtestThatIsLeft() {
        Read read = Read.of("""
                ## Test: clFinish (./tests/cl/api/finish.c) ##
                PIGLIT: {"enumerate subtests": ["a", "b", "c"]}
                PIGLIT: {"subtest": {"a" : "pass"}}
                Segmentation fault
                """);

        assertThat(read.verdicts())
                .containsExactly(
                        "api@clfinish > a: pass",
                        "api@clfinish > b: crash",
                        "api@clfinish > c: not_run",
                        "api@clfinish: crash");
    }

    @Test
    void oldProtocolIsRead() {
        assertThat(Read.of("PIGLIT:subtest {'a' : 'fail'}\nPIGLIT: {'result': 'pass' }\n")
                        .verdicts())
                .containsExactly("(unnamed) > a: fail", "(unnamed): fail");
    }

    @ParameterizedTest
    @CsvSource({
        "/p/tests/cl/program/execute/Calls.cl, program@execute@calls",
        "tests/cl/program/build/fail/add.cl, program@build@fail@add",
        "/p/tests/cl/program/execute/builtin/atomic/inc.cl, program@execute@inc",
        "/p/generated_tests/cl/builtin/int/abs-1.0.generated.cl, program@execute@builtin@abs-1.0.generated",
        "/p/generated_tests/cl/vload/vload-char.program_test, program@execute@vload@vload-char",
        "/home/kernels/Mine.cl, Mine"
    })
    void filesAreNamedAsPiglitNamesThem(String path, String name) {
        assertThat(PiglitNames.ofFile(path)).contains(name);
    }

    @Test
    void foldedPageGivesSubtestsWithoutTheirVerdictLines() {
        Read read = Read.ofSample("piglit-page.txt");

        assertThat(read.verdicts())
                .containsExactly(
                        "program@execute@vector-add > ints, wide: pass",
                        "program@execute@vector-add > huge groups: skip",
                        "program@execute@vector-add > floats: fail",
                        "program@execute@vector-add: fail");
        assertThat(read.launches()).extracting(Launch::getKernel).containsExactly("add_int", "add_float");
        assertThat(read.verdict("program@execute@vector-add").getDurationNs()).isEqualTo(62_500_000_000L);
        assertThat(read.info().getDevice()).isEqualTo("Acme A1");
    }

    @Test
    void failuresThatPassingSubtestsMaskStayVisible() {
        Read read = Read.ofSample("piglit.json");

        assertThat(read.verdicts())
                .containsExactly(
                        "program@execute@add > ints: pass",
                        "program@execute@add: pass",
                        "program@execute@halves: skip",
                        "program@execute@calls > first: pass",
                        "program@execute@calls: crash",
                        "program@execute@twins > same: pass",
                        "program@execute@twins: fail");
        assertThat(read.verdict("program@execute@calls"))
                .extracting(Verdict::getMessage, Verdict::getDurationNs, Verdict::getRerun)
                .containsExactly("killed by signal 11", null, "cl-program-tester calls.cl");
        assertThat(read.notices()).isEmpty();
    }

    @Test
    void suiteComesFromTheProfileAndTheDriverFromTheDevicesPartOfClinfo() {
        assertThat(Read.ofSample("piglit.json").info())
                .extracting(RunInfo::getSuite, RunInfo::getDriverVersion, RunInfo::getHost, RunInfo::getSelection)
                .containsExactly("piglit", "31.4", "rig-2", "-t execute");
    }

    @Test
    void inAnInterruptedFolderTheLatestReadableFileOfATestStands(@TempDir Path folder) throws IOException {
        Path tests = Files.createDirectory(folder.resolve("tests"));
        Files.writeString(folder.resolve("metadata.json"), "{\"results_version\": 10}");
        Files.writeString(tests.resolve("2.json"), "{\"a\": {\"result\": \"incomplete\"}}");
        Files.writeString(tests.resolve("10.json"), "{\"a\": {\"result\": \"pass\"}}");
        Files.writeString(tests.resolve("11.json"), "{\"a\": {\"result\": \"fa");
        Files.writeString(tests.resolve("12.json.tmp"), "{\"b\": {\"result\": \"fail\"}}");

        Read read = Visit.of(folder).only();

        assertThat(read.verdicts()).containsExactly("a: pass");
        assertThat(read.outcome()).isEqualTo(Outcome.INCOMPLETE);
    }

    @Test
    void finishedFolderStandsForItsResultsFile(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("results.json"), Read.sample("piglit.json"));

        assertThat(Visit.of(folder).only().verdicts())
                .isEqualTo(Read.ofSample("piglit.json").verdicts());
    }

    @Test
    void junitReportGivesPiglitsOwnNamesAndStatuses() {
        Read read = Read.ofSample("piglit.xml");

        assertThat(read.verdicts())
                .containsExactly(
                        "api@clcreatebuffer: warn",
                        "program@execute@builtin@abs-1.0.generated: pass",
                        "custom@known: expected_fail",
                        "custom@hang: timeout",
                        "program@execute@calls > first: pass",
                        "program@execute@calls: incomplete");
        assertThat(read.notices()).isEmpty();
    }

    @Test
    void deqpRunnerRowsKeepTheirMeaning() {
        Read read = Read.ofSample("deqp.csv");

        assertThat(read.verdicts())
                .containsExactly(
                        "api@clbuildprogram: expected_fail",
                        "api@cllinkprogram: fail",
                        "api@cllinkprogram #2: pass",
                        "custom@flags: fail",
                        "program@execute@add: fail",
                        "program@execute@add > Floats- wide: fail",
                        "program@execute@add > Ints: pass",
                        "program@execute@calls: unexpected_pass",
                        "program@execute@halves: skip",
                        "program@execute@loop: not_run");
        assertThat(Read.of("a,Flake,1\nb,KnownFlake,1\n").outcome()).isEqualTo(Outcome.PASSED);
    }

    @Test
    void deqpRunnerRowThatCannotBeReadKeepsTheRunFromPassing() {
        assertThat(Read.of("a,Pass,1\nb,Exploded,1\n").outcome()).isEqualTo(Outcome.INCOMPLETE);
        assertThat(Read.of("a,Fail,soon\nb,Pass,1\n").outcome()).isEqualTo(Outcome.INCOMPLETE);
        assertThat(Read.of("a,Pass,1\nb\n").notices())
                .containsExactly("incomplete: a row is not name,status,seconds: b");
    }

    @Test
    void deqpRunnerResultsSurviveASpreadsheet() {
        Read read = Read.of("Name;Status;Seconds\r\n\"a\";\"Pass\";\"0,5\"\r\n;;\r\n");

        assertThat(read.outcome()).isEqualTo(Outcome.PASSED);
        assertThat(read.verdict("a").getDurationNs()).isEqualTo(500_000_000);
    }
}
