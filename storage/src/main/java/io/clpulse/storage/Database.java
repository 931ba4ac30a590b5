package io.clpulse.storage;

import io.clpulse.schemas.Table;
import io.clpulse.storage.commit.CommitLog;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * Answers SQL over an archive's views. It is thread-safe and needs no write access. Each query sees all that was
 * committed when it began, once. A parameter is null, a String, Number, Boolean, Instant or enum, or a Collection of
 * strings or enums. A query that fails throws {@link QueryException}.
 */
public final class Database implements AutoCloseable {
    private static final Sql COPY = Sql.load(Database.class, "copy.sql");

    private final CommitLog log;
    private final Clock clock;
    private @Nullable DuckDBConnection root;
    private boolean closed;

    Database(CommitLog log, Clock clock) {
        this.log = log;
        this.clock = clock;
    }

    /** DuckDB starts with the first query. */
    public static Database open(Path directory) {
        return new Database(CommitLog.open(Format.requireArchive(directory)), Clock.systemUTC());
    }

    public Table query(Sql sql, @Nullable Object... parameters) {
        List<String> columns = new ArrayList<>();
        List<List<@Nullable Object>> rows = new ArrayList<>();
        Runnable restart = () -> {
            columns.clear();
            rows.clear();
        };
        run(sql, parameters, new Answer(columns::addAll, row -> rows.add(row.cells()), restart));
        return new Table(columns, rows);
    }

    public <T> List<T> list(Sql sql, Function<Row, T> mapper, @Nullable Object... parameters) {
        List<T> items = new ArrayList<>();
        run(sql, parameters, new Answer(columns -> {}, row -> items.add(mapper.apply(row)), items::clear));
        return items;
    }

    /** Hands over the rows as they come, so the answer need not fit in memory. */
    public void forEach(Sql sql, Consumer<Row> action, @Nullable Object... parameters) {
        stream(sql, columns -> {}, action, parameters);
    }

    /** As {@link #forEach}, with the names of the columns first. */
    public void stream(Sql sql, Consumer<List<String>> header, Consumer<Row> action, @Nullable Object... parameters) {
        run(sql, parameters, new Answer(header, action, null));
    }

    /** Writes the answer to one SELECT as a Parquet file, over any file of that name. */
    public void copyToParquet(Sql sql, Path file) {
        Sql copy = Sql.of(COPY.text()
                .formatted(
                        DuckDb.literal(sql.text()),
                        DuckDb.literal(file.toAbsolutePath().toString())));
        run(copy, Views.neededBy(sql), new Object[0], new Answer(columns -> {}, row -> {}, () -> {}));
    }

    @Override
    public synchronized void close() {
        closed = true;
        try {
            if (root != null) {
                root.close();
            }
        } catch (SQLException e) {
            throw new QueryException(e);
        }
    }

    /** Where an answer goes. Without a way to restart, a query cannot be tried again once it has given a row. */
    private static final class Answer {
        private final Consumer<List<String>> header;
        private final Consumer<Row> action;
        private final @Nullable Runnable restart;
        private boolean begun;

        Answer(Consumer<List<String>> header, Consumer<Row> action, @Nullable Runnable restart) {
            this.header = header;
            this.action = action;
            this.restart = restart;
        }

        boolean tryRestart() {
            if (restart != null) {
                restart.run();
            }
            return restart != null || !begun;
        }

        void read(ResultSet result) throws SQLException {
            List<String> columns = new ArrayList<>();
            Map<String, Integer> indexes = new LinkedHashMap<>();
            for (int index = 0; index < result.getMetaData().getColumnCount(); index++) {
                String label = result.getMetaData().getColumnLabel(index + 1);
                String name = label;
                for (int copy = 1; indexes.putIfAbsent(name, index) != null; copy++) {
                    name = label + '_' + copy;
                }
                columns.add(name);
            }
            boolean more = result.next();
            begun = true;
            header.accept(columns);
            for (; more; more = result.next()) {
                List<@Nullable Object> cells = new ArrayList<>(columns.size());
                for (int index = 1; index <= columns.size(); index++) {
                    cells.add(Cells.fromDriver(result.getObject(index)));
                }
                action.accept(new Row(indexes, cells));
            }
        }
    }

    private void run(Sql sql, @Nullable Object[] parameters, Answer answer) {
        run(sql, Views.neededBy(sql), parameters, answer);
    }

    private void run(Sql sql, Views views, @Nullable Object[] parameters, Answer answer) {
        while (true) {
            Snapshot snapshot = Snapshot.take(log, views.tables(), clock.instant());
            try (Connection connection = connect()) {
                snapshot.createViews(connection, views);
                execute(connection, sql, parameters, answer);
                return;
            } catch (SQLException e) {
                if (!snapshot.lostAFile() || !answer.tryRestart()) {
                    throw new QueryException(e);
                }
            }
        }
    }

    private static void execute(Connection connection, Sql sql, @Nullable Object[] parameters, Answer answer)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql.text())) {
            for (int index = 0; index < parameters.length; index++) {
                statement.setObject(index + 1, Cells.toDriver(connection, parameters[index]));
            }
            if (statement.execute()) {
                try (ResultSet result = statement.getResultSet()) {
                    answer.read(result);
                }
            }
        }
    }

    private synchronized Connection connect() throws SQLException {
        if (closed) {
            throw new IllegalStateException("the database is closed");
        }
        if (root == null) {
            root = DuckDb.start(Map.of());
        }
        return root.duplicate();
    }
}
