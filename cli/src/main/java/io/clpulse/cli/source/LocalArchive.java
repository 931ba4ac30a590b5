package io.clpulse.cli.source;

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
        AlertDecisions.store(Archive.open(ArchiveSites.of(folder)), decision);
    }
}
