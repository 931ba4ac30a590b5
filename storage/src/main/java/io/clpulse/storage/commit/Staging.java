package io.clpulse.storage.commit;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Makes the Hive folders follow the log, and clears the staging folder. Every step can be repeated, by any process.
 * Clocks decide only when things are cleared, never whether that is safe.
 */
public final class Staging {
    /** How long a file keeps its staged name, and so how long a change may take. */
    public static final Duration LIFETIME = Duration.ofMinutes(10);

    static final String DRAFT = ".draft";
    private static final String TRASH = ".trash";
    private static final String ABANDONED = ".abandoned";

    private final CommitLog log;
    private final Folder folder;

    public Staging(CommitLog log) {
        this.log = log;
        this.folder = log.folder();
    }

    /**
     * The name under which to read a live file, if it has one. Compaction soon takes a young file's published name
     * away but leaves the staged one, so a query that uses the latter is not disturbed.
     */
    public Optional<Path> locate(DataFile file, Instant now) {
        boolean young = now.toEpochMilli() - startMillis(file.name()) < LIFETIME.toMillis() / 2;
        Path staged = folder.staged(file);
        if (young && Files.exists(staged)) {
            return Optional.of(staged);
        }
        Path published = folder.published(file);
        return Files.exists(published)
                ? Optional.of(published)
                : Optional.of(staged).filter(Files::exists);
    }

    /** Finishes the commits of processes that died before they had published them. */
    public void recover() throws IOException {
        for (Path entry : Folder.list(folder.staging())) {
            String name = entry.getFileName().toString();
            if (name.endsWith(DRAFT) || name.endsWith(ABANDONED)) {
                publishDraft(entry);
            }
        }
    }

    /** When the oldest change began that may yet commit; now if there is none. */
    public Instant startOfOpenChanges(Instant now) throws IOException {
        return Folder.list(folder.staging()).stream()
                .map(entry -> entry.getFileName().toString())
                .filter(name -> name.endsWith(DRAFT))
                .map(name -> Instant.ofEpochMilli(startMillis(name)))
                .reduce(now, (first, second) -> first.isBefore(second) ? first : second);
    }

    /** Deletes what was staged before the given time. Changes that old can no longer commit. */
    public void sweep(Instant before) throws IOException {
        List<Path> old = new ArrayList<>();
        for (Path entry : Folder.list(folder.staging())) {
            if (isOlder(entry, before)) {
                old.add(abandon(entry));
            }
        }
        recover();
        log.refresh();
        for (Path entry : old) {
            Optional<DataFile> file = Folder.stagedAt(entry);
            if (file.isPresent() && log.isLive(file.get())) {
                publish(List.of(file.get()), List.of());
                Folder.sync(folder.partition(file.get().table(), file.get().date()));
                Folder.sync(folder.root().resolve(file.get().table()));
            } else if (file.isPresent()) {
                discard(file.get());
            }
            Folder.delete(entry);
        }
    }

    /**
     * Frees the space of a file that is not live and never will be. A process that slept may yet publish it and die, so
     * its staged name goes first, and becomes a reminder until the published one is gone too.
     */
    public void discard(DataFile file) throws IOException {
        Path staged = folder.staged(file);
        Path reminder = staged.resolveSibling(staged.getFileName() + TRASH);
        try {
            Files.move(staged, reminder, ATOMIC_MOVE);
        } catch (NoSuchFileException e) {
            // Swept before.
        }
        Files.deleteIfExists(folder.published(file));
        Files.deleteIfExists(reminder);
    }

    /** Takes the manifest's live files into the Hive folders and the others out. Harmless if it never committed. */
    void publish(Manifest manifest) throws IOException {
        publish(manifest.added(), manifest.removed());
    }

    private void publish(List<DataFile> added, List<DataFile> removed) throws IOException {
        log.refresh();
        List<DataFile> doubtful = new ArrayList<>(removed);
        for (DataFile file : added) {
            if (log.isLive(file)) {
                link(file);
                doubtful.add(file);
            }
        }
        // A compaction elsewhere may have replaced a file just before we linked it.
        log.refresh();
        for (DataFile file : doubtful) {
            if (!log.isLive(file)) {
                Files.deleteIfExists(folder.published(file));
            }
        }
    }

    private void link(DataFile file) throws IOException {
        Path published = folder.published(file);
        Files.createDirectories(folder.partition(file.table(), file.date()));
        try {
            Files.createLink(published, folder.staged(file));
        } catch (FileAlreadyExistsException | NoSuchFileException e) {
            // Published already: a live file loses its staged name only after that.
        }
    }

    private void publishDraft(Path draft) throws IOException {
        String text;
        try {
            text = Files.readString(draft);
        } catch (NoSuchFileException e) {
            return;
        }
        if (Manifest.isWhole(text)) {
            publish(Manifest.parse(text));
        }
    }

    /** Makes sure that the entry's owner, should it wake up, cannot commit it. Returns where the entry now lies. */
    private static Path abandon(Path entry) throws IOException {
        String name = entry.getFileName().toString();
        String owner = name.split("[_.]", 2)[0];
        boolean movesItself = name.endsWith(DRAFT) || (name.equals(owner) && Files.isDirectory(entry));
        Path abandoned = entry.resolveSibling(owner + (Files.isDirectory(entry) ? TRASH : ABANDONED));
        try {
            Files.move(movesItself ? entry : entry.resolveSibling(owner + DRAFT), abandoned, ATOMIC_MOVE);
        } catch (NoSuchFileException e) {
            // Its change is over, or was abandoned before.
        }
        return movesItself ? abandoned : entry;
    }

    /** Whatever a change stages has a name that begins with the change's start. */
    private static long startMillis(String name) {
        return Long.parseLong(name, 0, name.indexOf('-'), 10);
    }

    static boolean isOlder(Path entry, Instant before) throws IOException {
        try {
            return Files.getLastModifiedTime(entry).toInstant().isBefore(before);
        } catch (NoSuchFileException e) {
            return false;
        }
    }
}
