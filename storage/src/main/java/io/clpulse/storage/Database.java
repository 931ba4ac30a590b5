package io.clpulse.storage;

import io.clpulse.schemas.Table;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.storage.commit.ArchiveSite;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.EvidenceStore;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Answers SQL over an archive's views. It is thread-safe and needs no write access. Each query sees all that was
 * committed when it began, once. A parameter is null, a String, Number, Boolean, Instant or enum, or a Collection of
 * strings or enums. A query that fails throws {@link QueryException}. Interrupting its thread ends a query, with an
 * EnvironmentException.
 */
public final class Database implements AutoCloseable {
    private static final Sql COPY = Sql.load(Database.class, "copy.sql");
    private static final Pattern DESCRIPTION = Pattern.compile("(?i)\\s*(show|describe)\\s[^;]*;?\\s*");

    private final CommitLog log;
    private final Clock clock;
    private final ArchivePart selection;
    private final QueryRunner runner;
    private final RunMemory memory;
    private final boolean costly;
    private final boolean owner;
    private final @Nullable KeptAnswers kept;

    Database(CommitLog log, Clock clock) {
        this(ArchivePart.everything(log), clock);
    }

    Database(ArchivePart selection, Clock clock) {
        this.log = selection.log();
        this.clock = clock;
        this.selection = selection;
        this.runner = new QueryRunner();
        this.memory = new RunMemory(log);
        this.costly = false;
        this.owner = true;
        this.kept = null;
    }

    private Database(Database parent, ArchivePart selection) {
        this(parent, selection, parent.costly, parent.kept);
    }

    private Database(Database parent, ArchivePart selection, boolean costly, @Nullable KeptAnswers kept) {
        this.log = parent.log;
        this.clock = parent.clock;
        this.selection = selection;
        this.runner = parent.runner;
        this.memory = costly == parent.costly ? parent.memory : new RunMemory(log);
        this.costly = costly;
        this.owner = false;
        this.kept = kept;
    }

    /** False also while an archive is still being laid out there. */
    public static boolean exists(ArchiveSite site) {
        return ArchiveFormat.of(site).isPresent();
    }

    public static Database open(Path directory) {
        return open(ArchiveSite.of(directory));
    }

    /** DuckDB starts with the first query. Its library loads while a bucket is first asked. */
    public static Database open(ArchiveSite site) {
        Supplier<CommitLog> log = () -> CommitLog.open(ArchiveFormat.requireArchive(site));
        return new Database(site.isRemote() ? DuckDb.whileLoading(log) : log.get(), Clock.systemUTC());
    }

    /**
     * The queries that this thread makes meanwhile see what was committed before, and share one look at a bucket. Within
     * another read, it is part of that one.
     */
    public <T> T asOneRead(Supplier<T> read) {
        return log.asOneRead(read);
    }

    /** For one of several reads that answer a request which arrived at this {@link System#nanoTime()}. */
    public <T> T asOneRead(long askedNs, Supplier<T> read) {
        return log.asOneRead(askedNs, read);
    }

    /** Within one read, gives the same answer without waiting for a bucket first. It may read twice. */
    public <T> T whileLooking(Supplier<T> read) {
        return log.whileLooking(read);
    }

    /**
     * The same archive with only the rows of these runs, whatever this database was narrowed to. Alerts, amendments and
     * the tables that name no run stay whole. It closes with this one.
     */
    public Database ofRuns(Collection<String> runIds) {
        return new Database(this, selection.ofRuns(runIds));
    }

    /** As {@link #ofRuns}, for the runs that {@code runs} shows in the lane when a query begins, and its alerts. */
    public Database ofLane(String suite, String device) {
        return new Database(this, selection.ofLane(suite, device));
    }

    /** One for the whole archive, whatever this database was narrowed to. Costly queries have their own. */
    public RunMemory memory() {
        return memory;
    }

    public DigestStore digests() {
        return new DigestStore(log, "_digests");
    }

    /** Where the rows of the lanes' windows are kept. */
    public DigestStore windows() {
        return new DigestStore(log, "_windows");
    }

    /** The same, for queries that the others must not wait for: see {@link QueryMemory}. It closes with this one. */
    public Database costly() {
        return new Database(this, selection, true, kept);
    }

    /** The same, with its queries going through these answers. It closes with this one. */
    public Database with(KeptAnswers answers) {
        return new Database(this, selection, costly, answers);
    }

    /** The files beside the tables. */
    public EvidenceStore evidence() {
        return new EvidenceStore(log.site());
    }

    public Prunings prunings() {
        return new Prunings(log);
    }

    public Table query(Sql sql, @Nullable Object... parameters) {
        List<String> columns = new ArrayList<>();
        List<List<@Nullable Object>> rows = new ArrayList<>();
        run(sql, Views.neededBy(sql), parameters, new Answer(columns::addAll, row -> rows.add(row.cells())), false);
        return new Table(columns, rows);
    }

    public <T> List<T> list(Sql sql, Function<Row, T> mapper, @Nullable Object... parameters) {
        List<T> items = new ArrayList<>();
        run(
                sql,
                Views.neededBy(sql),
                parameters,
                new Answer(columns -> {}, row -> items.add(mapper.apply(row))),
                false);
        return items;
    }

    /** Hands over the rows as they come, so the answer need not fit in memory. */
    public void forEach(Sql sql, Consumer<Row> action, @Nullable Object... parameters) {
        stream(sql, columns -> {}, action, parameters);
    }

    /** As {@link #forEach}, with the names of the columns first. */
    public void stream(Sql sql, Consumer<List<String>> header, Consumer<Row> action, @Nullable Object... parameters) {
        run(sql, Views.neededBy(sql), parameters, new Answer(header, action), true);
    }

    /** Writes the answer to one SELECT as a Parquet file, over any file of that name. */
    public void copyToParquet(Sql sql, Path file) {
        Sql copy = Sql.of(COPY.text()
                .formatted(
                        DuckDb.literal(sql.text()),
                        DuckDb.literal(file.toAbsolutePath().toString())));
        run(copy, Views.neededBy(sql), new Object[0], new Answer(columns -> {}, row -> {}), false);
    }

    /** Ends the queries that still run, and waits for them. */
    @Override
    public void close() {
        if (owner) {
            runner.close();
        }
    }

    void run(Sql sql, Views views, @Nullable Object[] parameters, Answer answer, boolean streaming) {
        if (kept == null) {
            ask(sql, views, parameters, answer, streaming);
        } else {
            kept.answer(
                    Arrays.asList(sql.text(), views.statements(), parameters, selection.runIds(), selection.lane()),
                    answer,
                    target -> ask(sql, views, parameters, target, streaming));
        }
    }

    private void ask(Sql sql, Views views, @Nullable Object[] parameters, Answer answer, boolean streaming) {
        // A list of tables or columns is not worth the download of their rows.
        ArchivePart part =
                log.site().isRemote() && DESCRIPTION.matcher(sql.text()).matches()
                        ? selection.ofRuns(List.of())
                        : selection;
        boolean alone = false;
        while (true) {
            Snapshot snapshot = part.snapshot(clock.instant());
            try {
                runner.run(costly, alone, connection -> {
                    snapshot.createViews(connection, views);
                    DuckDb.setStreaming(connection, streaming);
                    execute(connection, sql, parameters, answer);
                });
                return;
            } catch (SQLException e) {
                if (snapshot.lostAFile()) {
                    requireNotBegun(answer, e);
                } else if (streaming && !answer.hasBegun() && DuckDb.hidesItsCause(e)) {
                    ask(sql, views, parameters, answer, false);
                    return;
                } else if (!alone && !answer.hasBegun() && DuckDb.isOutOfMemory(e)) {
                    alone = true;
                } else {
                    throw new QueryException(e);
                }
            }
        }
    }

    private static void requireNotBegun(Answer answer, SQLException cause) {
        if (answer.hasBegun()) {
            throw new EnvironmentException(
                    "the answer is cut short: a file was compacted or pruned while it was read; run the query again",
                    cause);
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
}
