package io.clpulse.query.gate;

import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.processors.history.AmendmentStore;
import io.clpulse.schemas.RunVersions;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;

/** Reads what the pipeline made of a run. */
public final class Receipts {
    private static final Sql RECEIPT = Sql.load(Receipts.class, "receipt.sql");
    private static final Sql REMOVED = Sql.load(Receipts.class, "removal.sql");

    private final Database database;

    public Receipts(Database database) {
        this.database = database;
    }

    /** The latest judgement of the ended run. Empty until one that covers this event is archived. A removed run has a red one. */
    public Optional<Receipt> find(String runId, long lastSeq) {
        return database.list(RECEIPT, Receipts::receipt, runId, RunVersions.endedAt(lastSeq)).stream()
                .findFirst()
                .or(() ->
                        database
                                .list(REMOVED, row -> Receipt.of(AmendmentStore.judgementOfRemovedRun()), runId)
                                .stream()
                                .findAny());
    }

    private static Receipt receipt(Row row) {
        try {
            return Receipt.parse(row.text("receipt"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
