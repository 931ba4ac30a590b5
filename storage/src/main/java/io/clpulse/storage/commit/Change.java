package io.clpulse.storage.commit;

import static java.nio.file.StandardOpenOption.WRITE;

import io.clpulse.storage.commit.Manifest.Advance;
import io.clpulse.storage.parquet.ParquetFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.UUID;

/**
 * A change being prepared in the staging folder: stage files, commit, close. Its draft manifest exists from the start
 * and is never created again, so {@link Staging} can cancel a change for good by taking the draft away.
 */
public final class Change implements AutoCloseable {
    private final CommitLog log;
    private final String id;
    private final Path draft;
    private final List<Path> staged = new ArrayList<>();
    private final Manifest manifest =
            new Manifest(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new LinkedHashMap<>());
    private boolean mayBeCommitted;

    public Change(CommitLog log, Instant now) throws IOException {
        this.log = log;
        this.id = now.toEpochMilli() + "-" + UUID.randomUUID().toString().replace("-", "");
        this.draft = Files.createFile(log.folder().staging().resolve(id + Staging.DRAFT));
    }

    /** A new path to write a file of this table and day to. */
    public Path stage(String table, LocalDate date) {
        Path path = log.folder().staged(new DataFile(table, date, id + '_' + staged.size(), 0, 0));
        staged.add(path);
        return path;
    }

    /** Adds a staged file that is finished. */
    public void add(Path path, ParquetFile file) throws IOException {
        RunSet runs = file.runIds().map(RunSet::of).orElse(null);
        add(path, file.rows(), new Bounds(file.columns(), runs, false));
    }

    public void add(Path path, long rows, Bounds bounds) throws IOException {
        Folder.sync(path);
        DataFile file = Folder.stagedAt(path).orElseThrow();
        String checksum = DataFile.checksumOf(path);
        DataFile added = new DataFile(file.table(), file.date(), file.name(), rows, Files.size(path), bounds, checksum);
        manifest.added().add(added);
    }

    /** Gives a live file other bounds. It is removed and added again, so the commit fails if it has gone since. */
    public void describe(DataFile file, Bounds bounds) {
        manifest.removed().add(file);
        manifest.added().add(file.with(bounds));
    }

    public void remove(List<DataFile> files) {
        manifest.removed().addAll(files);
    }

    public void advance(String partition, long from, long to) {
        manifest.advances().add(new Advance(Manifest.word(partition), from, to));
    }

    public void claim(String key, Ranges numbers) {
        if (!numbers.isEmpty()) {
            manifest.claims().put(Manifest.word(key), numbers);
        }
    }

    /** False when it lost a race, and nothing changed. After an exception, only the log can tell. */
    public boolean commit() throws IOException {
        try {
            Files.writeString(draft, manifest.text(), WRITE);
            Folder.sync(draft);
        } catch (NoSuchFileException e) {
            return false;
        }
        Folder.sync(log.folder().staging());
        mayBeCommitted = true;
        mayBeCommitted = log.commit(manifest, draft);
        if (mayBeCommitted) {
            new Staging(log).publish(manifest);
            Files.deleteIfExists(draft);
        }
        return mayBeCommitted;
    }

    /** Whether the change took so long that it was cancelled, which explains a staged file's disappearance. */
    public boolean isAbandoned() {
        return Files.notExists(draft);
    }

    @Override
    public void close() throws IOException {
        if (!mayBeCommitted) {
            Files.deleteIfExists(draft);
            for (Path file : staged) {
                Files.deleteIfExists(file);
            }
        }
    }
}
