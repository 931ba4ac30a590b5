package io.clpulse.storage.commit;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.clpulse.storage.store.FolderStore;
import io.clpulse.storage.store.ObjectStore.Entry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * A manifest is a hard link from a draft into a generation's live folder, so renaming either one stops it. A retired
 * generation keeps its fence for good, so that it cannot be created again.
 */
record FolderFencing(FolderStore folder) implements Fencing {
    @Override
    public void announce(String key) {}

    @Override
    public boolean commit(String key, Path draft) throws IOException {
        try {
            return folder.link(key, draft);
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    @Override
    public void sync(String key) throws IOException {
        FolderStore.sync(folder.path(key));
    }

    @Override
    public List<Entry> staged() throws IOException {
        List<Entry> entries = new ArrayList<>();
        for (Path path : FolderStore.children(folder.path(Keys.STAGING))) {
            timeOf(path).ifPresent(time -> entries.add(new Entry(Keys.inStaging(path.getFileName() + ""), 0, time)));
        }
        return entries;
    }

    @Override
    public List<String> cancel(CommitLog log, List<Entry> entries) throws IOException {
        List<String> keys = new ArrayList<>();
        for (Entry entry : entries) {
            String owner = Keys.inStaging(Keys.changeOf(entry.name()));
            boolean isFolder = Files.isDirectory(folder.path(entry.key()));
            boolean movesItself = entry.key().endsWith(Staging.DRAFT)
                    || (isFolder && entry.key().equals(owner));
            String abandoned = owner + (isFolder ? Staging.TRASH : Staging.ABANDONED);
            retract(movesItself ? entry.key() : owner + Staging.DRAFT, abandoned);
            keys.add(movesItself ? abandoned : entry.key());
        }
        return keys;
    }

    @Override
    public boolean isCancelled(CommitLog log, String change, Path draft) {
        return Files.notExists(draft);
    }

    @Override
    public void retract(String key, String reminder) throws IOException {
        move(folder.path(key), folder.path(reminder));
    }

    @Override
    public Instant startOf(Entry draft) {
        return Keys.startOf(draft.name());
    }

    @Override
    public Instant now() {
        return Instant.now();
    }

    @Override
    public Optional<Entry> renew(String hash, String key) throws IOException {
        try {
            Files.setLastModifiedTime(folder.path(key), FileTime.from(now()));
            return folder.find(key);
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    /** Its time is read once it is out of reach. */
    @Override
    public boolean deleteUnlessRenewed(EvidenceStore.Stored piece, Instant since) throws IOException {
        Path aside = scratch("whole-");
        if (!move(folder.path(piece.key()), aside)) {
            return false;
        }
        if (timeOf(aside).filter(time -> !time.isBefore(since)).isPresent()) {
            Files.move(aside, folder.path(piece.key()), ATOMIC_MOVE);
            return false;
        }
        FolderStore.delete(aside);
        return true;
    }

    @Override
    public void create(Generation generation, Contents contents) throws IOException {
        Files.createDirectories(folder.path(Keys.MANIFESTS));
        Path draft = scratch("generation-");
        try {
            Path live = Files.createDirectory(Files.createDirectory(draft).resolve(Generation.LIVE));
            Path fence = Files.createFile(draft.resolve(Generation.FENCE));
            Path checkpoint = Files.writeString(
                    live.resolve(Generation.CHECKPOINT), contents.asManifest().text());
            Path identities = live.resolve(Generation.LEDGER);
            contents.identities().writeTo(identities);
            for (Path written : new Path[] {fence, checkpoint, identities, live, draft}) {
                FolderStore.sync(written);
            }
            Files.move(draft, folder.path(generation.folder()), ATOMIC_MOVE);
        } catch (IOException e) {
            FolderStore.delete(draft);
            if (!exists(generation)) {
                throw e;
            }
        }
        sync(Keys.MANIFESTS);
    }

    @Override
    public boolean exists(Generation generation) {
        return Files.exists(folder.path(generation.folder()));
    }

    @Override
    public void retire(Generation generation) throws IOException {
        Path retired = scratch("generation-");
        if (move(folder.path(generation.live()), retired)) {
            FolderStore.delete(retired);
        }
    }

    private Path scratch(String prefix) {
        return folder.path(Keys.inStaging(prefix + UUID.randomUUID()));
    }

    /** False when another process has taken it away. */
    private static boolean move(Path from, Path to) throws IOException {
        try {
            Files.move(from, to, ATOMIC_MOVE);
            return true;
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    private static Optional<Instant> timeOf(Path path) throws IOException {
        try {
            return Optional.of(Files.getLastModifiedTime(path).toInstant());
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }
}
