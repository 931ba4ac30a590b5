package io.clpulse.storage;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.toSet;

import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.storage.commit.ArchiveSite;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.DataFile;
import io.clpulse.storage.commit.DataFiles;
import io.clpulse.storage.commit.EvidenceStore;
import io.clpulse.storage.commit.Keys;
import io.clpulse.storage.commit.Staging;
import io.clpulse.storage.commit.WholeLog;
import io.clpulse.storage.store.FolderStore;
import io.clpulse.storage.store.ObjectStore.Entry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;

/**
 * Makes one archive what another is at one commit, while writers go on. The files come first, then one checkpoint
 * names them, and then what it does not name goes. Until that checkpoint the target is the earlier copy, or does not
 * open. The source is only read.
 */
public final class ArchiveCopy {
    private final ArchiveSite source;
    private final ArchiveSite target;
    // The side whose requests are worth overlapping.
    private final ArchiveSite slower;
    private final CommitLog latest;
    // The sizes of the data files and evidence that the target is known to hold.
    private final Map<String, Long> held = new ConcurrentHashMap<>();
    private final LongAdder copiedFiles = new LongAdder();
    private final LongAdder copiedBytes = new LongAdder();

    /** Writes an object of the source to a new local file. False if it is gone. */
    private interface Download {
        boolean to(Path file) throws IOException;
    }

    /** The copy's commits, data files and pieces of evidence, and the files that it took to get there. */
    public record Result(
            long commits, long files, long pieces, long copiedFiles, long copiedBytes, long deletedFiles) {}

    private ArchiveCopy(ArchiveSite source, ArchiveSite target) {
        this.source = source;
        this.target = target;
        this.slower = source.isRemote() ? source : target;
        this.latest = CommitLog.open(source);
    }

    /** The target is new, empty, or an earlier copy of the source. */
    public static Result between(ArchiveSite source, ArchiveSite target) {
        return between(source, target, () -> {});
    }

    /** @param afterChoosing runs each time that the commit to copy has been chosen */
    static Result between(ArchiveSite source, ArchiveSite target, Runnable afterChoosing) {
        try {
            return new ArchiveCopy(ArchiveFormat.requireArchive(source), target).run(afterChoosing);
        } catch (IOException e) {
            throw new EnvironmentException(
                    "cannot copy the archive %s to %s: %s; check free space and permissions, and run the backup again"
                            .formatted(source, target, ArchiveSite.describe(e)),
                    e);
        }
    }

    private Result run(Runnable afterChoosing) throws IOException {
        prepareTarget();
        // Listed before a commit is chosen, so that what an overlapping backup brings for a later one is left alone.
        TableFolders.list(target).dataFiles().forEach(file -> held.put(file.key(), file.bytes()));
        Set<String> dataFiles = new HashSet<>(held.keySet());
        List<EvidenceStore.Stored> earlierEvidence = evidenceOf(target);
        earlierEvidence.forEach(piece -> piece.objects().forEach(part -> held.put(part.key(), part.bytes())));
        // Read before it too: a record that is behind repeats a message, and one that is ahead would swallow one.
        Map<String, byte[]> deliveries = readDeliveries();
        WholeLog chosen;
        boolean whole;
        do {
            long prunings = new Prunings(latest.refresh()).count();
            chosen = new WholeLog(source);
            afterChoosing.run();
            chosen.files().forEach(file -> dataFiles.add(Keys.published(file)));
            whole = copyTables(chosen);
            copyEvidence();
            whole &= prunings == new Prunings(latest.refresh()).count();
        } while (!whole);
        ArchiveSkeleton.addTables(target);
        chosen.checkpointIn(target);
        target.each(deliveries.entrySet(), record -> target.putUnlessHeld(record.getKey(), record.getValue()));
        ArchiveFormat.write(target, ArchiveFormat.VERSION);
        CommitLog copy = CommitLog.open(target);
        long deleted = deleteReplacedFiles(copy, dataFiles) + deletePrunedEvidence(copy, earlierEvidence);
        new Staging(copy).sweep(Instant.now().minus(Staging.LIFETIME));
        long pieces = evidenceOf(target).size();
        return new Result(
                chosen.commits(), chosen.files().size(), pieces, copiedFiles.sum(), copiedBytes.sum(), deleted);
    }

    private void prepareTarget() throws IOException {
        String from = realAddress(source);
        String to = realAddress(target);
        if (to.startsWith(from) || from.startsWith(to)) {
            throw new InputException("%s overlaps the archive %s; name a folder outside it".formatted(target, source));
        }
        Optional<String> format = ArchiveFormat.of(target);
        if (format.isEmpty() && !isEmpty(target)) {
            throw new InputException(
                    "%s is neither an empty folder nor an archive; name a new folder".formatted(target));
        }
        format.filter(found -> !found.equals(ArchiveFormat.UNFINISHED_COPY))
                .ifPresent(found -> ArchiveFormat.requireKnown(target, found));
        WholeLog earlier = WholeLog.exists(target) ? new WholeLog(target) : null;
        WholeLog now = new WholeLog(source);
        if (!now.hasSoundIdentities()) {
            throw damaged(Keys.MANIFESTS, "its ledger cannot be read");
        }
        if (earlier != null && !now.continues(earlier)) {
            throw new InputException(
                    "the archive %s holds what %s does not, which a copy would delete; name a new folder"
                            .formatted(target, source));
        }
        target.local().prepare();
        if (format.isEmpty()) {
            ArchiveFormat.write(target, ArchiveFormat.UNFINISHED_COPY);
        }
    }

    /** It ends with a slash, so that one starts with another only if it lies in it. */
    private static String realAddress(ArchiveSite site) throws IOException {
        Optional<Path> folder = site.localFolder();
        String address = folder.isPresent() ? realPath(folder.get()).toString() : site.address();
        return address.endsWith("/") ? address : address + '/';
    }

    private static Path realPath(Path path) throws IOException {
        Path parent = path.getParent();
        return parent == null || Files.exists(path)
                ? path.toRealPath()
                : realPath(parent).resolve(path.getFileName()).normalize();
    }

    /** A backup that died at once leaves _staging, and a disk of its own has lost+found. */
    private static boolean isEmpty(ArchiveSite site) throws IOException {
        Path directory = site.localFolder().orElse(null);
        if (directory == null) {
            return site.store().list("").stream().allMatch(entry -> entry.key().startsWith(Keys.STAGING + '/'));
        }
        if (!Files.isDirectory(directory)) {
            return Files.notExists(directory, NOFOLLOW_LINKS);
        }
        return FolderStore.children(directory).stream()
                .allMatch(entry -> entry.endsWith(Keys.STAGING) || entry.endsWith("lost+found"));
    }

    /** False when a file was compacted or pruned first. The newest come first, being the likeliest to go. */
    private boolean copyTables(WholeLog chosen) throws IOException {
        List<DataFile> files = new ArrayList<>(chosen.files());
        files.removeIf(file -> holds(Keys.published(file), file.bytes()));
        Collections.reverse(files);
        AtomicBoolean whole = new AtomicBoolean(true);
        slower.each(files, file -> {
            if (!copy(
                    Keys.published(file), draft -> new DataFiles(latest).download(file, draft), file::differenceFrom)) {
                if (latest.refresh().holdsAll(List.of(file))) {
                    throw damaged(Keys.published(file), "it is missing");
                }
                whole.set(false);
            }
        });
        return whole.get();
    }

    /** The parts of a piece come too: the archive will not be sent them again. A second look finds what moved. */
    private void copyEvidence() throws IOException {
        for (int look = 0; look < 2; look++) {
            slower.each(evidenceOf(source), piece -> {
                for (Entry object : piece.objects()) {
                    if (!holds(object.key(), object.bytes())) {
                        copy(
                                object.key(),
                                draft -> download(object.key(), draft),
                                draft -> piece.isWhole()
                                        ? EvidenceStore.damageOf(draft, piece.hash())
                                        : Optional.empty());
                    }
                }
            });
        }
    }

    private boolean download(String key, Path draft) throws IOException {
        try {
            source.store().download(key, draft);
            return true;
        } catch (NoSuchFileException e) {
            if (source.holds(key) && Files.notExists(draft.resolveSibling(""))) {
                throw e;
            }
            return false;
        }
    }

    /** False when it is gone. */
    private boolean copy(String key, Download download, IntegrityCheck.Examination examination) throws IOException {
        Path draft = target.workFile();
        try {
            if (!download.to(draft)) {
                return false;
            }
            Optional<String> damage = examination.damageOf(draft);
            if (damage.isPresent()) {
                throw damaged(key, damage.get());
            }
            long bytes = Files.size(draft);
            target.store().put(key, draft);
            held.put(key, bytes);
            copiedFiles.increment();
            copiedBytes.add(bytes);
            return true;
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private Map<String, byte[]> readDeliveries() throws IOException {
        Map<String, byte[]> records = new ConcurrentHashMap<>();
        // Without a record that has just gone, its message is sent again.
        source.each(
                source.store().list(Archive.DELIVERIES),
                record -> source.store()
                        .readIfHeld(record.key())
                        .ifPresent(content -> records.put(record.key(), content)));
        return records;
    }

    private long deleteReplacedFiles(CommitLog copy, Set<String> dataFiles) throws IOException {
        dataFiles.removeAll(copy.files().stream().map(Keys::published).collect(toSet()));
        dataFiles.retainAll(held.keySet());
        target.each(dataFiles, target.store()::delete);
        return dataFiles.size();
    }

    /** A piece that the source lost by accident is what a backup is for, so it stays. */
    private long deletePrunedEvidence(CommitLog copy, List<EvidenceStore.Stored> earlier) throws IOException {
        Set<String> kept =
                evidenceOf(source).stream().map(EvidenceStore.Stored::key).collect(toSet());
        List<EvidenceStore.Stored> gone = new ArrayList<>(earlier);
        gone.removeIf(piece -> kept.contains(piece.key()));
        if (!gone.isEmpty()) {
            Set<String> given = GivenEvidence.hashes(copy);
            gone.removeIf(piece -> given.contains(piece.hash()) && piece.isWhole());
        }
        target.each(gone, piece -> new EvidenceStore(target).delete(piece.key()));
        return gone.size();
    }

    private static List<EvidenceStore.Stored> evidenceOf(ArchiveSite site) throws IOException {
        return new EvidenceStore(site).storedBefore(Instant.MAX);
    }

    private boolean holds(String key, long bytes) {
        return held.getOrDefault(key, -1L) == bytes;
    }

    private EnvironmentException damaged(String key, String how) {
        return new EnvironmentException(
                "cannot copy %s: %s; clpulse verify lists the damage. An earlier backup is unchanged"
                        .formatted(source.store().address(key), how));
    }
}
