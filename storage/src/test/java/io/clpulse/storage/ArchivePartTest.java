package io.clpulse.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.schemas.Lane;
import io.clpulse.storage.commit.ArchiveSite;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.DataFile;
import io.clpulse.storage.commit.Keys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code -Dclpulse.seeds=N} runs more seeds. */
class ArchivePartTest {
    /** Each row of the views of runs, as its run and a checksum. */
    private static final String ROWS = """
            SELECT run_id, count(*) AS rows, sum(hash(text))::VARCHAR AS sum FROM (
                SELECT run_id, row::VARCHAR AS text FROM launches AS row
                UNION ALL SELECT run_id, row::VARCHAR FROM runs AS row
                UNION ALL SELECT run_id, (test, version)::VARCHAR FROM test_summaries
                UNION ALL SELECT run_id, row::VARCHAR FROM judgements AS row)
            GROUP BY run_id
            """;

    private static final String ALERTS = "SELECT alert_id, version, test FROM alerts ";

    @TempDir
    private Path directory;

    @ParameterizedTest
    @MethodSource("seeds")
    void aNarrowedReadEqualsAFilteredWholeOne(int seed) throws IOException, SQLException {
        Random random = new Random(seed);
        RandomLab lab = new RandomLab(Archive.open(directory), random);
        try (Database database = Database.open(directory);
                PlainDuckDb outsider = new PlainDuckDb()) {
            for (int round = 0; round < 3; round++) {
                IntStream.range(0, 4).forEach(batch -> lab.addRuns(1 + random.nextInt(3)));
                lab.amend();
                if (round == 1) {
                    lab.pruneLaunches();
                }
                if (random.nextBoolean()) {
                    List<String> before = Records.rows(database, ROWS);
                    lab.archive().compact();
                    assertThat(Records.rows(database, ROWS)).containsExactlyInAnyOrderElementsOf(before);
                }
                narrowedReadsAgree(database, lab);
            }
            lab.archive().compact();
            narrowedReadsAgree(database, lab);
            outsider.loadViews(directory);
            assertThat(outsider.rows(ROWS)).containsExactlyInAnyOrderElementsOf(Records.rows(database, ROWS));
        }
    }

    @Test
    void aLaneIsReadWithoutTheFilesOfOtherLanes() throws IOException {
        RandomLab lab = new RandomLab(Archive.open(directory), new Random(1));
        for (int day = 0; day < 3; day++) {
            lab.store(
                    day,
                    List.of(
                            new RandomLab.Run("a" + day, new Lane("a", "gpu"), 3000),
                            new RandomLab.Run("b" + day, new Lane("b", "gpu"), 3000)));
        }
        lab.archive().compact();
        ArchiveSite folder = ArchiveSite.of(directory);
        List<DataFile> files = CommitLog.open(folder).files();
        List<DataFile> summaries = files.stream()
                .filter(file -> file.table().equals("test_summary_versions"))
                .toList();
        assertThat(summaries).extracting(DataFile::rows).containsExactly(9000L, 9000L);
        assertThat(files)
                .filteredOn(file -> file.table().equals("run_versions"))
                .hasSize(1);
        assertThat(files).filteredOn(file -> file.table().equals("launches")).hasSize(3);

        Files.delete(directory.resolve(Keys.staged(summaries.get(1))));
        Files.delete(directory.resolve(Keys.published(summaries.get(1))));

        try (Database database = Database.open(directory)) {
            String count = "SELECT count(*) FROM test_summaries";
            assertThat(Records.rows(database.ofLane("a", "gpu"), count)).containsExactly("[9000]");
            assertThat(Records.rows(database.ofRuns(List.of("a1")), count)).containsExactly("[3000]");
            assertThatThrownBy(() -> Records.rows(database.ofRuns(List.of("b1")), count))
                    .hasMessageContaining("is missing from the archive");
        }
    }

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("clpulse.seeds", 2));
    }

    private static void narrowedReadsAgree(Database database, RandomLab lab) {
        List<String> runIds = lab.someRunIds();
        assertThat(Records.rows(database.ofRuns(runIds), ROWS))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(
                        Records.rows(database, "FROM (%s) WHERE list_contains(?, run_id)".formatted(ROWS), runIds));
        // The same lane each time, so that what is remembered of it would show if it were stale.
        for (Lane lane : List.of(RandomLab.LANES.get(0), lab.anyLane())) {
            Database narrowed = database.ofLane(lane.suite(), lane.device());
            String inLane = "WHERE suite = ? AND device = ?";
            String filtered = "FROM (%s) WHERE run_id IN (SELECT run_id FROM runs %s)".formatted(ROWS, inLane);
            assertThat(Records.rows(narrowed, ROWS))
                    .containsExactlyInAnyOrderElementsOf(Records.rows(database, filtered, lane.suite(), lane.device()));
            assertThat(Records.rows(narrowed, ALERTS))
                    .containsExactlyInAnyOrderElementsOf(
                            Records.rows(database, ALERTS + inLane, lane.suite(), lane.device()));
        }
    }
}
