package io.clpulse.storage;

import static io.clpulse.schemas.Topic.EVENTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.storage.commit.ArchiveSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabaseTest {
    private Path directory;
    private Database database;

    @BeforeEach
    void open(@TempDir Path parent) {
        directory = parent.resolve("[archive]");
        Archive archive = Archive.open(directory);
        Records.store(archive, EVENTS, Records.launches("r", 0, 4));
        Records.store(archive, EVENTS, Records.launches("r", 5, 9));
        database = Database.open(directory);
    }

    @AfterEach
    void close() {
        database.close();
    }

    @Test
    void aFolderIsNoArchiveUntilItIsLaidOut(@TempDir Path folder) {
        assertThat(Database.exists(ArchiveSite.of(folder))).isFalse();
        Archive.open(folder);
        assertThat(Database.exists(ArchiveSite.of(folder))).isTrue();
    }

    @Test
    void aFolderWithNoArchiveIsNotTakenForAnEmptyOne() {
        assertThatThrownBy(() -> Database.open(directory.resolve("typo")))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("--data");
    }

    @Test
    void aNewerFormatIsNeitherReadNorWritten() throws IOException {
        Files.writeString(directory.resolve("_format"), "2\n");

        assertThatThrownBy(() -> Database.open(directory)).hasMessageEndingWith("upgrade clpulse");
        assertThatThrownBy(() -> Archive.open(directory)).hasMessageEndingWith("upgrade clpulse");
    }

    @Test
    void aDeletedFileFailsTheQueryAndNeverShortensItsAnswer() throws IOException {
        deleteEveryNameOf(dataFile());

        assertThatThrownBy(() -> Records.rows(database, "SELECT count(*) FROM launches"))
                .isInstanceOf(EnvironmentException.class)
                .hasMessageContaining("is missing from the archive");
    }

    @Test
    void duckDbDoesNotPassOverAFileThatVanishesAfterTheSnapshot() throws IOException {
        Path present = dataFile();
        String scan = "FROM " + DuckDb.scan(List.of(present, present.resolveSibling("gone.parquet")));

        assertThatThrownBy(() -> Records.rows(database, scan)).hasMessageContaining("gone.parquet");
    }

    @Test
    void aLostManifestFailsTheQueryAndNeverShortensItsAnswer() throws IOException {
        Files.delete(directory.resolve("_manifests/0/live/0.manifest"));

        assertThatThrownBy(() -> Database.open(directory)).hasMessageContaining("0.manifest is missing");
    }

    @Test
    void aDamagedFileIsNotBlamedOnTheQuery() throws IOException {
        Files.writeString(dataFile(), "rotten to the core");

        assertThatThrownBy(() -> Records.rows(database, "FROM launches"))
                .isInstanceOfSatisfying(
                        QueryException.class, e -> assertThat(e.blamesQuery()).isFalse());
    }

    @Test
    void aMistakeIsOneLineThatBlamesTheQuery() {
        assertThatThrownBy(() -> Records.rows(database, "SELECT kernal\nFROM launches"))
                .hasMessageContaining("kernal")
                .hasMessageNotContaining("\n")
                .isInstanceOfSatisfying(
                        QueryException.class, e -> assertThat(e.blamesQuery()).isTrue());
    }

    @Test
    void aStreamThatFailsSaysWhyAndIsNotTakenToHaveEnded() {
        Sql failing = Sql.of("SELECT CASE WHEN range < $1 THEN range ELSE error('broke') END FROM range(1000000000)");
        AtomicLong rows = new AtomicLong();

        assertThatThrownBy(() -> database.forEach(failing, row -> rows.incrementAndGet(), 10))
                .hasMessageContaining("broke");
        assertThatThrownBy(() -> database.forEach(failing, row -> rows.incrementAndGet(), 3_000_000))
                .hasMessageContaining("broke");
        assertThat(rows).as("rows that came before the failure").hasPositiveValue();
    }

    @Test
    void columnsOfOneNameAreToldApart() {
        assertThat(database.query(Sql.of("SELECT 1 AS a, 2 AS a, 3 AS a")).columns())
                .containsExactly("a", "a_1", "a_2");
    }

    @Test
    void filesAreHivePartitionedZstdWithLogicalTypes() throws SQLException {
        String files = "'" + DuckDb.pattern(directory) + "/launches/*/*.parquet'";
        try (PlainDuckDb outsider = new PlainDuckDb()) {
            assertThat(outsider.rows("SELECT DISTINCT compression FROM parquet_metadata(" + files + ")"))
                    .containsExactly("[ZSTD]");
            assertThat(outsider.rows("SELECT date, typeof(time), typeof(kernel), sum(end_ns - start_ns) FROM " + files
                            + " GROUP BY ALL"))
                    .containsExactly("[2025-03-04, TIMESTAMP WITH TIME ZONE, VARCHAR, 500]");
        }
    }

    private Path dataFile() throws IOException {
        try (Stream<Path> files = Files.list(directory.resolve("launches/date=2025-03-04"))) {
            return files.findAny().orElseThrow();
        }
    }

    private void deleteEveryNameOf(Path file) throws IOException {
        Files.delete(file);
        Files.delete(directory
                .resolve("_staging")
                .resolve(file.getFileName().toString().replace(".parquet", ".launches.2025-03-04")));
    }
}
