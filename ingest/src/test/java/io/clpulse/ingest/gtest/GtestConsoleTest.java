package io.clpulse.ingest.gtest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.clpulse.ingest.read.Read;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Totals;
import io.clpulse.schemas.avro.Verdict;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GtestConsoleTest {
    private static final String PASSING = """
            [==========] Running 1 test from 1 test suite.
            [ RUN      ] A.One
            [       OK ] A.One (1 ms)
            [==========] 1 test from 1 test suite ran. (1 ms total)
            [  PASSED  ] 1 test.
            """;
    private static final String CRASHING = """
            [==========] Running 2 tests from 1 test suite.
            [ RUN      ] A.One
            """;

    @Test
    void verdictsCountOnceAndOnlyForTheOpenTest() {
        Read read = Read.ofSample("gtest.log");

        assertThat(read.verdicts())
                .containsExactly(
                        "Buffer.Maps: pass",
                        "Buffer.HoldsHalves: skip",
                        "Buffer.DISABLED_Migrates: disabled",
                        "Buffer.RunsAChild: pass",
                        "Wide/Copy.KeepsBytes/0: pass",
                        "Wide/Copy.KeepsBytes/1: fail");
        assertThat(read.totals()).isEqualTo(new Totals(5L, 3L, 1L, 1L));
        assertThat(read.notices()).isEmpty();
        assertThat(read.info().getSelection()).isEqualTo("--gtest_filter=Buffer.*:*Copy*");
    }

    @Test
    void failureKeepsItsMessageLocationParametersAndDuration() {
        Verdict failure = Read.ofSample("gtest.log").verdict("Wide/Copy.KeepsBytes/1");

        assertThat(failure.getMessage()).isEqualTo("Expected equality of these values:\n  copied[9]\n    Which is: 0");
        assertThat(failure.getLocation()).isEqualTo("src/copy_test.cc:71");
        assertThat(failure.getParameters()).isEqualTo("(64, \"slow (9 ms)\")");
        assertThat(failure.getDurationNs()).isEqualTo(2_000_000);
    }

    @Test
    void eachRepeatIsAnIterationAndNoRetry() {
        Read read = Read.ofSample("gtest-repeat.log");

        assertThat(read.verdicts()).containsExactly("Event.Completes: pass", "Event.Completes #2: fail");
        assertThat(read.verdict("Event.Completes").getLocation()).isEqualTo("C:\\tests\\event_test.cc:18");
        assertThat(read.verdict("Event.Completes").getRetry()).isFalse();
        assertThat(read.info().getSeed()).isEqualTo(77);
    }

    @Test
    void excerptOfALongOutputIsBoundedAndKeepsItsEnd() {
        Read read = Read.of(CRASHING + "noise\n".repeat(50_000) + "last words\n[  FAILED  ] A.One (1 ms)\n");

        assertThat(read.verdict("A.One").getOutput()).hasSizeLessThan(1000).endsWith("last words");
    }

    @Test
    void crashStaysVisibleWhenTheNextProgramPassesTheSameTest() {
        Read read = Read.of(CRASHING + PASSING);

        assertThat(read.verdicts()).containsExactly("A.One: incomplete", "A.One #2: pass");
        assertThat(read.outcome()).isEqualTo(Outcome.INCOMPLETE);
    }

    @Test
    void shellsWordOfADeathLandsOnTheTestInFlight() {
        assertThat(Read.of(CRASHING + "ci.sh: line 4:   812 Segmentation fault      (core dumped) ./a\n")
                        .verdicts())
                .containsExactly("A.One: crash");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Aborted (core dumped)", "==41==ERROR: LeakSanitizer: detected memory leaks"})
    void deathAfterACleanSummaryFailsTheRun(String lastWords) {
        assertThat(Read.of(PASSING).outcome()).isEqualTo(Outcome.PASSED);
        assertThat(Read.of(PASSING + lastWords + "\n").outcome()).isEqualTo(Outcome.FAILED);
    }

    @Test
    void failedSetUpFailsTheRunThoughEveryTestPasses() {
        Read read = Read.of(PASSING.replace("[ RUN", "fixture.cc:9: Failure\nno context\n[ RUN"));

        assertThat(read.verdicts()).containsExactly("A.One: pass");
        assertThat(read.notices()).containsExactly("failure: a failure outside any test: no context");
    }

    @Test
    void summaryThatCountsMoreTestsThanTheLogShowsKeepsItFromPassing() {
        Read read = Read.of(PASSING.replace("1 test from", "3 tests from"));

        assertThat(read.outcome()).isEqualTo(Outcome.INCOMPLETE);
        assertThat(read.notices()).singleElement().asString().contains("tests: 3 stated, 1 found");
    }

    @Test
    void briefOutputGivesItsFailuresEvenAfterAnotherProgram() {
        Read read = Read.of(PASSING + """
                b.cc:3: Failure
                wrong
                [  FAILED  ] B.Two (1 ms)
                [==========] 4 tests from 1 test suite ran. (1 ms total)
                [  PASSED  ] 3 tests.
                """);

        assertThat(read.verdict("B.Two").getMessage()).isEqualTo("wrong");
        assertThat(read.totals()).isEqualTo(new Totals(5L, 4L, 1L, 0L));
    }

    @Test
    void summaryWithoutTimesAddsNoVerdicts() {
        String untimed = Read.sample("gtest.log").replaceAll("(?m) \\(\\d+ ms( total)?\\)$", "");

        assertThat(Read.of(untimed).verdicts())
                .isEqualTo(Read.ofSample("gtest.log").verdicts());
    }

    @Test
    void openCvGivesItsDeviceSkipsLaunchesAndStatistics() {
        Read read = Read.ofSample("opencv.log");

        assertThat(read.verdicts())
                .containsExactly("OCL_Blur.Box/0: pass", "OCL_Blur.Box/1: skip", "OCL_Blur.Box/2: fail");
        assertThat(read.info())
                .extracting(RunInfo::getDevice, RunInfo::getPlatform, RunInfo::getDriverVersion, RunInfo::getRevision)
                .containsExactly("Acme A1", "Acme OpenCL", "31.4", "4.9.0-12-g0123abc");
        assertThat(read.launches())
                .extracting(
                        Launch::getTest,
                        Launch::getKernel,
                        Launch::getGlobalSize,
                        Launch::getLocalSize,
                        Launch::getError)
                .containsExactly(
                        tuple("OCL_Blur.Box/0", "box", "640x480", "16x8", null),
                        tuple("OCL_Blur.Box/2", "box", "8192", null, -54));
        assertThat(read.measurements()).contains("perf_median = 1250000.0 ns", "perf_samples = 25.0 count");
    }

    @Test
    void gtestParallelListsAFailureTwiceAndItCountsOnce() {
        Read read = Read.ofSample("gtest-parallel.log");

        assertThat(read.verdicts()).containsExactly("Buffer.Maps: pass", "Buffer.Fills: pass", "Buffer.Reads: fail");
        assertThat(read.verdict("Buffer.Reads").getMessage()).isEqualTo("byte 3 differs");
        assertThat(Read.of("[1/1] A.One (1 ms)\nFAILED TESTS (1/1):\n").outcome())
                .isEqualTo(Outcome.FAILED);
    }
}
