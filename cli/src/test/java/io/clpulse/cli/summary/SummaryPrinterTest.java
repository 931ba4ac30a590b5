package io.clpulse.cli.summary;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.processors.run.RunAggregate;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunStarted;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SummaryPrinterTest {
    private final RunInfo info =
            RunInfo.newBuilder().setSuite("maths").setDevice("GPU").build();
    private final RunAggregate run = RunAggregate.detailed();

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
                  3 tests (1 pass, 2 fail), 1 subtest (1 fail), 2 launches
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

    private String print(Ending ending) {
        add(new RunFinished(ending));
        StringWriter text = new StringWriter();
        new SummaryPrinter(new PrintWriter(text)).print("id", run, Purpose.TESTS);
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
