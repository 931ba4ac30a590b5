package io.clpulse.executor.wrap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.clpulse.schemas.avro.ApiError;
import io.clpulse.schemas.avro.EvidenceChunk;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.ProgramBuild;
import io.clpulse.schemas.avro.ProgramForm;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("long")
class TracedEvidenceIT {
    private static final String SAMPLE = "evidence_sample";
    private static final Duration SHORT = Duration.ofSeconds(3);

    @Test
    void eachLaunchNamesTheBuildOfItsKernelHoweverThatWasMade() throws InterruptedException, IOException {
        Exec.Run run = passing("builds");
        List<ProgramBuild> builds = run.sink().all(ProgramBuild.class).stream()
                .filter(build -> build.getError() == null)
                .toList();

        assertThat(builds)
                .extracting("test", "apiCall", "form", "inFlight")
                .containsExactly(
                        tuple(SAMPLE, "clBuildProgram", ProgramForm.SOURCE, false),
                        tuple(SAMPLE, "clBuildProgram", ProgramForm.SOURCE, false),
                        tuple(SAMPLE, "clBuildProgram", ProgramForm.SOURCE, false),
                        tuple(SAMPLE, "clCompileProgram", ProgramForm.SOURCE, false),
                        tuple(SAMPLE, "clCompileProgram", ProgramForm.SOURCE, false),
                        tuple(SAMPLE, "clLinkProgram", ProgramForm.SOURCE, false),
                        tuple(SAMPLE, "clBuildProgram", ProgramForm.BINARY, false));
        List<String> ids = builds.stream().map(ProgramBuild::getBuildId).toList();
        assertThat(ids).doesNotHaveDuplicates();
        assertThat(run.launches())
                .extracting(Launch::getBuildId)
                .containsExactly(ids.get(1), ids.get(2), ids.get(2), ids.get(5), ids.get(6));
        assertThat(builds.get(0).getKernels().split(";")).containsExactlyInAnyOrder("fill", "stray", "spin");
        assertThat(text(run, builds.get(2).getSourceHash())).isEqualTo("kernel void set(global int *n) { *n = N; }");
        assertThat(text(run, builds.get(2).getOptionsHash())).isEqualTo("-DN=2");
        assertThat(text(run, builds.get(5).getSourceHash())).contains("return 2;", "kernel void both");
        assertThat(builds.get(6).getSourceHash()).isNull();
    }

    @Test
    void aFailedBuildHasItsLogWithOrWithoutACallback() throws InterruptedException, IOException {
        Exec.Run run = passing("failed-builds");
        List<ProgramBuild> builds = run.sink().all(ProgramBuild.class);

        assertThat(builds).extracting(ProgramBuild::getError).containsExactly(null, -11, -11);
        assertThat(text(run, builds.get(1).getLogHash())).contains("undeclared identifier 'first_unknown'");
        assertThat(text(run, builds.get(2).getLogHash())).contains("undeclared identifier 'second_unknown'");
    }

    @Test
    void aLongSourceArrivesWholeAndOnePastTheLimitIsLeftOut() throws InterruptedException, IOException {
        Exec.Run run = passing("long");
        List<ProgramBuild> builds = run.sink().all(ProgramBuild.class);

        assertThat(text(run, builds.get(1).getSourceHash())).isEqualTo(" ".repeat(200_000));
        assertThat(builds.get(2))
                .extracting("form", "sourceHash", "error")
                .containsExactly(ProgramForm.SOURCE, null, -43);
    }

    @Test
    void failedCallsAreCountedByNameAndCodeForEachExecution() throws InterruptedException {
        Exec.Run run = new Exec().repeat(2).run(Samples.evidence(), "errors");

        assertThat(run.outcome()).as(run.output()).isEqualTo(Outcome.PASSED);
        assertThat(run.sink().all(ApiError.class))
                .extracting("test", "iteration", "apiCall", "errorName", "count")
                .containsExactly(
                        tuple(SAMPLE, 1, "clCreateBuffer", "CL_INVALID_BUFFER_SIZE", 2L),
                        tuple(SAMPLE, 1, "clSetKernelArg", "CL_INVALID_ARG_INDEX", 5000L),
                        tuple(SAMPLE, 2, "clCreateBuffer", "CL_INVALID_BUFFER_SIZE", 2L),
                        tuple(SAMPLE, 2, "clSetKernelArg", "CL_INVALID_ARG_INDEX", 5000L));
        assertThat(run.sink().all(ProgramBuild.class)).hasSize(2);
        assertThat(run.sink().all(EvidenceChunk.class))
                .extracting(EvidenceChunk::getHash)
                .doesNotHaveDuplicates();
    }

    @Test
    void aCrashInAKernelGivesThatThreadsStackToThatTestAlone() throws InterruptedException {
        Exec.Run run = new Exec().run(Samples.googleTest(), "--gtest_filter=*.First:*.Crashes:*.Quits:*.Last");

        Verdict crash = run.verdict("Trouble.Crashes");
        assertThat(crash.getStack()).containsPattern("^#0 \\w*stray\\w* \\(stray.so\\+0x");
        assertThat(crash.getMessage())
                .isEqualTo("the program was ended by SIGSEGV during this test; in flight: kernel stray");
        assertThat(run.sink().all(Verdict.class))
                .filteredOn(verdict -> verdict.getStack() != null)
                .hasSize(1);
        assertThat(run.verdict("Trouble.Quits").getApiCall()).isNull();
    }

    @Test
    void aDeathOutsideTestsIsOnTheRun() throws InterruptedException {
        Exec.Run run = withFault("clBuildProgram", "crash", null, Samples.googleTest(), "--gtest_filter=*.First");

        assertThat(run.sink().all(Notice.class))
                .filteredOn(notice -> notice.getMessage().contains("outside any test"))
                .singleElement()
                .satisfies(notice -> {
                    assertThat(notice.getApiCall()).isEqualTo("clBuildProgram");
                    assertThat(notice.getStack())
                            .startsWith("#0 go_wrong (faulty_driver+0x")
                            .contains("open_device");
                });
    }

    @Test
    void childProcessesAreTracedBesideAUsersLayer() throws InterruptedException {
        Program program = Samples.entry(
                "entry",
                Path.of("").toAbsolutePath(),
                Map.of("OPENCL_LAYERS", Samples.faultyDriver()),
                Samples.layer(),
                "children");

        assertThat(new Exec().run(program).launches()).hasSize(4);
    }

    @Test
    void aBuildThatHangsLeavesItsSourceItsCallAndItsStack() throws InterruptedException, IOException {
        Exec.Run run = withFault("clBuildProgram", "hang", SHORT, Samples.evidence(), "nothing");

        Verdict verdict = run.verdict(SAMPLE);
        assertThat(verdict.getStatus()).isEqualTo(Status.TIMEOUT);
        assertThat(verdict.getApiCall()).isEqualTo("clBuildProgram");
        assertThat(verdict.getStack()).containsSubsequence("go_wrong", "open_device", "main");
        ProgramBuild build = run.sink().all(ProgramBuild.class).get(0);
        assertThat(build.getInFlight()).isTrue();
        assertThat(text(run, build.getSourceHash())).startsWith("kernel void fill");
    }

    @ParameterizedTest
    @CsvSource({"spin-aside, spin_aside, clFinish", "nap, nap,"})
    void aTimeOutShowsTheThreadInOpenClOrElseTheMainOneAndWakesNeither(String way, String function, String call)
            throws InterruptedException {
        // Fills PoCL's cache, so that the time goes to the hang.
        passing("nothing");
        Exec.Run run = new Exec().timeout(SHORT).run(Samples.evidence(), way);

        assertThat(run.verdict(SAMPLE).getStack()).contains(" " + function + " (evidence_sample+0x");
        assertThat(run.verdict(SAMPLE).getApiCall()).isEqualTo(call);
        assertThat(run.output()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "segv, SIGSEGV, write_nowhere",
        "reports, SIGSEGV, write_nowhere",
        "broken-stack, SIGILL, break_stack",
        "twice, SIGFPE, fault_again"
    })
    void aCrashOnTheHostNamesItsFunctionAndKeepsItsSignal(String way, String signal, String function)
            throws InterruptedException {
        Exec.Run run = new Exec().run(Samples.evidence(), way);

        Verdict verdict = run.verdict(SAMPLE);
        assertThat(verdict.getMessage()).isEqualTo("the program was ended by " + signal);
        assertThat(verdict.getStack()).contains(" " + function + " (evidence_sample+0x");
        assertThat(verdict.getApiCall()).isNull();
        assertThat(run.output()).isEqualTo(way.equals("reports") ? "own handler\n" : "");
    }

    @Test
    void anUnwinderThatHangsDoesNotHoldUpTheDeath() throws InterruptedException {
        assertThat(new Exec().run(Samples.evidence(), "locked").verdict(SAMPLE).getMessage())
                .isEqualTo("the program was ended by SIGSEGV");
    }

    @Test
    void aProgramThatRecoversFromFaultsPassesAndHearsOfNoChild() throws InterruptedException {
        assertThat(passing("recovers").verdict(SAMPLE).getStack()).isNull();
    }

    private static Exec.Run withFault(String call, String fault, Duration limit, String... command)
            throws InterruptedException {
        Map<String, String> variables =
                Map.of("OPENCL_LAYERS", Samples.faultyDriver(), "FAULT_AT", call, "FAULT_DOES", fault);
        return new Exec().timeout(limit).run(Samples.entry("entry", Path.of("").toAbsolutePath(), variables, command));
    }

    private static Exec.Run passing(String way) throws InterruptedException {
        Exec.Run run = new Exec().run(Samples.evidence(), way);
        assertThat(run.outcome()).as(run.output()).isEqualTo(Outcome.PASSED);
        return run;
    }

    private static String text(Exec.Run run, String hash) throws IOException {
        List<EvidenceChunk> chunks = run.sink().all(EvidenceChunk.class).stream()
                .filter(chunk -> chunk.getHash().equals(hash))
                .toList();
        assertThat(chunks).hasSize(1);
        try (InputStream text = new GZIPInputStream(
                new ByteArrayInputStream(chunks.get(0).getGzip().array()))) {
            return new String(text.readAllBytes(), UTF_8);
        }
    }
}
