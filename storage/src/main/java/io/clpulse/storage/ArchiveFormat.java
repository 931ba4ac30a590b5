package io.clpulse.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.storage.commit.ArchiveSite;
import io.clpulse.storage.commit.Keys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The version of the archive's layout and manifests. A new column is no new version. */
final class ArchiveFormat {
    static final String VERSION = "1";

    /** In place of the version, so that no release opens a first backup before its end. */
    static final String UNFINISHED_COPY = "unfinished backup";

    private ArchiveFormat() {}

    /** Empty where there is no archive, or one is still being laid out. */
    static Optional<String> of(ArchiveSite site) {
        try {
            return site.store().readIfHeld(Keys.FORMAT).map(format -> new String(format, UTF_8).strip());
        } catch (IOException e) {
            if (site.localFolder().filter(ArchiveFormat::liesInAFile).isPresent()) {
                return Optional.empty();
            }
            throw site.readFailure(e);
        }
    }

    static void write(ArchiveSite site, String format) throws IOException {
        site.put(Keys.FORMAT, (format + '\n').getBytes(UTF_8));
    }

    static ArchiveSite requireArchive(ArchiveSite site) {
        String advice = site.isRemote() ? "check --archive" : "name the data folder with --data";
        requireKnown(
                site,
                of(site).orElseThrow(() -> new InputException(
                        "no archive in %s; %s, or run or ingest something first".formatted(site.address(), advice))));
        return site;
    }

    static boolean isUnfinishedCopy(ArchiveSite site) {
        return of(site).filter(UNFINISHED_COPY::equals).isPresent();
    }

    static void requireKnown(ArchiveSite site, String format) {
        if (format.equals(UNFINISHED_COPY)) {
            throw new EnvironmentException(
                    "%s is a backup that did not reach its end; run the backup again".formatted(site.address()));
        }
        if (!format.equals(VERSION)) {
            throw new EnvironmentException(
                    "the archive %s has format '%.20s' and this clpulse knows only format %s; upgrade clpulse"
                            .formatted(site.address(), format, VERSION));
        }
    }

    private static boolean liesInAFile(Path folder) {
        return Files.isRegularFile(folder) || Files.isRegularFile(folder.resolveSibling(""));
    }
}
