package io.clpulse.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueryRunnerTest {
    private static final Sql ENDLESS = Sql.of("SELECT sum(hash(range)) FROM range(1000000000000000)");
    private static final Sql MEMORY_LIMIT = Sql.of("SELECT current_setting('memory_limit') AS value");

    @TempDir
    Path data;

    private Database database;

    @BeforeEach
    void open() {
        database = Archive.open(data.resolve("archive")).openDatabase();
    }

    @AfterEach
    void close() {
        database.close();
        QueryMemory.DEFAULT.apply();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anInterruptEndsAQueryAndNoOther(boolean streamed) {
        FutureTask<Boolean> query = new FutureTask<>(
                streamed ? () -> database.forEach(ENDLESS, row -> {}) : () -> database.query(ENDLESS), true);
        inDuckDb(query).interrupt();

        assertStopped(query);
        assertThat(Records.rows(database, "SELECT 1")).hasSize(1);
    }

    @Test
    void aStreamThatIsStoppedBetweenRowsDoesNotSeemToHaveEnded() {
        assertThatThrownBy(() -> database.forEach(
                        Sql.of("FROM range(10)"), row -> Thread.currentThread().interrupt()))
                .hasMessageContaining("stopped before its end");
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void closingEndsTheQueriesOfEveryNarrowedDatabase() {
        FutureTask<Boolean> query = new FutureTask<>(() -> database.costly().query(ENDLESS), true);
        inDuckDb(query);
        database.close();

        assertStopped(query);
    }

    @Test
    void dividedMemoryAddsUpToTheLimitForAllDatabases() {
        new QueryMemory(192L << 20, data, true).apply();

        try (Database other = Database.open(data.resolve("archive"))) {
            assertThat(other.list(MEMORY_LIMIT, row -> row.text("value"))).containsExactly("64.0 MiB");
            assertThat(other.costly().list(MEMORY_LIMIT, row -> row.text("value")))
                    .containsExactly("128.0 MiB");
            database.query(Sql.of("CREATE TABLE of_one_engine AS SELECT 1"));
            assertThat(Records.rows(other, "FROM of_one_engine")).hasSize(1);
        }
    }

    @Test
    void aQueryTooLargeForItsShareGetsTheLargerOneAndThenNamesTheOption() {
        new QueryMemory(192L << 20, data, true).apply();
        Sql unspillable = Sql.of("SELECT len(list(range)) FROM range($1)");

        assertThat(database.query(unspillable, 4_000_000).rows()).hasSize(1);
        assertThatThrownBy(() -> database.query(unspillable, 100_000_000))
                .hasMessageEndingWith("raise --query-memory.");
    }

    @Test
    void whatDoesNotFitSpillsIntoTheDataFolderWhereLeftoversAreCleared() throws IOException {
        Path leftover = Files.createDirectory(data.resolve("spill-999999999-" + UUID.randomUUID()));
        Files.writeString(leftover.resolve("block"), "spilled");
        new QueryMemory(64L << 20, data, false).apply();

        database.query(Sql.of("CREATE TEMP TABLE large AS SELECT hash(range) FROM range(12000000)"));

        assertThat(leftover).doesNotExist();
        assertThat(data).isDirectoryContaining("glob:**/spill-*");
    }

    private static Thread inDuckDb(Runnable query) {
        Thread thread = new Thread(query);
        thread.start();
        await().atMost(Duration.ofMinutes(2))
                .during(Duration.ofMillis(200))
                .until(() -> Arrays.stream(thread.getStackTrace())
                        .anyMatch(frame -> frame.getMethodName().startsWith("duckdb_jdbc_execute")));
        return thread;
    }

    private static void assertStopped(FutureTask<Boolean> query) {
        assertThatThrownBy(() -> query.get(1, TimeUnit.MINUTES)).hasMessageContaining("stopped before its end");
    }
}
