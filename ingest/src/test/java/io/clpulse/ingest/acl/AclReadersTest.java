package io.clpulse.ingest.acl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.clpulse.ingest.read.Read;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Totals;
import org.junit.jupiter.api.Test;

class AclReadersTest {
    private static final String SILENT = "Running [0] 'A'\nRunning [1] 'B'\n";
    private static final String SUMMARY =
            "Executed 2 test(s) (%d passed, 0 expected failures, %d failed, 0 crashed, 0 disabled) in 1 second(s)\n";

    @Test
    void statusesAreInferredAndAgreeWithTheSummary() {
        Read read = Read.ofSample("acl.log");

        assertThat(read.verdicts())
                .containsExactly(
                        "CL/Add/Small@Shape=4,4:Type=F32: pass",
                        "CL/Add/Known: expected_fail",
                        "CL/Add/FromFile: not_run",
                        "CL/Add/Large: fail",
                        "CL/Add/Halves: crash");
        assertThat(read.notices()).isEmpty();
        assertThat(read.info())
                .extracting(RunInfo::getSuite, RunInfo::getSuiteVersion, RunInfo::getRevision, RunInfo::getSeed)
                .containsExactly("arm_compute_benchmark", "v23.05", "0123456789abcdef", 42L);
    }

    @Test
    void kernelsAreLaunchesInTheOrderThatTheyRan() {
        Read read = Read.ofSample("acl.log");

        assertThat(read.launches())
                .extracting(Launch::getKernel, Launch::getGlobalSize, Launch::getLocalSize, Launch::getReportedNs)
                .containsExactly(tuple("pad", "16x1x1", null, 12_000L), tuple("add", "4x4x1", "2x2x1", 41_500L));
        assertThat(read.measurements()).startsWith("Wall clock/Wall clock time = 750000.0 ns");
    }

    @Test
    void statisticsHaveAUnitEachAndStandForUntimedLaunches() {
        Read read = Read.of("Iterations = 4\nRunning [0] 'A'\n  OpenCLTimer/add GWS[4,1,1] #0:    AVG=90.0000 us,"
                + " STDDEV=140.00 %, MIN=0.0010 s, , MAX=3000.0000 us, , MEDIAN=2.0000 ms\n");

        assertThat(read.launches()).hasSize(3).allMatch(launch -> Payloads.deviceTimeNs(launch) == null);
        assertThat(read.measurements())
                .contains(
                        "OpenCLTimer/add GWS[4,1,1] #0 = 2000000.0 ns",
                        "OpenCLTimer/add GWS[4,1,1] #0 min = 1000000.0 ns");
        assertThat(read.notices()).singleElement().asString().contains("mixes units");
    }

    @Test
    void silentTestsPassOnlyIfTheSummaryLeavesNoOtherWay() {
        assertThat(Read.of(SILENT + SUMMARY.formatted(2, 0)).verdicts()).containsExactly("A: pass", "B: pass");
        assertThat(Read.of(SILENT + SUMMARY.formatted(1, 0)).verdicts())
                .containsExactly("A: incomplete", "B: incomplete");
        assertThat(Read.of(SILENT + "INFO: no file\n" + SUMMARY.formatted(1, 0)).verdicts())
                .containsExactly("A: pass", "B: not_run");
        assertThat(Read.of(SILENT + SUMMARY.formatted(1, 1)).outcome()).isEqualTo(Outcome.FAILED);
    }

    @Test
    void jsonGivesExactStampsDespiteUnescapedTextAndTheSummaryWithinIt() {
        Read read = Read.ofSample("acl.json");

        assertThat(read.verdicts()).containsExactly("CL/Add/Small: pass", "CL/Add/Large: fail");
        assertThat(read.verdict("CL/Add/Large").getMessage()).isEqualTo("Expectation 'name == \"add\"' failed.");
        assertThat(read.launches()).extracting(Payloads::deviceTimeNs).containsExactly(39L, 40L);
        assertThat(read.measurements())
                .containsExactly("PMU Counter/CPU cycles = 120.0 K cycles", "PMU Counter/CPU cycles = 130.0 K cycles");
        assertThat(read.totals()).isEqualTo(new Totals(2L, 1L, 1L, null));
        assertThat(read.ending()).isEqualTo(Ending.COMPLETED);
    }
}
