package io.clpulse.storage.commit;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The archive's numbered manifests, shared by any number of processes. To commit is to create the next number with a
 * hard link, which fails if it exists. The methods that read answer as of the last {@link #refresh()}.
 */
public final class CommitLog {
    private static final int GENERATION_MANIFESTS = 500;

    private final Folder folder;
    private final int generationManifests;
    private Contents contents = new Contents(new IdentityIndex());
    private Generation generation;
    private long next;

    private CommitLog(Folder folder, int generationManifests) {
        this.folder = folder;
        this.generationManifests = generationManifests;
        this.generation = new Generation(folder, 0);
    }

    /** Writes nothing. */
    public static CommitLog open(Folder folder) {
        return open(folder, GENERATION_MANIFESTS);
    }

    /** Every process on one archive must use the same generation length. */
    public static CommitLog open(Folder folder, int generationManifests) {
        CommitLog log = new CommitLog(folder, generationManifests);
        try {
            log.loadNewestCheckpoint();
            log.catchUpWithoutHoles();
        } catch (IOException e) {
            throw folder.readFailure(e);
        }
        return log;
    }

    /** Starts an empty log unless there is one. */
    public static void create(Folder folder) throws IOException {
        Files.createDirectories(folder.manifests());
        Generation first = new Generation(folder, 0);
        if (!first.exists()) {
            first.create(new Contents(new IdentityIndex()));
        }
    }

    public Folder folder() {
        return folder;
    }

    /** Reads what other processes have committed. With nothing new, that is two system calls. */
    public synchronized CommitLog refresh() {
        try {
            catchUp();
            return this;
        } catch (IOException e) {
            throw folder.readFailure(e);
        }
    }

    /** The number of commits so far. */
    public synchronized long commits() {
        return next;
    }

    public synchronized long nextOffset(String partition) {
        return contents.nextOffset(Manifest.word(partition));
    }

    /** A copy of the numbers that are archived under the key. */
    public synchronized Ranges held(String key) {
        return contents.identities().get(Manifest.word(key));
    }

    public synchronized List<DataFile> files() {
        return List.copyOf(contents.files().values());
    }

    public synchronized boolean holdsAll(List<DataFile> files) {
        return files.stream().allMatch(this::isLive);
    }

    /** Only for a log that is not shared between threads. */
    synchronized Contents contents() {
        return contents;
    }

    synchronized boolean isLive(DataFile file) {
        return contents.files().containsKey(file.name());
    }

    /** Commits a manifest that is synced in the draft file. False if it is too late for it. */
    boolean commit(Manifest manifest, Path draft) throws IOException {
        Optional<Path> directory = link(manifest, draft);
        if (directory.isPresent()) {
            try {
                Folder.sync(directory.get());
            } catch (NoSuchFileException e) {
                // Retired already, so a synced checkpoint holds this commit.
            }
        }
        return directory.isPresent();
    }

    /** Returns the folder that now holds the manifest. */
    private synchronized Optional<Path> link(Manifest manifest, Path draft) throws IOException {
        while (true) {
            catchUp();
            if (!contents.admits(manifest) || !Files.exists(draft)) {
                return Optional.empty();
            }
            if (generationIsFull()) {
                startGeneration();
                continue;
            }
            if (tryLink(generation.manifest(next), draft)) {
                contents.apply(manifest);
                next++;
                return Optional.of(generation.live());
            }
        }
    }

    /** False when another process took the number, retired the generation or abandoned the draft. */
    private static boolean tryLink(Path manifest, Path draft) throws IOException {
        try {
            try {
                Files.createLink(manifest, draft);
                return true;
            } catch (FileAlreadyExistsException e) {
                // A network file system that repeats the request finds our own link in the way.
                return Files.isSameFile(manifest, draft);
            }
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    private void startGeneration() throws IOException {
        new Generation(folder, next).create(contents);
        new Generation(folder, generation.first() - generationManifests).retire();
    }

    private boolean generationIsFull() {
        return next == generation.first() + generationManifests;
    }

    /** The log ends at the first number that is absent, so a lost manifest would hide all that follow it. */
    private void catchUpWithoutHoles() throws IOException {
        long last = generation.lastManifest();
        catchUp();
        if (next <= last) {
            throw new NoSuchFileException(generation.manifest(next).toString());
        }
    }

    private void catchUp() throws IOException {
        while (true) {
            if (readNext()) {
                continue;
            }
            boolean superseded = generationIsFull() ? new Generation(folder, next).exists() : !generation.isLive();
            if (!superseded) {
                return;
            }
            loadNewestCheckpoint();
        }
    }

    private boolean readNext() throws IOException {
        try {
            contents.apply(Generation.read(generation.manifest(next)));
            next++;
            return true;
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    private void loadNewestCheckpoint() throws IOException {
        while (true) {
            Generation newest = Generation.newest(folder);
            try {
                contents = newest.readCheckpoint();
                generation = newest;
                next = newest.first();
                return;
            } catch (NoSuchFileException e) {
                if (Generation.newest(folder).equals(newest)) {
                    throw e;
                }
            }
        }
    }
}
