package io.clpulse.executor.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.clpulse.executor.framework.Instrument;
import io.clpulse.executor.framework.TestCase.Mode;
import io.clpulse.executor.rerun.RerunPlan;
import io.clpulse.executor.rerun.RerunPolicy;
import io.clpulse.executor.worker.Worker;
import io.clpulse.executor.worker.WorkerPool;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.EvidenceChunk;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Measurement;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.ProgramBuild;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.TestStarted;
import io.clpulse.schemas.avro.Verdict;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class RunnerIT extends OnPocl {
    @Test
    void builtInSuitesPassAndGiveTheirFigures() {
        passes = 2;
        CollectedRun run = run(new Selection(Mode.PRECOMMIT, null, null, null).apply(Catalog.of(List.of())));

        assertThat(run.verdicts()).hasSize(37 + 159).allMatch(verdict -> verdict.startsWith("pass "));
        assertThat(run.all(Measurement.class))
                .filteredOn(measurement -> !measurement.getWarmup() && measurement.getValue() > 0)
                .extracting(Measurement::getName)
                .containsExactly(
                        "launch_latency", "write_bandwidth", "read_bandwidth", "memory_bandwidth", "float_throughput");
    }

    @Test
    void eachFailureIsFollowedByItsOwnRetriesEvenWithSeveralJobs() throws IOException {
        write("a", test("sum", WRONG));
        repeat = 2;
        retries = 1;
        jobs = 2;

        assertThat(executions(run())).containsExactly("a#1 FAIL", "a#2 FAIL retry", "a#3 FAIL", "a#4 FAIL retry");
    }

    @Test
    void aPassingRetryKeepsTheCrashAndDoesNotStopOnError() throws IOException {
        write("a", test("sum", CRASHING));
        write("b", test("sum", RIGHT));
        List<Entry> entries = Catalog.of(List.of(folder.toString()));
        retries = 2;
        stopOnError = true;
        CollectedRun run = new CollectedRun(verdict -> {
            if (verdict.getStatus() == Status.CRASH) {
                assertThatCode(() -> write("a", test("sum", RIGHT))).doesNotThrowAnyException();
            }
        });

        new Runner(workers, controls()).run(List.of(new Assignment(pocl(workers), entries, run)));

        assertThat(executions(run)).containsExactly("a#1 CRASH", "a#2 PASS retry", "b#1 PASS");
    }

    @Test
    void rerunsComeLastAndKeepToTheirNumbers() throws IOException {
        write("a", test("sum", WRONG));
        write("b", test("sum", RIGHT));
        write("c", test("sum", RIGHT));
        reruns = new RerunPolicy(() -> new RerunPlan(Map.of("a", 2), Map.of("b", 1)), Duration.ofHours(1));

        CollectedRun run = run();

        assertThat(executions(run))
                .containsExactly(
                        "a#1 FAIL", "b#1 PASS", "c#1 PASS", "a#2 FAIL retry", "a#3 FAIL retry", "b#2 PASS retry");
        assertThat(run.ending()).isEqualTo(Ending.COMPLETED);
    }

    private static List<String> executions(CollectedRun run) {
        return run.all(Verdict.class).stream()
                .filter(verdict -> verdict.getSubtest() == null)
                .map(verdict -> "%s#%d %s%s"
                        .formatted(
                                verdict.getTest(),
                                verdict.getIteration(),
                                verdict.getStatus(),
                                verdict.getRetry() ? " retry" : ""))
                .toList();
    }

    @Test
    void seedDecidesTheRandomSizes() {
        List<Long> first = copiedSizes();

        assertThat(first).hasSize(9).startsWith(16_384L * 4).doesNotHaveDuplicates();
        assertThat(copiedSizes()).isEqualTo(first);
        seed = 2;
        assertThat(copiedSizes()).isNotEqualTo(first);
    }

    @Test
    void buildsAreRecordedAndLaunchesNameThem() throws IOException {
        write("a", test("sum", RIGHT));
        write("b", "build_options: -Dadd=+\n", test("sum", RIGHT));

        CollectedRun run = run();

        List<ProgramBuild> builds = run.all(ProgramBuild.class);
        assertThat(builds).extracting("test", "error").containsExactly(tuple("a", null), tuple("b", -11));
        assertThat(builds.get(0).getKernels()).contains("add");
        assertThat(run.all(EvidenceChunk.class))
                .extracting(EvidenceChunk::getHash)
                .contains(
                        builds.get(0).getSourceHash(),
                        builds.get(1).getOptionsHash(),
                        builds.get(1).getLogHash());
        assertThat(run.all(Launch.class))
                .extracting(Launch::getKernel, Launch::getBuildId)
                .containsOnly(tuple(null, null), tuple("add", builds.get(0).getBuildId()));
    }

    @Test
    void crashCostsOnlyTheSubtestInFlightAndIsNeverExpected() throws IOException {
        write(
                "a",
                "# clpulse: expected_failure\n",
                test("before", RIGHT),
                test("dies", CRASHING),
                test("after", RIGHT));
        write("b", test("next", RIGHT));

        CollectedRun run = run();

        assertThat(run.verdicts())
                .containsExactly("pass a/before", "crash a/dies", "pass a/after", "crash a", "pass b/next", "pass b");
        assertThat(run.verdict("a").getMessage()).contains("SIGSEGV", "during kernel add");
        assertThat(run.verdict("a").getStack()).contains("_pocl_kernel_add");
        assertThat(run.all(Launch.class))
                .filteredOn(Launch::getInFlight)
                .extracting(Launch::getSubtest, Launch::getKernel, Launch::getEndNs)
                .containsExactly(tuple("dies", "add", null));
    }

    @Test
    void hangBecomesATimeoutAndTheRestStillRun() throws IOException {
        write("a", test("warms the kernel cache", RIGHT));
        run();
        write("a", test("before", RIGHT), test("spins", HANGING), test("after", RIGHT));
        timeout = Duration.ofSeconds(5);

        assertThat(run().verdicts()).containsExactly("pass a/before", "timeout a/spins", "pass a/after", "timeout a");
    }

    @Test
    void cancellingKeepsWhatFinishedAndMarksWhatDidNot() throws IOException {
        write("a", test("before", RIGHT), test("spins", HANGING), test("after", RIGHT));
        write("b", test("next", RIGHT));
        CollectedRun run = new CollectedRun();
        try (WorkerPool own = new WorkerPool()) {
            Runner runner = new Runner(own, controls());
            Assignment assignment = new Assignment(pocl(own), Catalog.of(List.of(folder.toString())), run);
            CompletableFuture<Void> running = CompletableFuture.runAsync(() -> runner.run(List.of(assignment)));
            await().atMost(timeout).until(() -> run.all(TestStarted.class).size() == 3);
            runner.cancel();
            running.join();
        }

        assertThat(run.verdicts())
                .containsExactly("pass a/before", "incomplete a/spins", "not_run a/after", "incomplete a");
        assertThat(run.ending()).isEqualTo(Ending.INTERRUPTED);
    }

    @Test
    void stopOnErrorStartsNoMoreTests() throws IOException {
        write("a", test("x", WRONG));
        write("b", test("x", RIGHT));
        stopOnError = true;

        CollectedRun run = run();

        assertThat(run.verdicts()).containsExactly("fail a/x", "fail a");
        assertThat(run.ending()).isEqualTo(Ending.INTERRUPTED);
    }

    @Test
    void iterationsGiveOneVerdictAndMarkTheWarmUp() throws IOException {
        write("a", test("x", RIGHT));
        passes = 3;
        instruments = Set.of(Instrument.values());

        CollectedRun run = run();

        assertThat(run.verdicts()).containsExactly("pass a/x", "pass a");
        assertThat(run.all(Launch.class))
                .filteredOn(launch -> launch.getKernel() != null)
                .extracting(Launch::getWarmup)
                .containsExactly(true, false, false);
        assertThat(run.all(Measurement.class))
                .filteredOn(measurement -> !measurement.getWarmup())
                .extracting(Measurement::getName, measurement -> measurement.getUnit())
                .contains(
                        tuple("build_time", "ns"),
                        tuple("wall_clock", "ns"),
                        tuple("kernel_time", "ns"),
                        tuple("submit_to_start", "ns"),
                        tuple("memory_allocated", "bytes"));
    }

    @Test
    void parallelRepeatsInFreshContextsRunEveryTestOnceEach() throws IOException {
        write("a", test("x", RIGHT));
        write("b", test("x", RIGHT));
        repeat = 3;
        jobs = 2;
        testsPerContext = 1;

        CollectedRun run = run();

        assertThat(run.all(Verdict.class))
                .extracting(Verdict::getTest, Verdict::getSubtest, Verdict::getIteration)
                .hasSize(12)
                .doesNotHaveDuplicates();
        assertThat(run.outcome()).isEqualTo(Outcome.PASSED);
    }

    @Test
    void seedDecidesTheShuffledOrder() throws IOException {
        for (int number = 0; number < 10; number++) {
            write("t" + number, "# clpulse: disabled");
        }
        List<String> plain = run().verdicts();
        shuffle = true;
        List<String> shuffled = run().verdicts();

        assertThat(shuffled).containsExactlyInAnyOrderElementsOf(plain).isNotEqualTo(plain);
        assertThat(run().verdicts()).isEqualTo(shuffled);
        seed = 2;
        assertThat(run().verdicts()).isNotEqualTo(shuffled);
    }

    @Test
    void workerIsKeptUntilATestSwitchesItsCompiler() throws IOException {
        Worker first = nextWorker();
        write("a", "build_options: -D UNUSED=-1 -I .");
        run();
        assertThat(nextWorker()).isSameAs(first);

        write("a", "build_options: -Werror");
        run();
        assertThat(nextWorker()).isNotSameAs(first);
    }

    private static Worker nextWorker() {
        Worker worker = workers.acquire(pocl(workers));
        workers.release(worker);
        return worker;
    }

    private List<Long> copiedSizes() {
        Selection copying = new Selection(Mode.ALL, Pattern.compile("^copy_array$"), null, null);
        return run(copying.apply(Catalog.of(List.of()))).all(Launch.class).stream()
                .filter(launch -> launch.getCommand().equals("copy_buffer"))
                .map(Launch::getSizeBytes)
                .toList();
    }
}
