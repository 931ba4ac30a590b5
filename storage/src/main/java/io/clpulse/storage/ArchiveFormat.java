package io.clpulse.storage;

import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.storage.commit.Folder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The version of the archive's layout and manifests. A new column is no new version. */
final class ArchiveFormat {
    static final String VERSION = "1";

    /** In place of the version, so that no release opens a first backup before its end. */
    static final String UNFINISHED_COPY = "unfinished backup";

    private ArchiveFormat() {}

    static Path file(Folder folder) {
        return folder.root().resolve("_format");
    }

    static Folder requireArchive(Path directory) {
        Folder folder = new Folder(directory);
        if (Files.notExists(file(folder)) || Files.isRegularFile(folder.root().getParent())) {
            throw new InputException(
                    "no archive in %s; name the data folder with --data, or run or ingest something first"
                            .formatted(directory));
        }
        requireKnown(folder);
        return folder;
    }

    static boolean isUnfinishedCopy(Folder folder) {
        return Files.exists(file(folder)) && read(folder).equals(UNFINISHED_COPY);
    }

    static void requireKnown(Folder folder) {
        String version = read(folder);
        if (version.equals(UNFINISHED_COPY)) {
            throw new EnvironmentException(
                    "%s is a backup that did not reach its end; run the backup again".formatted(folder.root()));
        }
        if (!version.equals(VERSION)) {
            throw new EnvironmentException(
                    "the archive %s has format '%.20s' and this clpulse knows only format %s; upgrade clpulse"
                            .formatted(folder.root(), version, VERSION));
        }
    }

    private static String read(Folder folder) {
        try {
            return Files.readString(file(folder)).strip();
        } catch (IOException e) {
            throw folder.readFailure(e);
        }
    }
}
