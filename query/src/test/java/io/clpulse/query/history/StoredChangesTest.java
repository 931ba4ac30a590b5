package io.clpulse.query.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.query.questions.ArchiveFixture;
import io.clpulse.schemas.avro.FailureMark;
import io.clpulse.schemas.avro.Reason;
import io.clpulse.schemas.avro.Status;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StoredChangesTest extends ArchiveFixture {
    @Test
    void aChangesOwnEarlierFailuresConvictAFlakeAndAnothersDoNot() {
        archive.history(Map.of("steady", "P".repeat(20), "flaky", "PFPPPPFPPPPPPFPPPPPP"));
        for (int attempt = 0; attempt < 12; attempt++) {
            propose("breaks-it", Status.FAIL);
            propose("harmless", Status.PASS);
        }
        String guilty = propose("breaks-it", Status.FAIL);
        String unlucky = propose("harmless", Status.FAIL);

        Histories histories = new Histories(archive.database());

        assertThat(histories.marks(StoredRun.byId(archive.database(), guilty).orElseThrow()))
                .map(FailureMark::getReason)
                .containsExactly(Reason.BEYOND_RATE);
        assertThat(histories.marks(StoredRun.byId(archive.database(), unlucky).orElseThrow()))
                .map(FailureMark::getReason)
                .containsExactly(Reason.KNOWN_FLAKE);
    }

    private String propose(String branch, Status flaky) {
        return archive.run(21, info -> info.setBranch(branch))
                .test("steady", Status.PASS)
                .test("flaky", flaky)
                .end();
    }
}
