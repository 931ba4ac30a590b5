package io.clpulse.cli.setup;

import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.query.archive.ArchiveSites;
import io.clpulse.storage.Database;
import io.clpulse.storage.commit.ArchiveSite;
import java.io.IOException;

/** Whether a bucket can hold the archive. The slim package never loads it. */
final class BucketCheck {
    private BucketCheck() {}

    /** It writes one small object, and deletes it. */
    static Checkup of(DataFolder folder) {
        ArchiveSite site = ArchiveSites.of(folder);
        try {
            site.store().folders("");
        } catch (IOException e) {
            throw site.readFailure(e);
        }
        site.requireConditionalWrites();
        return Checkup.ok("%s honours If-None-Match, and holds %s"
                .formatted(site, Database.exists(site) ? "an archive" : "no archive yet"));
    }
}
