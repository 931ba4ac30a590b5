package io.clpulse.ingest.expectations;

import static io.clpulse.schemas.avro.Status.EXPECTED_FAIL;
import static io.clpulse.schemas.avro.Status.FAIL;
import static io.clpulse.schemas.avro.Status.PASS;
import static io.clpulse.schemas.avro.Status.TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.schemas.CollectingSink;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpectationsTest {
    @TempDir
    Path folder;

    private final CollectingSink results = new CollectingSink();

    @ParameterizedTest
    @CsvSource({
        "Fail, FAIL, EXPECTED_FAIL, PASSED",
        "Crash, CRASH, EXPECTED_FAIL, PASSED",
        "Timeout, TIMEOUT, EXPECTED_FAIL, PASSED",
        "Fail, CRASH, CRASH, FAILED",
        "Fail, PASS, UNEXPECTED_PASS, FAILED",
        "Fail, SKIP, SKIP, FAILED",
        "Fail, INCOMPLETE, INCOMPLETE, INCOMPLETE",
        "Pass, FAIL, FAIL, FAILED"
    })
    void aBaselineExcusesOnlyTheFailureThatItLists(String listed, Status actual, Status stored, Outcome outcome)
            throws IOException {
        emit(read("t," + listed, "", "").apply(results), "t", null, actual);

        assertThat(statuses()).containsExactly(stored);
        assertThat(results.outcome(Ending.COMPLETED)).isEqualTo(outcome);
    }

    @ParameterizedTest
    @CsvSource({"PASS, FAIL, PASSED", "FAIL, FAIL, FAILED", "PASS, CRASH, FAILED"})
    void aListedSubtestExcusesItsTestForThatFailureAlone(Status otherSubtest, Status test, Outcome outcome)
            throws IOException {
        RunSink sink = read("t,Fail\nt@add(a- b),Fail", "", "").apply(results);
        emit(sink, "t", "Add(a, b)", FAIL);
        emit(sink, "t", "other", otherSubtest);
        emit(sink, "t", null, test);

        assertThat(results.outcome(Ending.COMPLETED)).isEqualTo(outcome);
    }

    @Test
    void aListedFlakeKeepsItsStatusAndDoesNotFailTheRun() throws IOException {
        RunSink sink = read("", "racy@Part[[:digit:]]", "").apply(results);
        emit(sink, "good", null, PASS);
        emit(sink, "api@racy", "part1", FAIL);
        emit(sink, "api@racy", null, FAIL);

        assertThat(statuses()).containsExactly(PASS, FAIL, FAIL);
        assertThat(results.outcome(Ending.COMPLETED)).isEqualTo(Outcome.PASSED);

        emit(sink, "api@racy", "partd", FAIL);
        assertThat(results.outcome(Ending.COMPLETED)).isEqualTo(Outcome.FAILED);
    }

    @Test
    void aSkipListIsUnanchoredAndSkippingEverythingIsNoPass() throws IOException {
        Expectations expectations = read("", "", "slow");
        emit(expectations.apply(results), "very-slow-test", null, TIMEOUT);

        assertThat(expectations.skips("very-slow-test")).isTrue();
        assertThat(expectations.skips("quick")).isFalse();
        assertThat(results.all(Verdict.class).get(0).getMessage()).endsWith("skips.txt:1 (it gave timeout)");
        assertThat(results.outcome(Ending.COMPLETED)).isEqualTo(Outcome.INCOMPLETE);
    }

    @Test
    void aFileAsWindowsSavesItReadsTheSame() throws IOException {
        emit(read("\uFEFF# known\r\n\r\n  t , fail \r\n", "", "").apply(results), "t", null, FAIL);

        assertThat(statuses()).containsExactly(EXPECTED_FAIL);
    }

    @Test
    void aWrongLineIsRefusedWithItsFileAndNumber() throws IOException {
        assertThatThrownBy(() -> read("# c\nt", "", ""))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("fails.txt:2: expected NAME,STATUS");
        assertThatThrownBy(() -> read("t,Broken", "", "")).hasMessageContaining("fails.txt:1: unknown status Broken");
        assertThatThrownBy(() -> read("t,Fail\nt,Crash", "", ""))
                .hasMessageContaining("fails.txt:2: t is already listed on line 1");
        assertThatThrownBy(() -> read("", "ok\nadd(", ""))
                .hasMessageContaining("flakes.txt:2: not a regular expression");
        assertThatThrownBy(() -> read("", "racy|", ""))
                .hasMessageContaining("flakes.txt:1: this pattern matches every test");
        Path wide = Files.writeString(folder.resolve("wide.txt"), "t,Fail", StandardCharsets.UTF_16);
        assertThatThrownBy(() -> Expectations.read(List.of(wide), List.of(), List.of()))
                .hasMessageEndingWith("save it as UTF-8");
    }

    @Test
    void aWrittenPatternMatchesItsNameAndNoLongerOne() throws IOException {
        Random random = new Random(5);
        String signs = "ab1 ,@#\\.+*?()|[]{}^$-&:é";
        for (int round = 0; round < 300; round++) {
            StringBuilder name = new StringBuilder("t");
            random.ints(1 + random.nextInt(10), 0, signs.length()).forEach(at -> name.append(signs.charAt(at)));
            Expectations expectations = read("", "", ExpectationLines.pattern(name.toString(), null));

            assertThat(expectations.skips(name.toString())).as(name.toString()).isTrue();
            assertThat(expectations.skips(name + "x")).as(name.toString()).isFalse();
        }
    }

    @Test
    void anEntrysLineExcusesOneDeathButNoOtherFailureNorAMissingProgram() throws IOException {
        RunSink sink = read("Basic,Fail\nBasic@b,Fail\nApi,Crash\nCL_DEVICE_TYPE_CPU- Images@i,Fail", "", "")
                .apply(results);

        emitInEntry(sink, "Basic@b", Status.FAIL);
        emitInEntry(sink, "Basic@c", Status.FAIL);
        emitInEntry(sink, "Basic", Status.FAIL);
        emitInEntry(sink, "Api@x", Status.CRASH);
        emitInEntry(sink, "Api@y", Status.CRASH);
        emitInEntry(sink, "Images@i", Status.FAIL);

        assertThat(statuses())
                .containsExactly(EXPECTED_FAIL, Status.FAIL, Status.FAIL, EXPECTED_FAIL, Status.CRASH, EXPECTED_FAIL);
    }

    @ParameterizedTest
    @CsvSource({
        "Basic@b, b, , clpulse suite",
        "b, Basic@b, --shard 1/2, Put the entry's name",
        "basic@b, Basic@b, , Case matters",
        "Basic@b, Api@b, --shard 1/2, Only a part of the suite ran (--shard 1/2)",
        "Basic@b, Api@b, , another suite"
    })
    void aBaselineThatMatchesNothingGetsAWarningWithItsLikelyCause(
            String listed, String test, String selection, String hint) throws IOException {
        Expectations expectations = read(listed + ",Fail", "", "");

        emit(expectations.apply(results), test, null, Status.PASS);
        assertThat(expectations.warnings(selection)).singleElement().asString().contains("fails.txt", hint);

        emit(expectations.apply(results), listed, null, Status.FAIL);
        assertThat(expectations.warnings(selection)).as("another run matched").isEmpty();
    }

    private static void emitInEntry(RunSink sink, String test, Status status) {
        Verdict verdict = Payloads.verdict(test, null, 1, status);
        verdict.setProgram(test.replaceFirst("@.*", ""));
        sink.emit(verdict);
    }

    private Expectations read(String fails, String flakes, String skips) throws IOException {
        return Expectations.read(
                List.of(Files.writeString(folder.resolve("fails.txt"), fails)),
                List.of(Files.writeString(folder.resolve("flakes.txt"), flakes)),
                List.of(Files.writeString(folder.resolve("skips.txt"), skips)));
    }

    private static void emit(RunSink sink, String test, String subtest, Status status) {
        sink.emit(Payloads.verdict(test, subtest, 1, status));
    }

    private List<Status> statuses() {
        return results.all(Verdict.class).stream().map(Verdict::getStatus).toList();
    }
}
