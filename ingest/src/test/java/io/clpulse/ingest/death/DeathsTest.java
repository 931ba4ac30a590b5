package io.clpulse.ingest.death;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.ingest.read.Read;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.Status;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeathsTest {
    /** A program of one test: its lines up to the middle of that test, and its two ends. */
    record Harness(String test, String start, String passes, String fails) {
        String passing() {
            return start + passes;
        }

        @Override
        public String toString() {
            return test;
        }
    }

    private static final Harness GTEST = new Harness(
            "Fft.Aborted",
            "[==========] Running 1 test from 1 test suite.\n[ RUN      ] Fft.Aborted\n",
            "[       OK ] Fft.Aborted (1 ms)\n[==========] 1 test from 1 test suite ran.\n[  PASSED  ] 1 test.\n",
            """
            [  FAILED  ] Fft.Aborted (1 ms)
            [==========] 1 test from 1 test suite ran.
            [  PASSED  ] 0 tests.
            [  FAILED  ] 1 test, listed below:
            [  FAILED  ] Fft.Aborted

             1 FAILED TEST
            """);
    private static final Harness CTS = new Harness(
            "abort",
            "Initializing random seed to 0.\nRequesting GPU device based on command line\nabort...\n",
            "abort passed\nPASSED sub-test.\nPASSED test.\n",
            "abort FAILED\nFAILED sub-test.\nFAILED test.\n");
    private static final Harness ACL =
            new Harness("CL/Killed", "Version = arm_compute_version=v23.05\nRunning [0] 'CL/Killed'\n", """
              Wall clock/Wall clock time:    AVG=1.0 ms
            Executed 1 test(s) (1 passed, 0 expected failures, 0 failed, 0 crashed, 0 disabled) in 0 second(s)
            """, """
            ERROR: ERROR: Expectation 'a == b' failed.
            Executed 1 test(s) (0 passed, 0 expected failures, 1 failed, 0 crashed, 0 disabled) in 0 second(s)
            """);
    static final List<Harness> HARNESSES = List.of(
            GTEST,
            CTS,
            ACL,
            new Harness(
                    "api@clfinish",
                    "## Test: clFinish (./tests/cl/api/finish.c) ##\n",
                    "PIGLIT: {\"result\": \"pass\" }\n",
                    "PIGLIT: {\"result\": \"fail\" }\n"));
    private static final List<Harness> RUNNERS = List.of(
            new Harness(
                    "ctest",
                    "    Start 1: Aborted\n",
                    "1/1 Test #1: Aborted ....   Passed    0.01 sec\n\n100% tests passed, 0 tests failed out of 1\n",
                    """
                    1/1 Test #1: Aborted ....Subprocess aborted***Exception:   0.01 sec
                    ==9==ERROR: AddressSanitizer: SEGV on unknown address
                    free(): invalid pointer

                    0% tests passed, 1 tests failed out of 1

                    The following tests FAILED:
                    \t  1 - Aborted (Subprocess aborted)
                    """),
            new Harness("gtest-parallel", "[1/1] Fft.One (3 ms)\n", "", """
                    [ RUN      ] Fft.One
                    Segmentation fault
                    [1/1] Fft.One returned with exit code 1 (3 ms)
                    FAILED TESTS (1/1):
                    """));
    static final List<Harness> ALL =
            Stream.concat(HARNESSES.stream(), RUNNERS.stream()).toList();

    private static final String RACE = "WARNING: ThreadSanitizer: data race (pid=9)";
    private static final String OVERFLOW = "fft.cc:3:5: runtime error: shift exponent 40 is too large";
    private static final String TOLD_AGAIN =
            "Aborted (core dumped)\nmake: *** [check] Error 134\n##[error]Process completed with exit code 2.\n";

    @ParameterizedTest
    @FieldSource("ALL")
    void aDeathAfterAnySummaryIsOneFailureOutsideTests(Harness harness) throws IOException {
        SoftAssertions softly = new SoftAssertions();
        for (String death : lines("deaths.txt")) {
            for (String log : List.of(harness.passing(), harness.start() + harness.fails())) {
                softly.assertThat(failures(Read.of(log + "releasing\n".repeat(20) + death + "\n" + TOLD_AGAIN)))
                        .as(death)
                        .hasSize(1)
                        .allMatch(failure -> failure.endsWith(death));
            }
        }
        softly.assertAll();
    }

    @ParameterizedTest
    @FieldSource("HARNESSES")
    void aDeathInATestIsItsCrashAndNothingElse(Harness harness) throws IOException {
        for (String death : lines("deaths.txt")) {
            for (String next : List.of("", harness.passing(), GTEST.passing())) {
                Read read = Read.of(harness.start() + death + "\n" + "frame\n".repeat(50) + TOLD_AGAIN + next);

                assertThat(read.verdicts()).as(death).startsWith(harness.test() + ": crash");
                assertThat(failures(read)).as(death).isEmpty();
                if (next.isEmpty()) {
                    assertThat(read.verdict(harness.test()).getMessage())
                            .isEqualTo("the program died during this test: " + death);
                }
            }
        }
    }

    @ParameterizedTest
    @FieldSource("ALL")
    void aBadStatusFailsTheRunUnlessAFailedTestExplainsIt(Harness harness) throws IOException {
        for (String status : lines("statuses.txt")) {
            assertThat(Read.of(harness.passing() + status + "\n").notices())
                    .containsExactly("failure: a step failed, though no test did: " + status);
            assertThat(Read.of(harness.start() + harness.fails() + status + "\n")
                            .notices())
                    .as(status)
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @FieldSource("ALL")
    void chatterIsNothingWhereverItStands(Harness harness) throws IOException {
        for (String line : lines("healthy.txt")) {
            String chatter = line + "\n";
            Read read = Read.of(chatter + harness.start() + chatter + harness.passes() + chatter);

            assertThat(read.notices()).as(line).isEmpty();
            assertThat(read.outcome()).as(line).isEqualTo(Outcome.PASSED);
        }
    }

    @ParameterizedTest
    @FieldSource("HARNESSES")
    void aTestThatOutlivesItsChildPasses(Harness harness) {
        Read read = Read.of(harness.start() + "Assertion failed: n > 0\n" + TOLD_AGAIN + harness.passes());

        assertThat(read.notices()).isEmpty();
        assertThat(read.outcome()).isEqualTo(Outcome.PASSED);
    }

    @ParameterizedTest
    @FieldSource("HARNESSES")
    void aRaceFailsItsTestAndExplainsTheStatus(Harness harness) {
        Read read = Read.of(harness.start() + RACE + "\n" + harness.passes()
                + "ThreadSanitizer: reported 1 warnings\nERROR: Job failed: exit code 66\n");

        assertThat(read.verdicts()).containsExactly(harness.test() + ": fail");
        assertThat(read.verdict(harness.test()).getMessage()).isEqualTo(RACE);
        assertThat(read.notices()).containsExactly("warning: a checker reported in " + harness.test() + ": " + RACE);
    }

    @ParameterizedTest
    @FieldSource("HARNESSES")
    void aRecoverableReportIsOneWarningOnItsTest(Harness harness) {
        for (String report : List.of(OVERFLOW, "==9== Invalid read of size 4")) {
            Read read = Read.of(harness.start() + report + "\n" + report + "4\n" + harness.passes());

            assertThat(read.outcome()).isEqualTo(Outcome.PASSED);
            assertThat(read.sink().all(Notice.class)).singleElement().satisfies(notice -> {
                assertThat(notice.getTest()).isEqualTo(harness.test());
                assertThat(notice.getMessage()).contains(harness.test(), report);
            });
        }
    }

    @Test
    void aDeathTestMayExpectASanitizersError() {
        String log = GTEST.start() + "==9==ERROR: AddressSanitizer: heap-buffer-overflow\n" + GTEST.passes();

        assertThat(Read.of(log).outcome()).isEqualTo(Outcome.FAILED);
        assertThat(Read.of(log.replace("Fft.", "FftDeathTest.")).outcome()).isEqualTo(Outcome.PASSED);
    }

    @Test
    void whatFollowsACrashedProgramKeepsItsOwnTellings() {
        String racing = (GTEST.start() + RACE + "\n" + GTEST.passes()).replace("Aborted", "Races");
        String clean = GTEST.passing().replace("Aborted", "Clean");
        Read read = Read.of(GTEST.start() + "Killed\n" + racing + "Bus error\n" + clean + "Aborted\n");

        assertThat(read.verdicts()).containsExactly("Fft.Aborted: crash", "Fft.Races: fail", "Fft.Clean: pass");
        assertThat(read.verdict("Fft.Aborted").getMessage()).endsWith("Killed");
        assertThat(failures(read))
                .containsExactly(
                        "failure: a program died outside any test: Bus error",
                        "failure: a program died outside any test: Aborted");
    }

    @Test
    void aDeathBetweenALastVerdictAndItsSummaryFailsTheRun() {
        for (Harness harness : List.of(GTEST, CTS, ACL)) {
            String log = harness.start() + harness.passes().lines().findFirst().orElseThrow() + "\nKilled\n";

            assertThat(Read.of(log).verdicts()).containsExactly(harness.test() + ": pass");
            assertThat(failures(Read.of(log))).hasSize(1);
            assertThat(failures(Read.of(log + harness.passing())))
                    .as(harness.test())
                    .hasSize(1);
        }
    }

    @Test
    void briefOutputHasNoStartsToHangAReportOn() {
        String summary = "[==========] 1 test from 1 test suite ran.\n[  PASSED  ] 1 test.\n";

        assertThat(Read.of(OVERFLOW + "\n" + summary).notices())
                .contains("warning: a checker reported outside any test: " + OVERFLOW);
        assertThat(failures(Read.of(RACE + "\n" + summary))).hasSize(1);
    }

    @Test
    void aTimeLimitIsATimeout() {
        assertThat(Read.of(GTEST.start() + "make: *** [check] Error 124\n")
                        .verdict(GTEST.test())
                        .getStatus())
                .isEqualTo(Status.TIMEOUT);
    }

    @Test
    void aDeathAfterCtestsLastEntryCountsThoughTheLogLacksItsSummary() {
        String entries =
                "    Start 1: a\n1/2 Test #1: a ....***Failed 0.01 sec\n    Start 2: b\n2/2 Test #2: b ....   Passed 0.01 sec\n";

        assertThat(Read.of(entries + "Killed\n").notices())
                .containsExactly("failure: a program died outside any test: Killed");
        assertThat(Read.of(entries + "\n50% tests passed, 1 tests failed out of 2\n")
                        .notices())
                .isEmpty();
    }

    @Test
    void aDeathInACtestEntryCountsOnceAndStaysWithIt() {
        String ending = "1/1 Test #1: fft ....Subprocess aborted***Exception:   0.01 sec\n"
                + "0% tests passed, 1 tests failed out of 1\nErrors while running CTest\nmake: *** [test] Error 8\n";
        String death = "1: free(): invalid pointer\n";
        Read atExit = Read.of("    Start 1: fft\n" + GTEST.passing().replaceAll("(?m)^", "1: ") + death + ending);
        Read inTest = Read.of("    Start 1: fft\n" + GTEST.start().replaceAll("(?m)^", "1: ") + death + ending);

        assertThat(atExit.notices())
                .containsExactly("failure: a program died outside any test: free(): invalid pointer");
        assertThat(inTest.notices()).isEmpty();
        assertThat(inTest.verdict(GTEST.test()).getMessage()).endsWith("free(): invalid pointer");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Segmentation fault (core dumped)\n",
                "+ ./fft\nAborted (core dumped)\n+ ./blur\n",
                "./fft_tests: error while loading shared libraries: libfft.so\n##[group]Run ./blur\n",
                "##[group]Run build/fft_tests\n##[error]Process completed with exit code 139.\n##[group]Run ./blur\n",
                "+ ./fft_tests\n##[error]Process completed with exit code 1.\n"
            })
    void aProgramThatDiedWithoutAWordCountsAheadOfOneThatPasses(String before) {
        ALL.forEach(harness ->
                assertThat(failures(Read.of(before + harness.passing()))).hasSize(1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "run_tests.sh: line 3: ccache: command not found\n",
                "setup.sh: line 3: lsb_release: command not found\n",
                "./configure: line 90:  812 Segmentation fault      ./conftest\n",
                "+ clinfo\nSegmentation fault (core dumped)\n+ ./blur\n",
                "Illegal instruction\n-- Performing Test HAVE_AVX512 - Failed\n",
                "make: *** [docs] Error 2\nerror: no such remote\n",
                "Fft.\n  Aborted\n  Killed\n",
                "Selected tests:\n  Aborted\n"
            })
    void earlierStepsTroublesDoNot(String before) {
        assertThat(Read.of(before + GTEST.passing()).notices()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "driver: ERROR: 3 buffers are still mapped",
                "clReleaseContext failed: -34",
                "cp: cannot stat 'out.xml': No such file or directory",
                "ci.sh: line 9: lcov: command not found",
                "ci.sh: line 9:   812 Terminated              Xvfb :99",
                "[1]+  Terminated              python3 -m http.server",
                "==9== ERROR SUMMARY: 2 errors from 1 contexts (suppressed: 0 from 0)",
                OVERFLOW
            })
    void whatOnlyLooksLikeAnErrorIsQuotedInAWarning(String line) {
        Read read = Read.of(GTEST.passing() + line + "\n");

        assertThat(read.outcome()).isEqualTo(Outcome.PASSED);
        assertThat(read.notices())
                .singleElement()
                .asString()
                .startsWith("warning: ")
                .endsWith(line);
    }

    @Test
    void warningsAreBoundedAndHideNoLaterDeath() {
        StringBuilder log = new StringBuilder(GTEST.passing());
        for (int pool = 0; pool < 20_000; pool++) {
            log.append("error: pool ").append(pool).append('\n');
        }
        Read read = Read.of(log + "Killed\n");

        assertThat(read.notices()).hasSize(7).endsWith("failure: a program died outside any test: Killed");
    }

    @Test
    void theIndexFindsACueAtAnyPlace() {
        List<String> cues = List.of("abcab", "bbacc", "cabbage");
        CueIndex index = new CueIndex(cues.stream().map(List::of).toList());
        Random random = new Random(1);
        for (int round = 0; round < 5000; round++) {
            StringBuilder line = new StringBuilder();
            random.ints(random.nextInt(30), 'a', 'd').forEach(line::appendCodePoint);
            line.insert(random.nextInt(line.length() + 1), round % 2 == 0 ? cues.get(round % 3) : "");
            long expected = 0;
            for (int group = 0; group < cues.size(); group++) {
                expected |= line.indexOf(cues.get(group)) >= 0 ? 1L << group : 0;
            }
            assertThat(index.groupsIn(line.toString())).as("%s", line).isEqualTo(expected);
        }
    }

    private static List<String> failures(Read read) {
        return read.notices().stream()
                .filter(notice -> notice.startsWith("failure: "))
                .toList();
    }

    private static List<String> lines(String name) throws IOException {
        try (InputStream stream = DeathsTest.class.getResourceAsStream(name)) {
            return new String(Objects.requireNonNull(stream).readAllBytes(), UTF_8)
                    .lines()
                    .toList();
        }
    }
}
