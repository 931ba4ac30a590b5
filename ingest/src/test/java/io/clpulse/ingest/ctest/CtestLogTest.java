package io.clpulse.ingest.ctest;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.ingest.read.Read;
import io.clpulse.schemas.avro.Ending;
import org.junit.jupiter.api.Test;

class CtestLogTest {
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
}
