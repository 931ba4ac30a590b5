package io.clpulse.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.storage.commit.ArchiveSite;
import io.clpulse.storage.store.ObjectStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.CommitFailedException;

/**
 * Tables that need no service, laid out as Iceberg's Hadoop catalog does. To commit is to create the next
 * {@code vN.metadata.json}. Readers start from the hint, but writers take the highest version that is listed. So a writer
 * that slept until its number was free again makes a file that nobody reads.
 */
record ArchiveHome(ArchiveSite site) implements TableHome {
    static final int KEPT_VERSIONS = 60;

    private static final Pattern VERSION = Pattern.compile("v(\\d{1,18})\\.metadata\\.json");
    private static final String HINT = "/metadata/version-hint.text";

    @Override
    public Loaded load(String table, Function<String, TableMetadata> blank) throws IOException {
        String folder = String.join("/", IcebergTables.FOLDER, IcebergTables.NAMESPACE, table);
        NavigableSet<Long> versions = versions(folder);
        if (versions.isEmpty()) {
            return new Version(this, folder, 0, blank.apply(folder), false);
        }
        long number = versions.last();
        boolean hidden = !hint(folder).equals(Long.toString(number));
        if (hidden) {
            announce(folder, number);
        }
        return new Version(this, folder, number, read(key(folder, number)), hidden);
    }

    private record Version(ArchiveHome home, String folder, long number, TableMetadata metadata, boolean wasHidden)
            implements Loaded {
        @Override
        public void commit(TableMetadata next) throws IOException {
            home.create(folder, number + 1, next);
        }
    }

    private void create(String folder, long number, TableMetadata metadata) throws IOException {
        Path file = Files.writeString(site.workFile(), TableMetadataParser.toJson(metadata));
        try {
            if (!site.store().create(key(folder, number), file)) {
                throw new CommitFailedException("another writer made %s", key(folder, number));
            }
        } finally {
            Files.deleteIfExists(file);
        }
        NavigableSet<Long> versions = versions(folder);
        if (versions.isEmpty()) {
            throw new CommitFailedException("%s was deleted", folder);
        }
        announce(folder, versions.last());
        site.each(
                versions.headSet(versions.last() - KEPT_VERSIONS),
                old -> site.store().delete(key(folder, old)));
    }

    /** A slow writer can put an old hint over a new one, so each looks again afterwards. */
    private void announce(String folder, long number) throws IOException {
        site.put(folder + HINT, Long.toString(number).getBytes(UTF_8));
        NavigableSet<Long> later = versions(folder).tailSet(number, false);
        if (!later.isEmpty()) {
            announce(folder, later.last());
        }
    }

    private String hint(String folder) throws IOException {
        return site.store()
                .readIfHeld(folder + HINT)
                .map(hint -> new String(hint, UTF_8))
                .orElse("");
    }

    private TableMetadata read(String key) throws IOException {
        String address = site.store().address(key);
        String json;
        try {
            json = new String(site.store().read(key), UTF_8);
        } catch (NoSuchFileException e) {
            throw new CommitFailedException(e, "%s is no longer the latest version", address);
        }
        try {
            return TableMetadataParser.fromJson(address, json);
        } catch (RuntimeException e) {
            throw new EnvironmentException(
                    "%s is damaged; delete its table's folder, and the table is made again".formatted(address), e);
        }
    }

    private NavigableSet<Long> versions(String folder) throws IOException {
        NavigableSet<Long> versions = new TreeSet<>();
        for (ObjectStore.Entry entry : site.store().list(folder + "/metadata")) {
            Matcher version = VERSION.matcher(entry.name());
            if (version.matches()) {
                versions.add(Long.parseLong(version.group(1)));
            }
        }
        return versions;
    }

    private static String key(String folder, long number) {
        return folder + "/metadata/v" + number + ".metadata.json";
    }
}
