package io.clpulse.ingest.ctest;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.ingest.read.Read;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CtestLogTest {
    private static final String PASSED = "   Passed    0.01 sec";
    private static final String FAILED = "***Failed    0.01 sec";
    private static final String ALL_PASSED = "100% tests passed, 0 tests failed out of 1\n";

    @Test
    void interleavedProcessesAreReadApart() {
        Read read = Read.ofSample("ctest.log");

        assertThat(read.verdicts())
                .containsExactly("Buffer.Maps: pass", "Event.Waits: pass", "script: pass", "Event.Completes: crash");
        assertThat(read.notices()).isEmpty();
    }

    @Test
    void processThatFailsAfterItsTestsPassedFailsTheRun() {
        Read read = Read.of(Read.sample("ctest.log").replace("   Passed    0.01", "***Failed    0.01"));

        assertThat(read.notices())
                .contains("failure: CTest reports Failed for buffers, though none of its tests failed");
    }

    @Test
    void withoutVerboseOutputEachProcessIsATest() {
        Read read = Read.of("""
                    Start 1: greets
                1/4 Test #1: greets ...........***Failed  Required regular expression not found. Regex=[hello
                ]  0.01 sec
                7: goodbye
                    Start 2: absent
                2/4 Test #2: absent ...........***Not Run   0.00 sec
                    Start 3: asserts
                3/4 Test #3: asserts ..........Subprocess aborted***Exception:   0.20 sec
                    Start 4: old
                4/4 Test #4: old ..............***Not Run (Disabled)   0.00 sec
                0% tests passed, 3 tests failed out of 3
                """);

        assertThat(read.verdicts())
                .containsExactly("greets: fail", "absent: not_run", "asserts: crash", "old: disabled");
        assertThat(read.verdict("greets").getOutput()).endsWith("7: goodbye");
        assertThat(read.ending()).isEqualTo(Ending.COMPLETED);
    }

    @Test
    void summaryAloneGivesItsFailuresAndCountsWhatIsMissing() {
        Read read = Read.of(gtest(true) + """
                55% tests passed, 4 tests failed out of 9
                The following tests did not run:
                \t  1 - old (Disabled)
                The following tests FAILED:
                \t  2 - sort (big) (Failed)      gpu slow
                Errors while running CTest
                \t  3 - scan (SEGFAULT)
                \t  4 - fft (Timeout)
                \t  5 - fill (Exit code 0xc0000409
                )
                """);

        assertThat(read.verdicts())
                .endsWith("old: disabled", "sort (big): fail", "scan: crash", "fft: timeout", "fill: crash");
        assertThat(read.notices()).anyMatch(notice -> notice.startsWith("incomplete: CTest counts 9 tests"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            100% tests passed, 0 tests failed out of 1 | PASSED
            100% tests passed out of 3                 | INCOMPLETE
            50% tests passed, 1 tests failed out of 2  | FAILED
            The following tests FAILED:                | FAILED
            Errors while running CTest                 | FAILED
            """)
    void summaryThatStatesMoreThanTheLogHoldsKeepsItFromPassing(String summary, Outcome outcome) {
        assertThat(Read.of(gtest(true) + summary + "\n").outcome()).isEqualTo(outcome);
        assertThat(Read.of(attempt("", PASSED) + summary + "\n").outcome()).isEqualTo(outcome);
    }

    @Test
    void summaryPrintedTwiceCountsOnce() {
        assertThat(Read.of(attempt("", PASSED) + ALL_PASSED + ALL_PASSED).outcome())
                .isEqualTo(Outcome.PASSED);
    }

    @ParameterizedTest
    @ValueSource(strings = {FAILED, "***Timeout   1.00 sec", "***Exception: SegFault  0.01 sec"})
    void passAfterAFailureIsARetryHoweverFarTheFailureGot(String failure) {
        String midTest = gtest(true).substring(0, gtest(true).indexOf("[       OK ] T.b"));
        for (String output : List.of("no device\n", midTest, gtest(false), gtest(true))) {
            Read read = Read.of(attempt(output, failure) + attempt(gtest(true), PASSED) + ALL_PASSED);

            assertThat(read.outcome()).as(output).isEqualTo(Outcome.PASSED);
            assertThat(read.verdicts() + " " + read.notices())
                    .containsPattern(": (fail|crash|timeout)|warning: before a retry that passed");
        }
    }

    @Test
    void onlyTheTestsThatFailedAreRetried() {
        Read read = Read.of(attempt(gtest(false), FAILED) + attempt(gtest(true), PASSED) + ALL_PASSED);

        assertThat(read.verdicts()).containsExactly("T.a: pass", "T.b: fail", "T.a #2: pass", "T.b #2: pass");
        assertThat(read.sink().all(Verdict.class))
                .extracting(Verdict::getRetry)
                .containsExactly(false, false, false, true);
    }

    @Test
    void repeatsAndOtherInvocationsAreNoRetries() {
        String failed = attempt("", FAILED);
        String passed = attempt("", PASSED);
        for (String log : List.of(
                passed + failed,
                failed + "Test project /b\n" + passed + ALL_PASSED,
                failed + "0% tests passed, 1 tests failed out of 1\n" + passed + ALL_PASSED)) {
            Read read = Read.of(log);

            assertThat(read.outcome()).as(log).isEqualTo(Outcome.FAILED);
            assertThat(read.sink().all(Verdict.class)).hasSize(2).noneMatch(Verdict::getRetry);
        }
    }

    @Test
    void repeatWithinARetryDoesNotMakeUpForIt() {
        assertThat(Read.of(attempt(gtest(false), FAILED) + attempt(gtest(false) + gtest(true), FAILED))
                        .outcome())
                .isEqualTo(Outcome.FAILED);
    }

    @Test
    void resultLinesBrokenInTwoAreWhole() {
        Read read = Read.of("""
                    Start 1: a
                1/5 Test #1: a ......***Failed  Required regular expression not found.Regex=[done
                ok
                ]  0.02 sec
                    Start 2: b
                2/5 Test #2: b ......Warning: low memory
                   Passed    0.03 sec
                    Start 3: c
                3/5 Test #3: c ......Exit code 0xc0000409
                ***Exception:   0.04 sec
                    Start 4: d
                make[1]: Entering 4/5 Test #4: d ......***Timeout
                   0.05 sec
                    Start 5: e
                5/5 Test #5: e ......Note: cache is cold   Passed    0.06 sec
                """);

        assertThat(read.verdicts()).containsExactly("a: fail", "b: pass", "c: crash", "d: timeout", "e: pass");
        assertThat(read.sink().all(Verdict.class))
                .extracting(verdict -> verdict.getDurationNs() / 10_000_000)
                .containsExactly(2L, 3L, 4L, 5L, 6L);
        assertThat(read.verdict("a").getMessage()).endsWith("not found.Regex=[done | ok]");
        assertThat(read.verdict("c").getMessage()).isEqualTo("Exception: Exit code 0xc0000409");
    }

    @Test
    void outputOnFailureGivesTheFailingTestsAssertion() {
        Read read = Read.of(attempt("", FAILED) + gtest(false));

        assertThat(read.verdicts()).containsExactly("entry: fail");
        assertThat(read.verdict("entry").getMessage()).isEqualTo("T.b: 7 is not 9");
        assertThat(read.verdict("entry").getLocation()).isEqualTo("t.cc:3");
        assertThat(Read.of(attempt("", FAILED) + Read.sample("cts.log"))
                        .verdict("entry")
                        .getLocation())
                .isEqualTo("profiling/execute.cpp:210");
    }

    @Test
    void outputOfAnUnknownProgramGivesItsTellingEnd() {
        String output = "starting\nsum: sum.c:12: main: Assertion `n > 0' failed.\ncleaning up\n";
        for (String log : List.of(attempt("", FAILED) + output, attempt(output, FAILED))) {
            assertThat(Read.of(log).verdict("entry"))
                    .extracting(Verdict::getMessage, Verdict::getLocation)
                    .containsExactly("sum: sum.c:12: main: Assertion `n > 0' failed.", "sum.c:12");
        }
    }

    @Test
    void entrysOwnFilterIsNoSelectionButOneFromOutsideIs() {
        String log = attempt("Note: Google Test filter = T.*\n" + gtest(true), PASSED);

        assertThat(Read.of(log).info().getSelection()).isEqualTo("--gtest_filter=T.*");
        assertThat(Read.of(log.replace("/b/t", "/b/t \"--gtest_filter=T.*\""))
                        .info()
                        .getSelection())
                .isNull();
    }

    @Test
    void lastTestLogTellsWhatRanAndUnderWhichCommand() {
        Read read = Read.ofSample("ctest-last.log");

        assertThat(read.verdicts())
                .containsExactly(
                        "Image.Reads: pass",
                        "Image.Reads [use_pitches]: crash",
                        "old: disabled",
                        "absent: not_run",
                        "sum: fail");
        assertThat(read.verdict("Image.Reads").getProgram()).isEqualTo("/build/images");
        assertThat(read.verdict("sum").getMessage()).endsWith("Regex=[equal]: 3 values differ");
        assertThat(read.info().getSelection()).isNull();
    }

    @Test
    void lastTestLogThatLacksEitherEndNeverPasses() {
        String sample = Read.sample("ctest-last.log");
        String first = sample.substring(0, sample.indexOf("2/5 Testing"));
        String end = "End testing: Mar 04 05:06 UTC\n";

        assertThat(Read.of(first + end).outcome()).isEqualTo(Outcome.PASSED);
        assertThat(Read.of(first + end).info().getSelection()).isEqualTo("CTest entries 1");
        assertThat(Read.of(first).outcome()).isEqualTo(Outcome.INCOMPLETE);
        assertThat(Read.of(first + first + end).outcome()).isEqualTo(Outcome.INCOMPLETE);
        assertThat(Read.of(first.substring(first.indexOf("[====")) + end).outcome())
                .isEqualTo(Outcome.INCOMPLETE);
    }

    /** It shows no command where there is no output, as without -V. */
    private static String attempt(String output, String result) {
        String verbose = output.isEmpty() ? "" : ("Test command: /b/t\n" + output).replaceAll("(?m)^", "1: ");
        return "    Start 1: entry\n" + verbose + "1/1 Test #1: entry ......" + result + "\n";
    }

    private static String gtest(boolean passes) {
        return """
                [==========] Running 2 tests from 1 test suite.
                [ RUN      ] T.a
                [       OK ] T.a (1 ms)
                [ RUN      ] T.b
                %s T.b (1 ms)
                [==========] 2 tests from 1 test suite ran. (2 ms total)
                [  PASSED  ] %d tests.
                """.formatted(passes ? "[       OK ]" : "t.cc:3: Failure\n7 is not 9\n[  FAILED  ]", passes ? 2 : 1);
    }
}
