package io.clpulse.ingest.gtest;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.ingest.read.Read;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Verdict;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class GtestReportTest {
    @Test
    void xmlGivesStatusesFailuresAndOpenCvFacts() {
        Read read = Read.ofSample("gtest.xml");

        assertThat(read.verdicts())
                .containsExactly(
                        "Blur.Box: pass", "Blur.Wide: skip", "Blur.DISABLED_Old: disabled", "Blur.Gauss/1: fail");
        assertThat(read.verdict("Blur.Gauss/1"))
                .extracting(Verdict::getMessage, Verdict::getLocation, Verdict::getParameters)
                .containsExactly("the images differ", "blur.cc:33", "(3, 5)");
        assertThat(read.measurements()).containsExactly("perf_median = 1250000.0 ns");
        assertThat(read.info())
                .extracting(RunInfo::getSuite, RunInfo::getDevice, RunInfo::getStartedAt)
                .containsExactly("opencv-imgproc", "Acme A1", Instant.parse("2025-03-04T05:06:07Z"));
        assertThat(read.notices()).isEmpty();
    }

    @Test
    void completedTestWithFailuresInJsonHasFailed() {
        Read read = Read.ofSample("gtest.json");

        assertThat(read.verdicts())
                .containsExactly("Buffer.Maps: pass", "Buffer.HoldsHalves: skip", "Buffer.Reads: fail");
        assertThat(read.verdict("Buffer.Reads").getLocation()).isEqualTo("src/buffer_test.cc:12");
    }

    @Test
    void listingOfTestsIsNoPass() {
        Read read = Read.of("<testsuites tests=\"1\" name=\"AllTests\"><testsuite name=\"A\">"
                + "<testcase name=\"One\" file=\"a.cc\" line=\"3\"/></testsuite></testsuites>");

        assertThat(read.verdicts()).containsExactly("A.One: not_run");
    }

    @Test
    void gtestParallelJsonGivesEveryAttempt() {
        assertThat(Read.ofSample("gtest-parallel.json").verdicts())
                .containsExactly("Buffer.Maps: pass", "Buffer.Maps #2: fail");
    }
}
