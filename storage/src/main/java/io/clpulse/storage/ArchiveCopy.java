package io.clpulse.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.toSet;

import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.DataFile;
import io.clpulse.storage.commit.EvidenceStore;
import io.clpulse.storage.commit.Folder;
import io.clpulse.storage.commit.Staging;
import io.clpulse.storage.commit.WholeFiles;
import io.clpulse.storage.commit.WholeLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Makes one archive what another is at one commit, while writers go on. The files come first, then one checkpoint
 * names them, and then what it does not name goes. Until that checkpoint the target is the earlier copy, or does not
 * open. The source is only read.
 */
public final class ArchiveCopy {
    private final Folder source;
    private final Folder target;
    private final WholeFiles writes;
    private final CommitLog latest;
    private final Set<Path> dataFiles = new HashSet<>();
    private long copiedFiles;
    private long copiedBytes;

    /** The copy's commits, data files and pieces of evidence, and the files that it took to get there. */
    public record Result(
            long commits, long files, long pieces, long copiedFiles, long copiedBytes, long deletedFiles) {}

    private ArchiveCopy(Folder source, Folder target) {
        this.source = source;
        this.target = target;
        this.writes = new WholeFiles(target);
        this.latest = CommitLog.open(source);
    }

    /** The target is new, empty, or an earlier copy of the source. */
    public static Result between(Path source, Path target) {
        return between(source, target, () -> {});
    }

    /** @param afterChoosing runs each time that the commit to copy has been chosen */
    static Result between(Path source, Path target, Runnable afterChoosing) {
        try {
            return new ArchiveCopy(ArchiveFormat.requireArchive(source), new Folder(target)).run(afterChoosing);
        } catch (IOException e) {
            throw new EnvironmentException(
                    "cannot copy the archive %s to %s: %s; check free space and permissions, and run the backup again"
                            .formatted(source, target, Folder.describe(e)),
                    e);
        }
    }

    private Result run(Runnable afterChoosing) throws IOException {
        prepareTarget();
        // Listed before a commit is chosen, so that what an overlapping backup brings for a later one is left alone.
        dataFiles.addAll(TableFolders.list(target).dataFiles());
        List<EvidenceStore.Entry> earlierEvidence = new EvidenceStore(target).entriesBefore(Instant.MAX);
        // Read before it too: a record that is behind repeats a message, and one that is ahead would swallow one.
        Map<Path, byte[]> deliveries = readDeliveries();
        WholeLog chosen;
        boolean whole;
        do {
            long prunings = new Prunings(latest.refresh()).count();
            chosen = new WholeLog(source);
            afterChoosing.run();
            whole = copyTables(chosen);
            copyEvidence();
            whole &= prunings == new Prunings(latest.refresh()).count();
        } while (!whole);

        ArchiveSkeleton.addTables(target);
        chosen.checkpointIn(target);
        for (Map.Entry<Path, byte[]> record : deliveries.entrySet()) {
            write(record.getValue(), record.getKey());
        }
        writeFormat(ArchiveFormat.VERSION);

        CommitLog copy = CommitLog.open(target);
        long deleted = deleteReplacedFiles(copy) + deletePrunedEvidence(copy, earlierEvidence);
        new Staging(copy).sweep(Instant.now().minus(Staging.LIFETIME));
        long pieces = new EvidenceStore(target).entriesBefore(Instant.MAX).size();
        return new Result(chosen.commits(), chosen.files().size(), pieces, copiedFiles, copiedBytes, deleted);
    }

    private void prepareTarget() throws IOException {
        Path from = source.root().toRealPath();
        Path to = realPath(target.root());
        if (to.startsWith(from) || from.startsWith(to)) {
            throw new InputException(
                    "%s overlaps the archive %s; name a folder outside it".formatted(target.root(), source.root()));
        }
        boolean isNew = !Files.exists(ArchiveFormat.file(target));
        if (isNew && !isEmpty(target.root())) {
            throw new InputException(
                    "%s is neither an empty folder nor an archive; name a new folder".formatted(target.root()));
        }
        if (!isNew && !ArchiveFormat.isUnfinishedCopy(target)) {
            ArchiveFormat.requireKnown(target);
        }
        WholeLog earlier = WholeLog.exists(target) ? new WholeLog(target) : null;
        WholeLog now = new WholeLog(source);
        if (!now.hasSoundIdentities()) {
            throw damaged(source.root().resolve("_manifests"), "its ledger cannot be read");
        }
        if (earlier != null && !now.continues(earlier)) {
            throw new InputException(
                    "the archive %s holds what %s does not, which a copy would delete; name a new folder"
                            .formatted(target.root(), source.root()));
        }
        Files.createDirectories(target.staging());
        if (isNew) {
            writeFormat(ArchiveFormat.UNFINISHED_COPY);
        }
    }

    private static Path realPath(Path path) throws IOException {
        Path parent = path.getParent();
        return parent == null || Files.exists(path)
                ? path.toRealPath()
                : realPath(parent).resolve(path.getFileName()).normalize();
    }

    /** A backup that died at once leaves _staging, and a disk of its own has lost+found. */
    private boolean isEmpty(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            return Files.notExists(directory, NOFOLLOW_LINKS);
        }
        return list(directory).stream()
                .allMatch(entry -> entry.equals(target.staging()) || entry.endsWith("lost+found"));
    }

    /** False when a file was compacted or pruned first. The newest come first, being the likeliest to go. */
    private boolean copyTables(WholeLog chosen) throws IOException {
        List<DataFile> files = chosen.files();
        boolean whole = true;
        for (int index = files.size() - 1; index >= 0; index--) {
            DataFile file = files.get(index);
            dataFiles.add(target.published(file));
            if (!hasSize(target.published(file), file.bytes()) && !copy(file) && !copy(file)) {
                if (latest.refresh().holdsAll(List.of(file))) {
                    throw damaged(source.published(file), "it is missing");
                }
                whole = false;
            }
        }
        return whole;
    }

    /** False when the file is not where it was a moment ago. */
    private boolean copy(DataFile file) throws IOException {
        Optional<Path> draft =
                draftOf(new Staging(latest).locate(file, Instant.now()).orElse(source.published(file)));
        if (draft.isPresent()) {
            put(draft.get(), IntegrityCheck.difference(file, draft.get()), source.published(file));
        }
        return draft.isPresent();
    }

    /** The parts of a piece come too: the archive will not be sent them again. A second look finds what moved. */
    private void copyEvidence() throws IOException {
        for (int look = 0; look < 2; look++) {
            for (EvidenceStore.Entry entry : new EvidenceStore(source).entriesBefore(Instant.MAX)) {
                if (Files.isDirectory(entry.path())) {
                    for (Path part : list(entry.path())) {
                        copyPart(part);
                    }
                } else if (!hasSize(inTarget(entry.path()), entry.bytes())) {
                    copyPiece(entry);
                }
            }
        }
    }

    private void copyPart(Path part) throws IOException {
        Optional<Path> draft = Files.exists(inTarget(part)) ? Optional.empty() : draftOf(part);
        if (draft.isPresent()) {
            put(draft.get(), Optional.empty(), part);
        }
    }

    private void copyPiece(EvidenceStore.Entry piece) throws IOException {
        Optional<Path> draft = draftOf(piece.path());
        if (draft.isPresent()) {
            boolean fits = EvidenceStore.fits(draft.get(), piece.hash());
            put(draft.get(), fits ? Optional.empty() : Optional.of("its bytes do not fit its hash"), piece.path());
        }
    }

    private Optional<Path> draftOf(Path file) throws IOException {
        try {
            return Optional.of(Files.copy(file, writes.draft()));
        } catch (NoSuchFileException e) {
            if (Files.exists(file) && Files.notExists(target.staging())) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private void put(Path draft, Optional<String> damage, Path original) throws IOException {
        if (damage.isPresent()) {
            Files.delete(draft);
            throw damaged(original, damage.get());
        }
        copiedFiles++;
        copiedBytes += Files.size(draft);
        writes.put(draft, inTarget(original));
    }

    private Map<Path, byte[]> readDeliveries() throws IOException {
        Map<Path, byte[]> records = new HashMap<>();
        for (Path file : list(source.root().resolve(Archive.DELIVERIES))) {
            if (Files.isRegularFile(file)) {
                records.put(inTarget(file), Files.readAllBytes(file));
            }
        }
        return records;
    }

    private void writeFormat(String format) throws IOException {
        write((format + '\n').getBytes(UTF_8), ArchiveFormat.file(target));
    }

    private void write(byte[] content, Path path) throws IOException {
        if (Files.notExists(path) || !Arrays.equals(Files.readAllBytes(path), content)) {
            writes.put(Files.write(writes.draft(), content), path);
        }
    }

    private long deleteReplacedFiles(CommitLog copy) throws IOException {
        dataFiles.removeAll(copy.files().stream().map(target::published).collect(toSet()));
        long deleted = 0;
        for (Path file : dataFiles) {
            deleted += Files.deleteIfExists(file) ? 1 : 0;
        }
        return deleted;
    }

    /** A piece that the source lost by accident is what a backup is for, so it stays. */
    private long deletePrunedEvidence(CommitLog copy, List<EvidenceStore.Entry> earlier) throws IOException {
        List<EvidenceStore.Entry> gone = new ArrayList<>(earlier);
        gone.removeIf(entry -> Files.exists(source.root().resolve(target.root().relativize(entry.path()))));
        if (!gone.isEmpty()) {
            Set<String> given = GivenEvidence.hashes(copy);
            gone.removeIf(entry -> given.contains(entry.hash()) && !Files.isDirectory(entry.path()));
        }
        for (EvidenceStore.Entry entry : gone) {
            Folder.delete(entry.path());
        }
        return gone.size();
    }

    private Path inTarget(Path original) {
        return target.root().resolve(source.root().relativize(original));
    }

    private static boolean hasSize(Path file, long bytes) throws IOException {
        return Files.isRegularFile(file) && Files.size(file) == bytes;
    }

    private static List<Path> list(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.toList();
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    private static EnvironmentException damaged(Path file, String how) {
        return new EnvironmentException(
                "cannot copy %s: %s; clpulse verify lists the damage. An earlier backup is unchanged"
                        .formatted(file, how));
    }
}
