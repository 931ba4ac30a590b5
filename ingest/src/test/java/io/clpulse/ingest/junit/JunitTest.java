package io.clpulse.ingest.junit;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.ingest.read.Read;
import io.clpulse.schemas.avro.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JunitTest {
    @Test
    void eachAttemptIsAVerdict() {
        Read read = Read.ofSample("junit.xml");

        assertThat(read.verdicts())
                .containsExactly(
                        "Solver.converges: pass",
                        "Solver.resumes: fail",
                        "Solver.resumes #2: pass",
                        "Solver.usesHalves: skip",
                        "Solver.scales: fail",
                        "Solver.scales #2: fail");
        assertThat(read.verdict("Solver.converges").getDurationNs()).isEqualTo(1_203_500_000_000L);
        assertThat(read.info().getHost()).isEqualTo("rig-2");
        assertThat(read.notices()).isEmpty();
    }

    @Test
    void passOnARetryMakesUpForTheFailure() {
        assertThat(suite("<testcase name='a'><flakyFailure message='late'/></testcase>")
                        .outcome())
                .isEqualTo(Outcome.PASSED);
    }

    @Test
    void ambiguousTimeIsLeftOutWithAWarning() {
        Read read = suite("<testcase name='a' time='1,234'/>");

        assertThat(read.verdict("S.a").getDurationNs()).isNull();
        assertThat(read.notices()).singleElement().asString().contains("time=\"1,234\"");
    }

    @Test
    void testThatCtestCouldNotStartIsNoSkip() {
        assertThat(suite("<testcase name='a' status='notrun'><skipped message='Unable to find executable'/></testcase>")
                        .verdicts())
                .containsExactly("S.a: not_run");
    }

    @Test
    void failuresThatOnlyTheTotalsOrTheSuiteShowFailTheRun() {
        assertThat(Read.of("<testsuite tests='1' errors='1'><testcase name='a'/></testsuite>")
                        .outcome())
                .isEqualTo(Outcome.FAILED);
        assertThat(suite("<testcase name='a'/><error message='set-up'/>").outcome())
                .isEqualTo(Outcome.FAILED);
    }

    @Test
    void entitiesAreNeverResolved(@TempDir Path folder) throws IOException {
        Path other = Files.writeString(folder.resolve("other.txt"), "from the other file");

        for (String entity : List.of("SYSTEM '" + other.toUri() + "'", "'from the declaration'")) {
            Read read = Read.of("<!DOCTYPE testsuite [<!ENTITY e " + entity + ">]><testsuite name='S'>"
                    + "<testcase name='a'/><testcase name='b'><failure>&e;</failure></testcase></testsuite>");

            assertThat(read.sink().all(Object.class).toString()).doesNotContain("from the");
            assertThat(read.verdicts()).containsExactly("S.a: pass");
            assertThat(read.outcome()).isEqualTo(Outcome.INCOMPLETE);
        }
    }

    private static Read suite(String cases) {
        return Read.of("<testsuite name='S'>" + cases + "</testsuite>");
    }
}
