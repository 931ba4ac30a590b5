package io.clpulse.cli.ingest;

import io.clpulse.cli.session.SessionRun;
import io.clpulse.ingest.delivery.ServerDestination;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.storage.Database;
import io.clpulse.storage.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The runs that came from files, by fingerprint. A run gets its fingerprint only once its whole file has been read. */
final class IngestedRuns {
    private final Map<String, String> runIds = new HashMap<>();
    private @Nullable ServerDestination server;

    private IngestedRuns() {}

    static IngestedRuns on(ServerDestination server) {
        IngestedRuns runs = new IngestedRuns();
        runs.server = server;
        return runs;
    }

    static IngestedRuns in(Path archive) {
        IngestedRuns runs = new IngestedRuns();
        if (Files.isDirectory(archive)) {
            try (Database database = Database.open(archive)) {
                database.forEach(
                        Sql.load(IngestedRuns.class, "ingested.sql"),
                        row -> runs.runIds.put(row.text("fingerprint"), row.text("run_id")));
            }
        }
        return runs;
    }

    Optional<String> find(String fingerprint) {
        return Optional.ofNullable(runIds.get(fingerprint)).or(() -> askServer(fingerprint));
    }

    void add(String fingerprint, SessionRun run) {
        RunInfo facts = new RunInfo();
        facts.setFingerprint(fingerprint);
        run.describe(facts);
        runIds.put(fingerprint, run.id());
    }

    /** A server that does not answer is not asked again. The files are spooled for it, and delivery reports why. */
    private Optional<String> askServer(String fingerprint) {
        try {
            return server == null ? Optional.empty() : server.runWith(fingerprint);
        } catch (EnvironmentException unanswered) {
            server = null;
            return Optional.empty();
        }
    }
}
