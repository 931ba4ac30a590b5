package io.clpulse.server.upgrade;

import io.clpulse.schemas.WriterSchemas;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Database;
import io.clpulse.storage.Sql;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The later releases' schemas in the archive, for a reader that begins after their announcements. */
public final class KeptSchemas {
    private static final Logger LOG = LoggerFactory.getLogger(KeptSchemas.class);
    private static final Sql NEWEST = Sql.load(KeptSchemas.class, "later-schemas.sql");

    private final Archive archive;
    private long learnedStamp;

    public KeptSchemas(Archive archive) {
        this.archive = archive;
    }

    /** Starts DuckDB only if a schema was stored since the last call. */
    public synchronized void learn() {
        long stamp = archive.rejects().laterSchemasStamp();
        if (stamp != learnedStamp) {
            try (Database database = archive.openDatabase()) {
                database.list(NEWEST, row -> row.text("definition"), WriterSchemas.MOST_LEARNED)
                        .forEach(KeptSchemas::learn);
            }
            learnedStamp = stamp;
        }
    }

    private static void learn(String definition) {
        try {
            WriterSchemas.learn(definition);
        } catch (InputException e) {
            LOG.warn("A schema in the archive stays unknown: {}", e.getMessage());
        }
    }
}
