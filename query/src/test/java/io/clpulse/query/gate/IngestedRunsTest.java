package io.clpulse.query.gate;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.ingest.delivery.IngestedRun;
import io.clpulse.query.questions.ArchiveFixture;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.Status;
import org.junit.jupiter.api.Test;

class IngestedRunsTest extends ArchiveFixture {
    @Test
    void aRunOfTheFirstReleaseStandsOnlyIfItShowsNoExpectationFiles() {
        String plain = archive.run(1, info -> info.setFingerprint("plain"))
                .test("a", Status.FAIL)
                .end();
        archive.run(2, info -> info.setFingerprint("flake"))
                .verdict("a", Status.FAIL, verdict -> verdict.setDeclaredFlake(true))
                .end();
        archive.run(3, info -> info.setFingerprint("baseline"))
                .test("a", Status.EXPECTED_FAIL)
                .end();
        archive.run(4, info -> info.setFingerprint("skip"))
                .verdict("a", Status.SKIP, verdict -> verdict.setMessage("skipped by skips.txt:1"))
                .end();
        String today = archive.run(5, info -> {
                    info.setFingerprint("today");
                    info.setLogDigest("log");
                })
                .test("a", Status.EXPECTED_FAIL)
                .end();
        IngestedRuns runs = new IngestedRuns(archive.database());

        assertThat(runs.fingerprints()).hasSize(5);
        assertThat(runs.fingerprints().stream().flatMap(fingerprint -> runs.find(fingerprint).stream()))
                .containsExactlyInAnyOrder(
                        new IngestedRun(plain, Outcome.FAILED), new IngestedRun(today, Outcome.PASSED));
    }
}
