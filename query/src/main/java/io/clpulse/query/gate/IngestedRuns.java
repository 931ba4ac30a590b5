package io.clpulse.query.gate;

import io.clpulse.ingest.delivery.IngestedRun;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.storage.Database;
import io.clpulse.storage.Sql;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The runs that came from files, by fingerprint. A run gets its fingerprint only once its whole file has been read. */
public final class IngestedRuns {
    private static final Sql FINGERPRINTS = Sql.load(IngestedRuns.class, "fingerprints.sql");
    private static final Sql FINGERPRINTED = Sql.load(IngestedRuns.class, "fingerprinted.sql");
    private static final Sql INGESTED = Sql.load(IngestedRuns.class, "ingested.sql");

    private final Database database;

    public IngestedRuns(Database database) {
        this.database = database;
    }

    /** All that {@link #find} might find, which spares a query for each of many new files. */
    public Set<String> fingerprints() {
        return Set.copyOf(database.list(FINGERPRINTS, row -> row.text("fingerprint")));
    }

    /** The run that stands for a file with this fingerprint. */
    public Optional<IngestedRun> find(String fingerprint) {
        List<String> runIds = database.list(FINGERPRINTED, row -> row.text("run_id"), fingerprint);
        if (runIds.isEmpty()) {
            return Optional.empty();
        }
        return database
                .ofRuns(runIds)
                .list(
                        INGESTED,
                        row -> new IngestedRun(row.text("run_id"), Names.parse(Outcome.class, row.text("outcome"))),
                        fingerprint)
                .stream()
                .findFirst();
    }
}
