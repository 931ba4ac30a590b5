package io.clpulse.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.storage.tables.AmendmentLog.AmendedRun;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AmendmentViewsTest {
    /** Alerts follow with the replay of their lane. */
    private static final String VIEWS_OF_RUNS = """
            SELECT table_name FROM information_schema.columns
            WHERE column_name = 'run_id' AND NOT regexp_matches(table_name, '^(stored_|alert|amendments|removed_runs)')
            """;

    private Archive archive;
    private Database database;

    @BeforeEach
    void fill(@TempDir Path folder) throws IOException {
        archive = Archive.open(folder);
        SampleLab.fill(archive);
        database = archive.openDatabase();
    }

    @AfterEach
    void close() {
        database.close();
    }

    @Test
    void removedRunsLeaveEveryViewForOutsideReadersToo() throws IOException, SQLException {
        List<String> views = database.list(Sql.of(VIEWS_OF_RUNS), row -> row.text("table_name"));
        List<AmendedRun> all = database.list(
                Sql.of("SELECT run_id FROM runs UNION SELECT run_id FROM events"),
                row -> new AmendedRun(row.text("run_id"), new Lane("suite", "device"), new RunInfo(), true));

        assertThat(archive.amendments().append(1, all)).isTrue();

        assertThat(views).contains("runs", "launches", "logs", "events", "judgements", "marks");
        try (PlainDuckDb outsider = new PlainDuckDb()) {
            outsider.loadViews(archive.directory());
            for (String view : views) {
                assertThat(Records.rows(database, "SELECT run_id FROM " + view))
                        .as(view)
                        .isEmpty();
                assertThat(outsider.rows("SELECT run_id FROM " + view)).as(view).isEmpty();
            }
        }
    }

    @Test
    void ofTwoAmendmentsThatSawTheSameArchiveOnlyOneIsStored() {
        List<AmendedRun> runs = List.of(new AmendedRun("run", new Lane("suite", "device"), new RunInfo(), false));

        assertThat(archive.amendments().append(1, runs)).isTrue();
        assertThat(Archive.open(archive.directory()).amendments().append(1, runs))
                .isFalse();
        assertThat(Records.rows(database, "SELECT amendment FROM amendments")).hasSize(1);
    }

    @Test
    void anArchiveWithoutAmendmentsIsQueriedWithoutAJoin() {
        for (String view : List.of("launches", "verdicts", "run_versions")) {
            assertThat(Records.rows(database, "EXPLAIN FROM " + view).toString())
                    .contains("PARQUET")
                    .doesNotContain("JOIN");
        }
    }
}
