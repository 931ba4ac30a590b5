package io.clpulse.storage;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Lock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives each query of a database a connection, until its thread is interrupted or the database is closed. */
final class QueryRunner implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(QueryRunner.class);
    private static final long LONGEST_STOP_SECONDS = 20;

    /** Its parties are the running queries, and the database while it is open. */
    private final Phaser running = new Phaser(1);

    private volatile boolean closed;

    interface Work {
        void on(Connection connection) throws SQLException;
    }

    /** @param alone whether it needs all the memory that a costly query can have */
    void run(boolean costly, boolean alone, Work work) throws SQLException {
        if (closed || running.register() < 0) {
            throw new IllegalStateException("the database is closed");
        }
        Engine engine = Engine.of(costly || alone);
        try {
            Lock turn = engine.takeTurn(alone);
            try {
                runOn(engine, work);
            } finally {
                turn.unlock();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw RunningQuery.stoppedEarly();
        } finally {
            running.arriveAndDeregister();
        }
    }

    /** A process that exits while DuckDB works may crash in it. */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        try {
            running.awaitAdvanceInterruptibly(running.arriveAndDeregister(), LONGEST_STOP_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (TimeoutException e) {
            LOG.warn("A query is still running {} s after it was stopped", LONGEST_STOP_SECONDS);
        }
    }

    private void runOn(Engine engine, Work work) throws SQLException {
        Thread asker = Thread.currentThread();
        try (RunningQuery query = new RunningQuery(engine.connect(), () -> closed || asker.isInterrupted())) {
            work.on(query.connection());
        } catch (SQLException e) {
            if (closed || asker.isInterrupted()) {
                throw RunningQuery.stoppedEarly();
            }
            if (DuckDb.isFatal(e)) {
                engine.retire();
            }
            throw e;
        }
    }
}
