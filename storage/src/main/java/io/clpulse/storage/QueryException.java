package io.clpulse.storage;

import io.clpulse.schemas.problem.EnvironmentException;
import java.sql.SQLException;

/** DuckDB refused or failed a query. It is the user's mistake only where the user wrote the query. */
public final class QueryException extends EnvironmentException {
    private static final long serialVersionUID = 1L;

    QueryException(SQLException cause) {
        super(
                DuckDb.isOutOfMemory(cause)
                        ? DuckDb.firstLine(cause).replaceFirst("\\s*Possible solutions.*", "")
                                + ". Ask for less, or raise --query-memory."
                        : DuckDb.firstLine(cause),
                cause);
    }

    /** False when the disk, the memory or a stored file is to blame. */
    public boolean blamesQuery() {
        return !String.valueOf(getMessage())
                .matches("(?s)(Out of Memory|INTERNAL|FATAL) Error.*|.*(No space left|/date=\\d{4}-|/_staging/).*");
    }
}
