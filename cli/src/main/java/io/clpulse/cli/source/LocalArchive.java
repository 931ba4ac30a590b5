package io.clpulse.cli.source;

import io.clpulse.query.archive.AlertDecisions;
import io.clpulse.query.archive.ArchiveQuestions;
import io.clpulse.query.questions.AlertDecision;
import io.clpulse.query.questions.Questions;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Database;
import java.nio.file.Path;

/** All that the questions need of the storage, apart so that the slim executor never loads it. */
final class LocalArchive {
    private LocalArchive() {}

    static Questions questions(Path archive) {
        return new ArchiveQuestions(Database.open(archive));
    }

    static void store(Path archive, AlertDecision decision) {
        AlertDecisions.store(Archive.open(archive), decision);
    }
}
