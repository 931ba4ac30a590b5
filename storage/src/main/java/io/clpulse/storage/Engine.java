package io.clpulse.storage;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * A DuckDB with its share of the {@link QueryMemory}, and threads of its own. A process has one, or two if its memory
 * is divided. It starts with its first connection.
 */
final class Engine {
    /** With less for each thread, DuckDB runs out of memory where it could have spilled. */
    private static final long THREAD_BYTES = 64 << 20;

    /** A query that has the engine to itself may wait for one that needs another to go on. */
    private static final long LONGEST_WAIT_SECONDS = 30;

    private static final Engine PROMPT = new Engine(false);
    private static final Engine COSTLY = new Engine(true);
    private static volatile QueryMemory memory = QueryMemory.DEFAULT;

    private final boolean costly;
    private final ReentrantReadWriteLock turns = new ReentrantReadWriteLock();
    private @Nullable DuckDBConnection root;

    private Engine(boolean costly) {
        this.costly = costly;
    }

    static Engine of(boolean costly) {
        return costly || !memory.divided() ? COSTLY : PROMPT;
    }

    /** A DuckDB that has cached nothing, for a process that runs no query beside it. Closing it ends it. */
    static Connection startApart() throws SQLException {
        return DuckDb.start(COSTLY.settings());
    }

    static void configure(QueryMemory next) {
        if (!next.equals(memory)) {
            memory = next;
            PROMPT.retire();
            COSTLY.retire();
        }
    }

    synchronized Connection connect() throws SQLException {
        if (root == null) {
            root = DuckDb.start(settings());
        }
        return root.duplicate();
    }

    /** Takes a turn beside other queries, or alone if they end soon enough. The caller unlocks it. */
    Lock takeTurn(boolean alone) throws InterruptedException {
        if (alone
                && turns.getReadHoldCount() == 0
                && turns.writeLock().tryLock(LONGEST_WAIT_SECONDS, TimeUnit.SECONDS)) {
            return turns.writeLock();
        }
        turns.readLock().lockInterruptibly();
        return turns.readLock();
    }

    /** The next connection starts a new DuckDB. This one ends with the last of its own. */
    synchronized void retire() {
        DuckDBConnection retired = root;
        root = null;
        try {
            if (retired != null) {
                retired.close();
            }
        } catch (SQLException e) {
            throw new QueryException(e);
        }
    }

    private Map<String, String> settings() {
        long bytes = memory.bytesOf(costly);
        long threads = Math.max(1, Math.min(Runtime.getRuntime().availableProcessors(), bytes / THREAD_BYTES));
        Path spill = SpillFolder.in(memory.dataFolder());
        return Map.of(
                "memory_limit",
                bytes + "B",
                "threads",
                String.valueOf(threads),
                "temp_directory",
                spill.toString(),
                // The system's page cache does this without counting against the process.
                "enable_external_file_cache",
                "false");
    }
}
