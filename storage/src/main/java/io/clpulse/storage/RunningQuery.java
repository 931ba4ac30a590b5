package io.clpulse.storage;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.clpulse.schemas.problem.EnvironmentException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The connection of one query, which is closed under it once the query is no longer wanted. DuckDB takes no notice of
 * a thread's interrupt, and its driver can cancel a statement only while that executes, but closing ends every phase.
 */
final class RunningQuery implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RunningQuery.class);
    private static final long CHECK_MS = 20;
    private static final ScheduledThreadPoolExecutor WATCH =
            new ScheduledThreadPoolExecutor(1, task -> daemon("clpulse-query-watch", task));

    private final Connection connection;
    private final BooleanSupplier unwanted;
    private final Future<?> watch;
    private volatile boolean stopped;

    RunningQuery(Connection connection, BooleanSupplier unwanted) {
        this.connection = connection;
        this.unwanted = unwanted;
        this.watch = WATCH.scheduleWithFixedDelay(this::check, CHECK_MS, CHECK_MS, MILLISECONDS);
    }

    static EnvironmentException stoppedEarly() {
        return new EnvironmentException("the query was stopped before its end");
    }

    Connection connection() {
        return connection;
    }

    /** Throws if the query was stopped, since its rows may then have ended early. */
    @Override
    public void close() throws SQLException {
        watch.cancel(false);
        connection.close();
        if (stopped) {
            throw stoppedEarly();
        }
    }

    private void check() {
        if (!stopped && unwanted.getAsBoolean()) {
            stopped = true;
            // Closing waits for the query, and must not hold up the watch on the others.
            daemon("clpulse-query-stop", this::stop).start();
        }
    }

    private void stop() {
        try {
            connection.close();
        } catch (SQLException e) {
            LOG.warn("A query could not be stopped", e);
        }
    }

    private static Thread daemon(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }
}
