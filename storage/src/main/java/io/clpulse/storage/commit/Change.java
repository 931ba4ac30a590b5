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
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/**
 * A change being prepared in staging: stage files, commit, close. Its draft manifest is there before anything else of it,
 * so that {@link Staging} can tell what is under way, and cancel it for good.
 */
public final class Change implements AutoCloseable {
    private final CommitLog log;
    private final ArchiveSite site;
    private final String id;
    private final String draftKey;
    private final Path draft;
    private final Transfers announcement;
    private final Transfers uploads;
    private final Map<Path, DataFile> staged = new LinkedHashMap<>();
    private final Manifest manifest =
            new Manifest(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new LinkedHashMap<>());
    private boolean mayBeCommitted;

    public Change(CommitLog log, Instant now) throws IOException {
        this.log = log;
        this.site = log.site();
        this.id = now.toEpochMilli() + "-" + UUID.randomUUID().toString().replace("-", "");
        this.draftKey = Keys.inStaging(id + Staging.DRAFT);
        this.draft = Files.createFile(site.local().workFile(draftKey));
        this.announcement = site.transfers();
        this.uploads = site.transfers();
        announcement.start(() -> site.fencing().announce(draftKey));
    }

    /** A new path to write a file of this table and day to. */
    public Path stage(String table, LocalDate date) throws IOException {
        DataFile file = new DataFile(table, date, id + '_' + staged.size(), 0, 0);
        Path path = site.local().workFile(Keys.staged(file));
        staged.put(path, file);
        return path;
    }

    /** Adds a staged file that is finished. */
    public void add(Path path, ParquetFile file) throws IOException {
        RunSet runs = file.runIds().map(RunSet::of).orElse(null);
        add(path, file.rows(), new Bounds(file.columns(), runs, false));
    }

    public void add(Path path, long rows, Bounds bounds) throws IOException {
        DataFile file = Objects.requireNonNull(staged.get(path));
        String checksum = DataFile.checksumOf(path);
        manifest.added()
                .add(new DataFile(file.table(), file.date(), file.name(), rows, Files.size(path), bounds, checksum));
        uploads().start(() -> {
            site.store().put(Keys.staged(file), path);
            site.local().keep(file.name(), path);
        });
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
        boolean committed = commitUnpublished();
        if (committed) {
            publish();
        }
        return committed;
    }

    /** As {@link #commit()}, but outside readers see the change only after {@link #publish()} or a recovery. */
    public boolean commitUnpublished() throws IOException {
        try {
            Files.writeString(draft, manifest.text(), WRITE);
            uploads().start(() -> site.store().put(draftKey, draft));
        } catch (NoSuchFileException e) {
            return false;
        }
        uploads.await();
        site.fencing().sync(Keys.STAGING);
        mayBeCommitted = true;
        try {
            mayBeCommitted = log.commit(manifest, id, draft);
        } finally {
            if (site.isRemote()) {
                Files.deleteIfExists(draft);
            }
        }
        return mayBeCommitted;
    }

    /** Any thread may call it, once the change is committed. */
    public void publish() throws IOException {
        new Staging(log).publish(manifest);
        site.store().delete(draftKey);
    }

    /** Whether the change took so long that it was cancelled, which explains a staged file's disappearance. */
    public boolean isAbandoned() {
        return site.fencing().isCancelled(log, id, draft);
    }

    @Override
    public void close() throws IOException {
        if (mayBeCommitted) {
            return;
        }
        uploads.cancel();
        Files.deleteIfExists(draft);
        for (Map.Entry<Path, DataFile> file : staged.entrySet()) {
            Files.deleteIfExists(file.getKey());
            site.local().forget(file.getValue().name());
        }
        announcement.await();
        site.store().delete(draftKey);
        site.each(staged.values(), file -> site.store().delete(Keys.staged(file)));
    }

    /** For what must be stored before the commit. */
    Transfers uploads() throws IOException {
        announcement.await();
        return uploads;
    }
}
