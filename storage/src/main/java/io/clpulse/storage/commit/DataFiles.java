package io.clpulse.storage.commit;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Finds a committed file under its staged name or its published one, while it moves from the one to the other. */
public final class DataFiles {
    private final CommitLog log;
    private final ArchiveSite site;
    private final Instant now;

    /** What to try under each of a file's keys. */
    private interface Attempt {
        boolean at(String key) throws IOException;
    }

    public DataFiles(CommitLog log) {
        this(log, Instant.now());
    }

    public DataFiles(CommitLog log, Instant now) {
        this.log = log;
        this.site = log.site();
        this.now = now;
    }

    /**
     * A local path for each file, in their order. There is nothing at the path of one that has just been replaced.
     *
     * @throws NoSuchFileException if a live one is missing
     */
    public List<Path> fetch(List<DataFile> files) throws IOException {
        Map<String, Path> paths = new ConcurrentHashMap<>();
        List<DataFile> wanted = new ArrayList<>();
        for (DataFile file : files) {
            site.local()
                    .cached(file.name())
                    .ifPresentOrElse(path -> paths.put(file.name(), path), () -> wanted.add(file));
        }
        site.each(wanted, file -> {
            boolean found = find(file, key -> {
                paths.put(file.name(), site.local().fetch(key, file.name(), copy -> requireWhole(file, key, copy)));
                return true;
            });
            if (!found && log.lookAgain().isLive(file)) {
                throw new NoSuchFileException(site.store().address(Keys.published(file)));
            } else if (!found) {
                paths.put(file.name(), site.workFile());
            }
        });
        return files.stream().map(file -> paths.get(file.name())).toList();
    }

    /** Gives the file another key. False if it is gone. */
    public boolean copyTo(DataFile file, String key) throws IOException {
        return find(file, own -> site.store().copy(own, key));
    }

    /** Writes the bytes that the store holds to a new local file. False if it is gone. */
    public boolean download(DataFile file, Path target) throws IOException {
        return find(file, key -> {
            site.store().download(key, target);
            return true;
        });
    }

    /** Compaction soon takes a young file's published name away but leaves the staged one, so that comes first. */
    private boolean find(DataFile file, Attempt attempt) throws IOException {
        boolean young =
                Keys.startOf(file.name()).plus(Staging.LIFETIME.dividedBy(2)).isAfter(now);
        String published = Keys.published(file);
        String staged = Keys.staged(file);
        for (String key : young ? List.of(staged, published) : List.of(published, staged, published)) {
            try {
                if (attempt.at(key)) {
                    return true;
                }
            } catch (NoSuchFileException e) {
                // It may have the other name.
            }
        }
        return false;
    }

    private void requireWhole(DataFile file, String key, Path copy) throws IOException {
        Optional<String> damage = file.differenceFrom(copy);
        if (damage.isPresent()) {
            throw new IOException("%s is damaged (%s)".formatted(site.store().address(key), damage.get()));
        }
    }
}
