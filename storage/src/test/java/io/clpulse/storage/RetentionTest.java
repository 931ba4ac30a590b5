package io.clpulse.storage;

import static io.clpulse.schemas.Topic.EVENTS;
import static io.clpulse.storage.Records.TIME;
import static io.clpulse.storage.Records.event;
import static io.clpulse.storage.Records.launch;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.EvidenceChunk;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.storage.commit.ArchiveSite;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RetentionTest {
    private static final LocalDate NEXT_DAY = LocalDate.of(2025, 3, 5);

    @Test
    void oldLaunchesGoAndAResendDoesNotBringThemBack(@TempDir Path directory) {
        Archive archive = Archive.open(directory);
        byte[][] run = {
            event("r", 0, launch(1)),
            event("r", 1, Payloads.verdict("t", null, 1, Status.PASS)),
            event("r", 2, TIME.plus(Duration.ofDays(1)), launch(2))
        };
        Records.store(archive, EVENTS, run);
        Retention retention = new Retention(Set.of("launches"), NEXT_DAY, labels -> false);
        List<Retention.Dropped> foreseen = retention.preview(ArchiveSite.of(directory));

        assertThat(archive.prune(retention))
                .isEqualTo(foreseen)
                .extracting(Retention.Dropped::rows)
                .containsExactly(1L);

        Records.store(archive, EVENTS, run);

        try (Database database = archive.openDatabase()) {
            assertThat(Records.rows(database, "SELECT seq, kind FROM events ORDER BY seq"))
                    .containsExactly("[1, verdict]", "[2, launch]");
        }
        assertThat(directory.resolve("launches/date=2025-03-04")).isEmptyDirectory();
        assertThat(archive.prune(retention)).isEmpty();
    }

    @Test
    void verdictsGoOnceTheirRunHasEndedAndAResendDoesNotBringThemBack(@TempDir Path directory) {
        Archive archive = Archive.open(directory);
        SampleLab.fill(archive);
        Records.store(archive, EVENTS, event("unsummarised", 0, Payloads.verdict("t", null, 1, Status.FAIL)));
        archive.compact();

        assertThat(archive.prune(new Retention(Set.of("verdicts"), NEXT_DAY.minusDays(1), run -> false)))
                .isEmpty();
        assertThat(archive.prune(new Retention(Set.of("verdicts"), NEXT_DAY, run -> false)))
                .extracting(Retention.Dropped::rows)
                .containsExactly(24L);
        SampleLab.fill(archive);

        try (Database database = archive.openDatabase()) {
            assertThat(Records.rows(database, "SELECT run_id FROM verdicts")).containsExactly("[unsummarised]");
            assertThat(database.prunings().tookVerdictsOf("gpu-a3")).isTrue();
            assertThat(database.prunings().tookVerdictsOf("unsummarised")).isFalse();
        }
    }

    @Test
    void aBranchRunTakesOnlyTheEvidenceThatNoOtherRunGave(@TempDir Path directory) throws IOException {
        Archive archive = Archive.open(directory);
        RunSummary summary = Records.run(Outcome.FAILED);
        summary.setEnding(Ending.COMPLETED);
        summary.getInfo().setBranch("fix");
        Records.store(archive, Topic.SUMMARIES, Records.summary("branch", 3, 0, 1, summary));
        UpkeptArchive.give(archive, "main", "shared");
        UpkeptArchive.give(archive, "other", "of main");
        List<EvidenceChunk> chunks = new ArrayList<>(StoredEvidenceTest.chunks("shared".getBytes(UTF_8)));
        chunks.addAll(StoredEvidenceTest.chunks("own".getBytes(UTF_8)));
        Records.store(archive, EVENTS, StoredEvidenceTest.events("branch", chunks));

        archive.prune(new Retention(Set.of("branch_runs"), NEXT_DAY, run -> "fix".equals(run.getBranch())));

        assertThat(UpkeptArchive.files(directory.resolve("_evidence")))
                .containsExactlyInAnyOrder(
                        UpkeptArchive.piece(directory, "shared"), UpkeptArchive.piece(directory, "of main"));
        assertThat(IntegrityCheck.of(ArchiveSite.of(directory)).problems()).isEmpty();
    }

    @Test
    void whatHistoryRestsOnCannotBePruned() {
        assertThatThrownBy(() -> new Retention(Set.of("test_summaries"), NEXT_DAY, run -> false))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("cannot prune 'test_summaries'; choose from launches");
    }
}
