package io.clpulse.cli.source;

import io.clpulse.cli.terminal.Terminal;
import io.clpulse.iceberg.IcebergTables;
import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.query.archive.AlertDecisions;
import io.clpulse.query.archive.ArchiveSites;
import io.clpulse.query.archive.OneReadQuestions;
import io.clpulse.query.questions.AlertDecision;
import io.clpulse.query.questions.Questions;
import io.clpulse.storage.Archive;

/** All that the questions need of the storage, apart so that the slim executor never loads it. */
final class LocalArchive {
    private LocalArchive() {}

    static Questions questions(DataFolder folder) {
        return OneReadQuestions.of(ArchiveSites.of(folder));
    }

    static void store(DataFolder folder, AlertDecision decision) {
        Archive archive = Archive.open(ArchiveSites.of(folder));
        AlertDecisions.store(archive, decision);
        IcebergTables.catchUp(archive).ifPresent(Terminal::warn);
    }
}
