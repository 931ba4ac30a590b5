package io.clpulse.query.gate;

import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.ingest.delivery.Receipt.CitedRun;
import io.clpulse.ingest.delivery.Receipt.MarkedFailure;
import io.clpulse.processors.history.AmendmentStore;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.RunVersions;
import io.clpulse.schemas.avro.Mark;
import io.clpulse.schemas.avro.Reason;
import io.clpulse.schemas.avro.Status;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;

/** Reads what the pipeline made of a run. */
public final class Receipts {
    private static final Sql RECEIPT = Sql.load(Receipts.class, "receipt.sql");
    private static final Sql REMOVED = Sql.load(Receipts.class, "removal.sql");
    private static final Sql MARKS = Sql.load(Receipts.class, "mark-page.sql");
    private static final int MARKS_ON_A_PAGE = 20_000;

    private final Database database;

    public Receipts(Database database) {
        this.database = database;
    }

    /** The latest judgement of the ended run. Empty until one that covers this event is archived. A removed run has a red one. */
    public Optional<Receipt> find(String runId, long lastSeq) {
        Database run = database.ofRuns(List.of(runId));
        return run.list(RECEIPT, Receipts::receipt, runId, RunVersions.endedAt(lastSeq)).stream()
                .findFirst()
                .or(() ->
                        database
                                .list(REMOVED, row -> Receipt.of(AmendmentStore.judgementOfRemovedRun()), runId)
                                .stream()
                                .findAny());
    }

    /** A page of a judged run's marks, by name. It is empty past the last. */
    public List<MarkedFailure> marks(String runId, long offset) {
        return database.ofRuns(List.of(runId)).list(MARKS, Receipts::mark, runId, MARKS_ON_A_PAGE, offset);
    }

    private static MarkedFailure mark(Row row) {
        String since = row.textOrNull("since_run_id");
        return new MarkedFailure(
                row.text("test"),
                row.textOrNull("subtest"),
                Names.parse(Status.class, row.text("status")),
                Names.parse(Mark.class, row.text("mark")),
                Names.parse(Reason.class, row.text("reason")),
                row.text("explanation"),
                since == null
                        ? null
                        : new CitedRun(since, row.numberOrNull("since_position"), row.textOrNull("since_revision")));
    }

    private static Receipt receipt(Row row) {
        try {
            return Receipt.parse(row.text("receipt"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
