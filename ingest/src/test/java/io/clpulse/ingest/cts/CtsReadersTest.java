package io.clpulse.ingest.cts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.clpulse.ingest.read.Read;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Totals;
import io.clpulse.schemas.avro.Verdict;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CtsReadersTest {
    private static final String HEADER = """
             Initializing random seed to 0.
            Requesting GPU device based on command line for platform index 0 and device index 0
            """;
    private static final String STAMPS = "CL_PROFILING_COMMAND_QUEUED: 0 CL_PROFILING_COMMAND_SUBMIT: 2"
            + " CL_PROFILING_COMMAND_START: 3 CL_PROFILING_COMMAND_END: 4 CL_DEVICE_PROFILING_TIMER_RESOLUTION: 1\n";

    @Test
    void innerLinesAreNeitherStartsNorVerdicts() {
        Read read = Read.ofSample("cts.log");

        assertThat(read.verdicts())
                .containsExactly("copy_array: pass", "copy_array_to_image: pass", "pipes: skip", "execute: fail");
        assertThat(read.verdict("execute").getLocation()).isEqualTo("profiling/execute.cpp:210");
        assertThat(read.totals()).isEqualTo(new Totals(3L, 2L, 1L, null));
        assertThat(read.notices()).isEmpty();
    }

    @Test
    void deviceKeepsItsCommasAndLosesItsDriverVersion() {
        assertThat(Read.ofSample("cts.log").info())
                .extracting(RunInfo::getDevice, RunInfo::getDriverVersion)
                .containsExactly("Acme A1, rev 2", "DRM 3.5.0, LLVM 17.0.1");
    }

    @Test
    void profilingStampsBecomeLaunches() {
        assertThat(Read.ofSample("cts.log").launches())
                .extracting(Launch::getTest, Launch::getCommand, Launch::getSizeBytes, Payloads::deviceTimeNs)
                .containsExactly(tuple("copy_array", "copy_buffer", 1024L, 800L));
    }

    @Test
    void failuresWithoutAVerdictLineAreFailures() {
        Read read = Read.of(HEADER + """
                one...
                one passed
                clFinish failed: -5two...
                ERROR: Unable to create testing context! (CL_OUT_OF_HOST_MEMORY from harness.cpp:9)
                three...
                three PASSED
                PASSED 2 of 2 tests.
                """);

        assertThat(read.verdicts()).containsExactly("one: fail", "two: fail", "three: pass");
    }

    @Test
    void testThatPassesDespiteAnErrorIsAWarning() {
        Read read = Read.of(HEADER + "one...\nERROR: lane 3 differs\none passed\nPASSED test.\n");

        assertThat(read.outcome()).isEqualTo(Outcome.PASSED);
        assertThat(read.notices()).containsExactly("warning: passed, but printed ERROR: lane 3 differs");
    }

    @Test
    void programThatNeverReachesATestFailsTheRun() {
        String passing = HEADER + "one...\none passed\nPASSED test.\n";

        assertThat(Read.of(passing + HEADER + "ERROR: clGetDeviceIDs failed!\n" + passing)
                        .outcome())
                .isEqualTo(Outcome.FAILED);
        assertThat(Read.of(passing + HEADER + "Test failed while initialization\nFAILED 4 of 4 tests.\n")
                        .outcome())
                .isEqualTo(Outcome.FAILED);
        assertThat(Read.of(passing + HEADER + "Test skipped while initialization\nSKIPPED 4 of 4 tests.\n")
                        .outcome())
                .isEqualTo(Outcome.PASSED);
    }

    @Test
    void underWorkerThreadsLaunchesBelongToNoTest() {
        Read read = Read.of(HEADER + "Spawning worker thread 0\ncopy_array...\nset size: 4: copy_image...\n" + STAMPS
                + "copy_image FAILED\nTesting rows...\ncopy_array passed\nFAILED 1 of 2 tests.\n");

        assertThat(read.verdicts()).containsExactly("copy_image: fail", "copy_array: pass");
        assertThat(read.launches())
                .extracting(Launch::getTest, Launch::getQueuedNs)
                .containsExactly(tuple(null, null));
    }

    @Test
    void pasteWithoutAHeaderGivesTheTestsThatHaveVerdicts() {
        assertThat(Read.of("linking...\none...\none passed\ntwo...\ntwo FAILED\nFAILED 1 of 2 tests.\n")
                        .verdicts())
                .containsExactly("one: pass", "two: fail");
    }

    @Test
    void mathRowsAndConversionsAreSubtests() {
        Read read = Read.of(HEADER + """
                cbrt...
                  7:            cbrt fp32     ........1 warning generated.
                ........passed        1.50 @ 0x1p+3
                  8:            cbrt fp64     ....
                ERROR: cbrt: 9.000000 ulp error at 0x1p+9
                .cbrt FAILED
                conversions...
                Building convert_int_sat( float ) test
                Building convert_int2_sat( float2 ) test
                Testing... .done.
                \tWimp pass
                Building convert_long_rtz( double ) test
                \t *** 2) convert_longn_rtz( doublen ) FAILED **
                conversions FAILED
                FAILED 2 of 2 tests.
                """);

        assertThat(read.verdicts())
                .containsExactly(
                        "cbrt > fp32: pass",
                        "cbrt > fp64: fail",
                        "cbrt: fail",
                        "conversions > convert_int_sat(float): pass",
                        "conversions > convert_long_rtz(double): fail",
                        "conversions: fail");
        assertThat(read.measurements()).containsExactly("worst_error = 1.5 ulp");
    }

    @Test
    void jsonWithUnescapedStringsIsRead() {
        Read read = Read.ofSample("cts.json");

        assertThat(read.verdicts()).containsExactly("loop: pass", "pipes: skip", "barrier: fail");
        assertThat(read.info().getSuite()).isEqualTo("cts-basic");
    }

    @Test
    void resultPageGivesItsFactsAndItsStatus() {
        Read read = Read.ofSample("cts-page.txt");

        assertThat(read.info())
                .extracting(
                        RunInfo::getSuite,
                        RunInfo::getSuiteVersion,
                        RunInfo::getJob,
                        RunInfo::getRevision,
                        RunInfo::getStartedAt)
                .containsExactly(
                        "cts-basic", "1a2b3c4d", "Job 7", "0123456789abcde", Instant.parse("2025-03-04T00:00:00Z"));
        assertThat(read.notices()).containsExactly("failure: the page gives the status CRASH");
    }

    @Test
    void conformanceLogKeepsTheSameNameInTwoProgramsApart() {
        assertThat(Read.ofSample("conformance.log").verdicts())
                .containsExactly("Basic/int: pass", "Headers: pass", "Printf/int: crash");
    }

    @Test
    void conformanceConsoleGivesAVerdictForEachProgram() {
        Read read = Read.of("""
                (04-Mar 05:06:07)     BEGIN  Half Ops    : ..:
                               PASSED 2 of 2 tests.
                (04-Mar 05:06:09)     PASSED Half Ops    : (  2s, test   1/3)
                (04-Mar 05:06:09)     BEGIN  Headers     : (04-Mar 05:06:10)     PASSED Headers     : (  1s, test   2/3)
                (04-Mar 05:06:10)     BEGIN  Math        :
                           ==> cbrt FAILED
                (04-Mar 05:06:19)     FAILED Math        : (  9s, test   3/3)
                (04-Mar 05:06:19) Testing complete.  1 failures for 3 tests.
                """);

        assertThat(read.verdicts()).containsExactly("Half Ops: pass", "Headers: pass", "Math: fail");
        assertThat(read.notices()).isEmpty();
    }

    @Test
    void errorGluedToItsVerdictIsTheMessage() {
        Read read = Read.of(HEADER + """
                one...
                ERROR: wrong CL_KERNEL_COUNT! (api.cpp:7)one FAILED
                two...
                lane 3 holds garbagetwo FAILED
                three...
                ERROR: lane 4 differs!three passed
                four...
                no images herefour test not supported
                FAILED 2 of 3 tests.
                """);

        assertThat(read.sink().all(Verdict.class))
                .extracting(Verdict::getMessage, Verdict::getLocation)
                .containsExactly(
                        tuple("ERROR: wrong CL_KERNEL_COUNT! (api.cpp:7)", "api.cpp:7"),
                        tuple("lane 3 holds garbage", null),
                        tuple(null, null),
                        tuple("no images here", null));
        assertThat(read.notices()).containsExactly("warning: passed, but printed ERROR: lane 4 differs!");
    }

    @Test
    void errorThatOnlyEndsLikeAVerdictIsKeptWhole() {
        Read read = Read.of(HEADER + "copy...\nERROR: test_copy FAILED\ncopy FAILED\nFAILED test.\n");

        assertThat(read.verdict("copy").getMessage()).isEqualTo("ERROR: test_copy FAILED");
    }

    @ParameterizedTest
    @ValueSource(strings = {"139", "134", "-11", "-1073741819", "3221225477", "0xC0000005"})
    void rowThatEndsBySignalIsACrashWhereverItDied(String code) {
        assertThat(row("int...\n", "==> FAILED: " + code).verdicts()).containsExactly("Basic/int: crash");

        Read late = row("int...\nint FAILED\nFAILED test.\n", "==> FAILED: " + code);
        assertThat(late.verdicts()).containsExactly("Basic/int: fail", "Basic: crash");
        assertThat(late.verdict("Basic").getMessage())
                .matches("the program died of (signal (6|11)|exception 0xC0000005)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "11", "-1", "255", "226"})
    void rowThatEndsWithAnyOtherNumberIsAFailure(String code) {
        assertThat(row("", "==> FAILED: " + code).verdicts()).containsExactly("Basic: fail");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "==> ERROR: Test returned 0, but number of FAILED lines reported is 139.",
                "FAILED 139 of 200 tests."
            })
    void countOfFailuresIsNoSignal(String count) {
        assertThat(row("int...\nint FAILED\n" + count + "\n", "==> FAILED: 139").verdicts())
                .containsExactly("Basic/int: fail");
    }

    @Test
    void suiteThatSkipsItselfSaysSoWithItsCountAndReason() {
        String skipped = "Test skipped while initialization\nSKIPPED 17 of 17 tests.\n";
        Read read = Read.of(HEADER + skipped);

        assertThat(read.notices()).containsExactly("warning: the suite skipped itself, with its 17 tests");
        assertThat(read.totals().getSkipped()).isEqualTo(17);
        assertThat(read.outcome()).isEqualTo(Outcome.INCOMPLETE);

        Read listed = row("Device does not support pipes\n" + skipped, "passed in 1.0s");
        assertThat(listed.verdicts()).containsExactly("Basic: skip");
        assertThat(listed.verdict("Basic").getMessage())
                .isEqualTo("the suite skipped itself, with its 17 tests: Device does not support pipes");
    }

    private static Read row(String output, String ending) {
        return Read.of("(04-Mar 05:06:07) Running Sub Test: Basic\n" + HEADER + output + "(04-Mar 05:06:09) Test Basic "
                + ending + "\n");
    }
}
