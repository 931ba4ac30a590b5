package io.clpulse.storage;

import static io.clpulse.schemas.Topic.EVENTS;
import static io.clpulse.storage.UpkeptArchive.SOURCE;
import static io.clpulse.storage.UpkeptArchive.answers;
import static io.clpulse.storage.UpkeptArchive.fileOf;
import static io.clpulse.storage.UpkeptArchive.piece;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.schemas.ContentHash;
import io.clpulse.schemas.EvidenceLimits;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.storage.commit.ArchiveSite;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.DataFile;
import io.clpulse.storage.commit.Keys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class ArchiveCopyTest {
    private static final Retention OLD =
            new Retention(Set.of("verdicts", "evidence"), LocalDate.of(2025, 3, 5), run -> false);

    @TempDir
    Path folder;

    private Path source;
    private Path target;
    private Archive archive;

    @BeforeEach
    void fill() throws IOException {
        source = folder.resolve("archive");
        target = folder.resolve("backups/the lab's [copy]");
        archive = UpkeptArchive.fill(source);
    }

    @Test
    void aCopyHasTheAnswersEvidenceAndDeliveriesAndARepeatCopiesOnlyWhatIsNew() throws IOException {
        Path journal = Files.createDirectory(source.resolve(Archive.DELIVERIES)).resolve("slack.log");
        Files.writeString(journal, "\ncrash 1 1;");
        List<Path> untouched = UpkeptArchive.files(source);

        ArchiveCopy.between(ArchiveSite.of(source), ArchiveSite.of(target));

        assertThat(UpkeptArchive.files(source)).isEqualTo(untouched);
        assertSameAndWhole();
        assertThat(piece(target, SOURCE)).hasContent(SOURCE);
        assertThat(ArchiveCopy.between(ArchiveSite.of(source), ArchiveSite.of(target))
                        .copiedFiles())
                .isZero();

        Records.store(archive, EVENTS, Records.launches("new", 0, 3));
        Files.writeString(journal, "\ncrash 2 -1;");
        try (Database reader = Database.open(target)) {
            assertThat(ArchiveCopy.between(ArchiveSite.of(source), ArchiveSite.of(target))
                            .copiedFiles())
                    .isOne();
            assertThat(Records.rows(reader, "SELECT count(*) FROM launches WHERE run_id = 'new'"))
                    .containsExactly("[4]");
        }
        assertThat(target.resolve("_deliveries/slack.log")).hasSameBinaryContentAs(journal);
    }

    @Test
    void filesThatAreCompactedAndPrunedDuringACopyAreFollowed() throws IOException {
        Records.store(archive, EVENTS, Records.launches("new", 0, 3));
        AtomicInteger rounds = new AtomicInteger();

        ArchiveCopy.between(ArchiveSite.of(source), ArchiveSite.of(target), () -> {
            switch (rounds.incrementAndGet()) {
                case 1 -> archive.compact();
                case 2 -> archive.prune(OLD);
                default -> {}
            }
        });

        assertThat(rounds).hasValue(3);
        assertSameAndWhole();
    }

    @Test
    void copiesAndChecksAreWholeBesideAWriterThatArchivesCompactsAndPrunes() throws Exception {
        ExecutorService thread = Executors.newSingleThreadExecutor();
        try {
            Future<?> writer = thread.submit(() -> {
                for (int round = 0; round < 12; round++) {
                    Records.store(archive, EVENTS, Records.launches("busy" + round, 0, 3));
                    UpkeptArchive.give(archive, "giver" + round, "source " + round);
                    archive.compact();
                    if (round % 4 == 3) {
                        archive.prune(new Retention(Set.of("launches", "evidence"), OLD.before(), run -> false));
                    }
                }
                return null;
            });
            do {
                ArchiveCopy.between(ArchiveSite.of(source), ArchiveSite.of(target));
                assertThat(IntegrityCheck.of(ArchiveSite.of(target)).problems()).isEmpty();
                assertThat(IntegrityCheck.of(ArchiveSite.of(source)).problems())
                        .noneMatch(problem -> problem.kind().isDamage());
            } while (!writer.isDone());
            writer.get();
        } finally {
            thread.shutdownNow();
        }
        ArchiveCopy.between(ArchiveSite.of(source), ArchiveSite.of(target));
        assertSameAndWhole();
    }

    @Test
    void aRepeatDeletesWhatWasPrunedAndKeepsWhatTheArchiveLost() throws IOException {
        ArchiveCopy.between(ArchiveSite.of(source), ArchiveSite.of(target));
        Files.delete(piece(source, SOURCE));
        Path launches = fileOf(source, "launches");
        Files.delete(launches);

        assertThat(ArchiveCopy.between(ArchiveSite.of(source), ArchiveSite.of(target))
                        .deletedFiles())
                .isZero();
        assertThat(IntegrityCheck.of(ArchiveSite.of(target)).problems()).isEmpty();

        Files.copy(piece(target, SOURCE), piece(source, SOURCE));
        Files.copy(fileOf(target, "launches"), launches);
        archive.prune(OLD);

        assertThat(ArchiveCopy.between(ArchiveSite.of(source), ArchiveSite.of(target))
                        .deletedFiles())
                .isEqualTo(2);
        assertThat(piece(target, SOURCE)).doesNotExist();
        assertThat(IntegrityCheck.of(ArchiveSite.of(target)).problems()).isEmpty();
    }

    @Test
    void aRestoredArchiveGoesOnFromItsOffsetsIgnoresResendsAndJoinsAPieceThatHadBegun() throws IOException {
        byte[] content = new byte[EvidenceLimits.CHUNK_BYTES + 1];
        byte[][] chunks = StoredEvidenceTest.events("long", StoredEvidenceTest.chunks(content));
        Records.store(archive, EVENTS, chunks[0]);
        archive.recordAlertAction(List.of("crash"), AlertAction.MUTE, null, null);
        ArchiveCopy.between(ArchiveSite.of(source), ArchiveSite.of(target));
        Path place = folder.resolve("restored");
        ArchiveCopy.between(ArchiveSite.of(target), ArchiveSite.of(place));

        Archive restored = Archive.open(place);

        assertThat(restored.archivedOffset(EVENTS, "first", 0))
                .isPositive()
                .isEqualTo(archive.archivedOffset(EVENTS, "first", 0));
        Records.store(restored, EVENTS, chunks);
        restored.recordAlertAction(List.of("crash"), AlertAction.CLEAR, null, null);
        try (Database database = restored.openDatabase()) {
            assertThat(Records.rows(database, "SELECT count(*) FROM events WHERE run_id = 'long'"))
                    .containsExactly("[2]");
            assertThat(Records.rows(database, "SELECT state FROM alerts")).containsExactly("[open]");
            assertThat(database.evidence().verified(ContentHash.of(content))).isPresent();
        }
    }

    @Test
    void aFirstCopyThatStopsAtAnyFileOpensForNobodyAndIsResumed() throws IOException {
        for (DataFile file : CommitLog.open(ArchiveSite.of(source)).files()) {
            Path aside = Files.move(source.resolve(Keys.published(file)), folder.resolve("aside"));
            Path fresh = folder.resolve("copy-" + file.name());

            assertThatThrownBy(() -> ArchiveCopy.between(ArchiveSite.of(source), ArchiveSite.of(fresh)))
                    .hasMessageContaining("it is missing");

            assertThatThrownBy(() -> Database.open(fresh)).hasMessageContaining("did not reach its end");
            assertThatThrownBy(() -> Archive.open(fresh)).hasMessageContaining("did not reach its end");
            assertThat(IntegrityCheck.of(ArchiveSite.of(fresh)).isDamaged()).isTrue();
            Files.move(aside, source.resolve(Keys.published(file)));
            target = fresh;
        }
        ArchiveCopy.between(ArchiveSite.of(source), ArchiveSite.of(target));
        assertSameAndWhole();
    }

    @Test
    void aRepeatThatStopsLeavesTheEarlierAnswersAndFailsTheCheck() throws IOException {
        ArchiveCopy.between(ArchiveSite.of(source), ArchiveSite.of(target));
        List<String> earlier = answers(target);
        UpkeptArchive.give(archive, "later", "a build log");
        Files.writeString(piece(source, "a build log"), "a rotten log");

        assertThatThrownBy(() -> ArchiveCopy.between(ArchiveSite.of(source), ArchiveSite.of(target)))
                .isInstanceOf(EnvironmentException.class)
                .hasMessageContaining("do not fit its hash");

        assertThat(answers(target)).isEqualTo(earlier);
        assertThat(IntegrityCheck.of(ArchiveSite.of(target)).isDamaged()).isTrue();
        Files.writeString(piece(source, "a build log"), "a build log");
        ArchiveCopy.between(ArchiveSite.of(source), ArchiveSite.of(target));
        assertSameAndWhole();
    }

    @Test
    void nothingIsCopiedOverWhatTheSourceLacks() throws IOException {
        ArchiveCopy.between(ArchiveSite.of(source), ArchiveSite.of(target));
        Path other = folder.resolve("other");
        Archive stranger = Archive.open(other);
        for (int seq = 0; seq < 6; seq++) {
            Records.store(stranger, EVENTS, Records.launches("stranger", seq, seq));
        }
        Path papers = Files.createDirectory(folder.resolve("papers"));
        Files.writeString(papers.resolve("thesis.txt"), "mine");

        assertRefused(other, target, "which a copy would delete");
        assertRefused(Archive.open(folder.resolve("empty")).directory(), target, "which a copy would delete");
        assertRefused(source, papers, "neither an empty folder nor an archive");
        assertRefused(source, papers.resolve("thesis.txt"), "neither an empty folder nor an archive");
        assertRefused(source, source.resolve("copy"), "overlaps");
        assertRefused(source, Files.createSymbolicLink(folder.resolve("link"), source), "overlaps");
        assertSameAndWhole();
    }

    private static void assertRefused(Path from, Path to, String words) {
        assertThatThrownBy(() -> ArchiveCopy.between(ArchiveSite.of(from), ArchiveSite.of(to)))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(words);
    }

    private void assertSameAndWhole() {
        assertThat(answers(target)).isNotEmpty().isEqualTo(answers(source));
        assertThat(IntegrityCheck.of(ArchiveSite.of(target)).problems()).isEmpty();
    }
}
