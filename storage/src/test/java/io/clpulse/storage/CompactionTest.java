package io.clpulse.storage;

import static io.clpulse.schemas.Topic.EVENTS;
import static io.clpulse.storage.Records.launches;
import static io.clpulse.storage.Records.store;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.storage.commit.ArchiveSite;
import io.clpulse.storage.commit.Bounds;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.DataFile;
import io.clpulse.storage.tables.StoredTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompactionTest {
    private static final LocalDate TODAY = LocalDate.of(2025, 3, 4);

    private static final Bounds CURRENT =
            new Bounds(StoredTable.LAUNCHES.columns().size(), null, false);

    @TempDir
    private Path directory;

    @Test
    void aFinishedDayBecomesOneFileWithTheSameRowsAndTypes() throws IOException {
        Archive archive = Archive.open(directory);
        store(archive, EVENTS, launches("b", 0, 4));
        store(archive, EVENTS, launches("a", 0, 4));
        try (Database database = archive.openDatabase()) {
            List<String> rows = Records.rows(database, "FROM launches ORDER BY ALL");
            List<String> types = Records.rows(database, "DESCRIBE launches");

            archive.compact();

            assertThat(files()).hasSize(1);
            assertThat(Records.rows(database, "FROM launches ORDER BY ALL")).isEqualTo(rows);
            assertThat(Records.rows(database, "DESCRIBE launches")).isEqualTo(types);
        }
    }

    @Test
    void queriesSeeEachRowOnceWhileFilesVanishUnderThem() {
        // A clock that is far ahead makes replaced files go at once. The name is no glob pattern.
        Archive archive = Archive.open(
                ArchiveSite.of(directory.resolve("[a]*")),
                CommitLog::open,
                Clock.offset(Clock.systemUTC(), Duration.ofHours(1)));
        AtomicLong committed = new AtomicLong();
        CompletableFuture<Void> writing = CompletableFuture.runAsync(() -> {
            for (long seq = 0; seq < 600; seq += 10) {
                store(archive, EVENTS, launches("r", seq, seq + 9));
                committed.set(seq + 10);
                if (seq % 30 == 0) {
                    archive.compact();
                }
            }
        });
        Sql counts = Sql.of(
                "SELECT count(*) AS rows, count(DISTINCT seq) AS seqs, coalesce(max(seq) + 1, 0) AS next FROM launches");
        try (Database database = Database.open(archive.directory())) {
            do {
                long before = committed.get();
                Row row = database.list(counts, answer -> answer).get(0);
                assertThat(row.number("rows"))
                        .isEqualTo(row.number("seqs"))
                        .isEqualTo(row.number("next"))
                        .isGreaterThanOrEqualTo(before);
            } while (!writing.isDone());
        } finally {
            writing.join();
        }
    }

    @Test
    void aDamagedFileIsReportedAndNothingIsDeleted() throws IOException {
        Archive archive = Archive.open(directory);
        store(archive, EVENTS, launches("r", 0, 4));
        store(archive, EVENTS, launches("r", 5, 9));
        List<Path> before = files();
        Files.writeString(before.get(0), "rotten");

        assertThatThrownBy(archive::compact).isInstanceOf(EnvironmentException.class);

        Files.write(
                before.get(0),
                Files.readAllBytes(directory
                        .resolve("launches/date=1970-01-01")
                        .toFile()
                        .listFiles()[0]
                        .toPath()));

        assertThatThrownBy(archive::compact).hasMessageContaining("do not hold the 10 rows that were committed");
        assertThat(files()).isEqualTo(before);
    }

    @Test
    void theFilesBesideADamagedOneAreMergedAndThePassFailsUntilItIsRestored() throws IOException {
        Archive archive = Archive.open(directory);
        for (String runId : List.of("a", "b", "c")) {
            store(archive, EVENTS, launches(runId, 0, 4));
        }
        Path damaged = files().get(0);
        byte[] whole = Files.readAllBytes(damaged);
        Files.writeString(damaged, "rotten");

        assertThatThrownBy(archive::compact).isInstanceOf(EnvironmentException.class);
        assertThat(files()).hasSize(2).contains(damaged);

        Files.write(damaged, whole);
        archive.compact();
        assertThat(files()).hasSize(1);
    }

    @Test
    void aPassThatIsToldToStopLeavesItsWorkToTheNext() throws IOException {
        Archive archive = Archive.open(directory);
        store(archive, EVENTS, launches("a", 0, 4));
        store(archive, EVENTS, launches("b", 0, 4));

        archive.compact(() -> true);
        assertThat(files()).hasSize(2);
        archive.compact();
        assertThat(files()).hasSize(1);
    }

    @Test
    void aYearOfSummariesKeepsFewSpansAndRewritesEachRowAFewTimes() {
        Bounds byLane = new Bounds(StoredTable.TEST_SUMMARY_VERSIONS.columns().size(), null, true);
        List<DataFile> files = new ArrayList<>();
        long written = 0;
        for (int day = 0; day < 365; day++) {
            LocalDate date = TODAY.plusDays(day);
            files.add(new DataFile("test_summary_versions", date, day + "_0", 274_000, 1_000_000, byLane));
            for (List<DataFile> merge : MergePlan.of(StoredTable.TEST_SUMMARY_VERSIONS, files, date.plusDays(1))) {
                long rows = merge.stream().mapToLong(DataFile::rows).sum();
                files.removeAll(merge);
                files.add(new DataFile(
                        "test_summary_versions", merge.get(0).date(), day + "." + written + "_0", rows, rows, byLane));
                written += rows;
            }
        }

        assertThat(files).hasSizeLessThan(20);
        assertThat(written / (365 * 274_000.0)).as("rewrites of a row").isBetween(1.0, 6.0);
    }

    @Test
    void aBusyDayKeepsFewSmallFilesAndRewritesEachRowAFewTimes() {
        List<DataFile> files = new ArrayList<>();
        long written = 0;
        int mostSmallFiles = 0;
        for (int batch = 0; batch < 20_000; batch++) {
            files.add(new DataFile("launches", TODAY, "batch" + batch, 100, 1000, CURRENT));
            for (List<DataFile> merge :
                    batch % 8 == 0 ? MergePlan.of(StoredTable.LAUNCHES, files, TODAY) : List.<List<DataFile>>of()) {
                long rows = merge.stream().mapToLong(DataFile::rows).sum();
                files.removeAll(merge);
                files.add(new DataFile("launches", TODAY, batch + "." + rows, rows, 10 * rows, CURRENT));
                written += rows;
            }
            mostSmallFiles = Math.max(mostSmallFiles, files.size());
        }

        assertThat(mostSmallFiles).isLessThan(50);
        assertThat(written / 2_000_000.0).as("rewrites of a row").isBetween(1.0, 8.0);
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(directory.resolve("launches/date=" + TODAY))) {
            return files.sorted().toList();
        }
    }
}
