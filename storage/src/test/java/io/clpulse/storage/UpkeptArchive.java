package io.clpulse.storage;

import static io.clpulse.schemas.Topic.EVENTS;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.schemas.ContentHash;
import io.clpulse.storage.commit.ArchiveSite;
import io.clpulse.storage.commit.EvidenceStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The sample lab with a piece of evidence, as it is once its staged names have been swept. */
final class UpkeptArchive {
    static final String SOURCE = "kernel void blur() {}";

    private UpkeptArchive() {}

    static Archive fill(Path directory) throws IOException {
        Archive archive = Archive.open(directory);
        SampleLab.fill(archive);
        give(archive, "giver", SOURCE);
        for (Path staged : files(directory.resolve("_staging"))) {
            Files.delete(staged);
        }
        return archive;
    }

    static void give(Archive archive, String runId, String text) throws IOException {
        Records.store(
                archive, EVENTS, StoredEvidenceTest.events(runId, StoredEvidenceTest.chunks(text.getBytes(UTF_8))));
    }

    static Path piece(Path archive, String text) {
        return archive.resolve(EvidenceStore.keyOf(ContentHash.of(text.getBytes(UTF_8))));
    }

    static Path fileOf(Path archive, String table) throws IOException {
        return files(archive.resolve(table + "/date=2025-03-04")).get(0);
    }

    static List<Path> files(Path directory) throws IOException {
        try (Stream<Path> paths = Files.walk(directory)) {
            return paths.filter(Files::isRegularFile).sorted().toList();
        }
    }

    static List<String> answers(Path archive) {
        return answers(ArchiveSite.of(archive));
    }

    static List<String> answers(ArchiveSite archive) {
        List<String> rows = new ArrayList<>();
        try (Database database = Database.open(archive)) {
            for (String view : List.of("events", "runs", "alerts")) {
                rows.addAll(Records.rows(database, "FROM " + view + " ORDER BY 1, 2"));
            }
        }
        return rows;
    }
}
