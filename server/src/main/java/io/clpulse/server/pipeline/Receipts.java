package io.clpulse.server.pipeline;

import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.schemas.RunVersions;
import io.clpulse.storage.Database;
import io.clpulse.storage.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads from an archive, which need not exist yet, what the pipeline made of a run. */
public final class Receipts implements AutoCloseable {
    private static final Sql RECEIPT = Sql.load(Receipts.class, "receipt.sql");

    private final Path archive;
    private @Nullable Database database;

    public Receipts(Path archive) {
        this.archive = archive;
    }

    /** The latest judgement of the ended run. Empty until one that covers this event is archived. */
    public synchronized Optional<Receipt> find(String runId, long lastSeq) {
        if (database == null && Files.isDirectory(archive)) {
            database = Database.open(archive);
        }
        return database == null ? Optional.empty() : find(database, runId, lastSeq);
    }

    @Override
    public synchronized void close() {
        if (database != null) {
            database.close();
        }
    }

    static Optional<Receipt> find(Database database, String runId, long lastSeq) {
        return database
                .list(
                        RECEIPT,
                        row -> new Receipt(
                                (int) row.number("regressions"),
                                row.list("titles").stream().map(String::valueOf).toList()),
                        runId,
                        RunVersions.endedAt(lastSeq))
                .stream()
                .findFirst();
    }
}
