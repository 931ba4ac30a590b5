package io.clpulse.cli.summary;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.ingest.expectations.Expectations;
import io.clpulse.processors.run.RunAggregate;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.OutcomeRule;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.FindingKind;
import io.clpulse.schemas.avro.KernelFinding;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Mark;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.ProgramBuild;
import io.clpulse.schemas.avro.ProgramForm;
import io.clpulse.schemas.avro.Reason;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunStarted;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.avro.specific.SpecificRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SummaryPrinterTest {
    private final RunInfo info =
            RunInfo.newBuilder().setSuite("maths").setDevice("GPU").build();
    private final RunAggregate run = RunAggregate.detailed();

    private final Map<String, Receipt> receipts = new HashMap<>();

    SummaryPrinterTest() {
        add(new RunStarted(info));
    }

    @Test
    void failuresComeFirstWithTheirCauseAndTheCommandThatRerunsThem() {
        add(kernel("quick", 1_500));
        add(kernel("slow", 2_000_000));
        add(Payloads.measurement("copy", null, 1, "bandwidth", 12.345, "GB/s"));
        add(Payloads.verdict("sometimes", null, 1, Status.PASS));
        add(failure("sometimes", null, 2, "lost a race"));
        add(failure("sin", "large angles", 1, "expected 1\nbut got 2"));
        Verdict parent = failure("sin", null, 1, "1 subtest failed");
        parent.setRerun("clpulse run sin.cl");
        add(parent);

        assertThat(print(Ending.COMPLETED)).isEqualTo("""

                Failures
                  fail sometimes
                      lost a race
                  fail sin
                      1 subtest failed
                      fail large angles
                          expected 1
                          but got 2
                      rerun: clpulse run sin.cl

                Flaky
                  sometimes: failed 1 of 2, in iteration 2

                Slowest kernels (median device time)
                   2.00 ms  slow [64] x1 in sin
                   1.50 us  quick [64] x1 in sin

                Measurements (median)
                       12.3 GB/s  bandwidth in copy

                FAILED: maths on GPU
                  2 tests in 3 executions (1 pass, 2 fail), 1 subtest (1 fail), 2 launches
                  Run id
                """);
    }

    @Test
    void aRunOfSkipsSaysWhyItDidNotPass() {
        add(Payloads.verdict("a", null, 1, Status.SKIP));

        assertThat(print(Ending.COMPLETED)).contains("INCOMPLETE", "No test ran");
    }

    @Test
    void anUntracedRunNeverClaimsZeroLaunches() {
        info.setProperties(Map.of("trace", "not traced: --no-trace"));
        add(Payloads.verdict("a", null, 1, Status.PASS));

        assertThat(print(Ending.COMPLETED)).contains("not traced").doesNotContain("0 launches");
    }

    @Test
    void aTestCannotSteerTheTerminal() {
        add(failure("a\033[2J\nPASSED: all", null, 1, "\033]0;title\007"));

        assertThat(print(Ending.COMPLETED)).doesNotContain("\033", "\007", "\nPASSED");
    }

    @Test
    void thousandsOfFailuresTakeOneScreen() {
        for (int test = 0; test < 5_000; test++) {
            add(Payloads.verdict("test" + test, null, 1, Status.FAIL));
        }

        assertThat(print(Ending.INTERRUPTED).lines())
                .hasSizeLessThan(30)
                .contains("  and 4980 more: see 'clpulse report'", "  It was stopped before its end.");
    }

    @Test
    void whatHistorySaysOfEachFailureComesBeforeTheKernelTimes() {
        add(kernel("quick", 1_500));
        add(failure("sin", null, 1, "wrong"));
        judge(
                3,
                List.of(
                        marked("sin", null, Status.FAIL, Mark.NEW, Reason.PASSED_BEFORE),
                        marked("cos", "large", Status.CRASH, Mark.KNOWN, Reason.FAILED_BEFORE)));

        assertThat(print(Ending.COMPLETED))
                .containsSubsequence(
                        "Failures",
                        "New in this run:",
                        "sin broke",
                        "2 new skips",
                        "Not excused\n  fail sin: passed_before\n",
                        "Excused (3)\n  crash cos / large: failed_before\n  and 2 more",
                        "History\n  Compared with r1.\n",
                        "Slowest kernels",
                        "FAILED: maths on GPU")
                .doesNotContain("--baseline");
    }

    @Test
    void noRunsTimesComeBeforeAnotherRunsFailures() {
        add(kernel("quick", 1_500));
        add(new RunFinished(Ending.COMPLETED));
        RunAggregate second = RunAggregate.detailed();
        second.add(new Event(
                "later",
                0L,
                Instant.EPOCH,
                new RunStarted(RunInfo.newBuilder().setSuite("images").build())));
        second.add(new Event("later", 1L, Instant.EPOCH, failure("blur", null, 1, "wrong")));
        StringWriter text = new StringWriter();
        SummaryPrinter printer = new SummaryPrinter(
                new PrintWriter(text), Purpose.TESTS, new TreeMap<>(Map.of("id", run, "later", second)));

        printer.printOpening();
        printer.printRest(Map.of());

        assertThat(text.toString()).containsSubsequence("Failures in images on unknown", "blur", "Slowest kernels");
    }

    @Test
    void theBaselineLinesForADeadProgramMakeItsRunPassWhenPasted(@TempDir Path folder) throws IOException {
        List<Verdict> verdicts = List.of(
                Payloads.verdict("sum, wide", "1, 2", 1, Status.FAIL),
                Payloads.verdict("sum, wide", null, 1, Status.FAIL),
                Payloads.verdict("load", null, 1, Status.CRASH),
                Payloads.verdict("late", null, 1, Status.NOT_RUN));
        verdicts.forEach(this::add);
        judge(
                0,
                verdicts.stream()
                        .limit(3)
                        .map(verdict -> marked(
                                verdict.getTest(),
                                verdict.getSubtest(),
                                verdict.getStatus(),
                                Mark.NEW,
                                Reason.NOTHING_PASSED))
                        .toList());
        String pasted =
                print(Ending.COMPLETED).split("--baseline file:\n", -1)[1].split("\n\n", -1)[0];
        Path baseline = Files.writeString(folder.resolve("fails.txt"), pasted);

        OutcomeRule outcome = new OutcomeRule();
        RunSink sink = Expectations.read(List.of(baseline), List.of(), List.of())
                .apply(new RunSink() {
                    @Override
                    public void describe(RunInfo facts) {}

                    @Override
                    public void emit(SpecificRecord payload) {
                        outcome.add((Verdict) payload);
                    }
                });
        verdicts.forEach(sink::emit);

        assertThat(outcome.outcome(Ending.COMPLETED)).isEqualTo(Outcome.PASSED);
    }

    @Test
    void aFullReceiptSaysThatThereMayBeMoreNewFailures() {
        judge(
                0,
                IntStream.range(0, 100)
                        .mapToObj(test -> marked("t" + test, null, Status.FAIL, Mark.NEW, Reason.NO_HISTORY))
                        .toList());

        assertThat(print(Ending.COMPLETED).lines())
                .hasSizeLessThan(40)
                .contains("  and at least 80 more: see 'clpulse report'");
    }

    @Test
    void aDeathShowsItsCallAndItsFindingAndAFailedBuildShowsThoughItsTestPassed() {
        add(ProgramBuild.newBuilder()
                .setTest("cos")
                .setBuildId("id")
                .setForm(ProgramForm.BINARY)
                .setApiCall("clBuildProgram")
                .setError(-42)
                .build());
        add(Payloads.verdict("cos", null, 1, Status.PASS));
        add(Verdict.newBuilder()
                .setTest("sin")
                .setStatus(Status.CRASH)
                .setApiCall("clFinish")
                .build());
        add(KernelFinding.newBuilder()
                .setTest("sin")
                .setKind(FindingKind.CRASH)
                .setKernel("reduce")
                .setSummary("it crashes alone")
                .build());

        assertThat(print(Ending.COMPLETED)).startsWith("""

                Failures
                  crash sin
                      during: clFinish
                      finding: crash in kernel reduce: it crashes alone

                Failed builds
                  cos: clBuildProgram failed with CL_INVALID_BINARY
                """);
    }

    private void judge(int excused, List<Receipt.MarkedFailure> marks) {
        receipts.put(
                "id",
                new Receipt(1, List.of("sin broke"), 2, excused, marks, List.of("Compared with r1."), null, null));
    }

    private static Receipt.MarkedFailure marked(String test, String subtest, Status status, Mark mark, Reason reason) {
        return new Receipt.MarkedFailure(test, subtest, status, mark, reason, Names.of(reason), null);
    }

    private String print(Ending ending) {
        add(new RunFinished(ending));
        StringWriter text = new StringWriter();
        SummaryPrinter printer = new SummaryPrinter(new PrintWriter(text), Purpose.TESTS, Map.of("id", run));
        printer.printOpening();
        printer.printRest(receipts);
        return text.toString();
    }

    private void add(Object payload) {
        run.add(new Event("id", run.lastSeq() + 1, Instant.EPOCH, payload));
    }

    private static Verdict failure(String test, String subtest, int iteration, String message) {
        Verdict verdict = Payloads.verdict(test, subtest, iteration, Status.FAIL);
        verdict.setMessage(message);
        return verdict;
    }

    private static Launch kernel(String name, long deviceNs) {
        Launch launch = Payloads.launch("sin", null, 1, Payloads.KERNEL_COMMAND);
        launch.setKernel(name);
        launch.setGlobalSize("64");
        launch.setReportedNs(deviceNs);
        return launch;
    }
}
