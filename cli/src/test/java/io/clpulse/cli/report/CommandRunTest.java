package io.clpulse.cli.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.cli.questions.JunitReport;
import io.clpulse.cli.questions.Ruling;
import io.clpulse.cli.questions.RunResults;
import io.clpulse.cli.questions.StepSummary;
import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.ingest.delivery.Receipt.MarkedFailure;
import io.clpulse.processors.run.RunAggregate;
import io.clpulse.query.questions.TestResult.Standing;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Mark;
import io.clpulse.schemas.avro.Reason;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandRunTest {
    private static final Ruling NO_GATE = new Ruling(false, null, false, List.of());

    private final RunAggregate aggregate = RunAggregate.countsOnly();

    @TempDir
    Path folder;

    private CommandRun run;

    @BeforeEach
    void open() {
        run = new CommandRun(folder.resolve("journal"));
    }

    @Test
    void aRetryAndAMarkFindTheirTestInAJournalOfManyPiles() {
        for (int test = 0; test < 3000; test++) {
            add("t" + test, Status.FAIL, false, "x".repeat(2000));
        }
        for (int test = 1; test < 3000; test++) {
            add("t" + test, Status.PASS, true, "");
        }
        run.add(new MarkedFailure("t0", null, Status.FAIL, Mark.NEW, Reason.NO_HISTORY, "why", null));

        assertThat(end(Ending.COMPLETED, 1).counts())
                .isEqualTo(Map.of(
                        new Standing(Status.FAIL, true, false, Mark.NEW), 1L,
                        new Standing(Status.FAIL, false, true, null), 2999L));
        assertThat(folder.toFile().list()).hasSizeGreaterThan(1);
    }

    @Test
    void aCrashThatARetryDoesNotExcuseIsRedUnderAGateAlone() {
        add("t", Status.CRASH, false, "SIGSEGV");
        add("t", Status.PASS, true, "");
        run.add(new MarkedFailure("t", null, Status.CRASH, Mark.NEW, Reason.FIRST_CRASH, "never before", null));
        RunResults results = end(Ending.COMPLETED, 1);

        assertThat(junit(results, NO_GATE)).contains("<flakyFailure", "errors=\"0\"");
        assertThat(junit(results, new Ruling(true, "Gate failed", true, List.of())))
                .contains("<error type=\"crash\"", "new: never before", "errors=\"1\"");
    }

    @Test
    void anInterruptedRunOrANewSkipIsRedThoughEveryTestPassed() {
        add("t", Status.PASS, false, "");

        assertThat(junit(end(Ending.INTERRUPTED, 1), NO_GATE)).contains("errors=\"1\"", "it was interrupted");
        assertThat(junit(end(Ending.COMPLETED, 0), new Ruling(true, "Gate failed: 1 new skip.", true, List.of())))
                .contains("errors=\"1\"", ">Gate failed: 1 new skip.<");
    }

    @Test
    void aSummaryShrinksToItsLimitAndKeepsWhatIsNew() {
        for (int test = 0; test < 3000; test++) {
            add("known" + test, Status.EXPECTED_FAIL, false, "old");
        }
        add("fresh", Status.FAIL, false, "wrong");
        StepSummary summary = new StepSummary(List.of(end(Ending.COMPLETED, 1)), NO_GATE);

        assertThat(summary.markdown(1 << 20)).contains("known999");
        assertThat(summary.markdown(2000)).hasSizeLessThan(2000).contains("fresh", "more tests");
        assertThat(summary.markdown(0)).startsWith("# Failed");
    }

    private void add(String test, Status status, boolean retry, String message) {
        Verdict verdict = Payloads.verdict(test, null, retry ? 2 : 1, status);
        verdict.setRetry(retry);
        verdict.setMessage(message);
        add(verdict);
    }

    private void add(SpecificRecord payload) {
        Event event = new Event("run", aggregate.lastSeq() + 1, Instant.EPOCH, payload);
        aggregate.add(event);
        run.add(event);
    }

    private RunResults end(Ending ending, int regressions) {
        add(new RunFinished(ending));
        Receipt receipt = new Receipt(regressions, List.of(), 0, 0, List.of(), List.of(), null, null);
        return run.results("run", aggregate.summary(), receipt, List.of());
    }

    private static String junit(RunResults results, Ruling ruling) {
        StringWriter text = new StringWriter();
        JunitReport.print(List.of(results), ruling, new PrintWriter(text));
        return text.toString();
    }
}
