package io.clpulse.storage.commit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.clpulse.schemas.ContentHash;
import io.clpulse.schemas.EvidenceLimits;
import io.clpulse.schemas.avro.EvidenceChunk;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.zip.GZIPInputStream;

/**
 * Evidence, as one file for each content, named by its hash. A chunk is on disk before its row is committed, and every
 * step can be repeated by any process. A file gets its name only once it is whole and fits that name.
 */
public final class EvidenceStore {
    private final Folder folder;
    private final WholeFiles files;

    /** What became of a chunk. */
    public enum ChunkState {
        SENT,
        WITHHELD,
        OVERSIZED,
        DAMAGED
    }

    /** A chunk's state, and how many bytes of the content it brought. */
    public record Taken(ChunkState state, long bytes) {}

    /** A stored piece, or the parts of one that never became whole. */
    public record Entry(String hash, Path path, long bytes) {}

    public EvidenceStore(Folder folder) {
        this.folder = folder;
        this.files = new WholeFiles(folder);
    }

    /** A bad chunk is no failure: it is an event of its run, which would never be whole without it. */
    public Taken take(String runId, EvidenceChunk chunk) throws IOException {
        ByteBuffer gzip = chunk.getGzip();
        if (chunk.getOversized() || chunk.getSizeBytes() > EvidenceLimits.PIECE_BYTES) {
            return new Taken(ChunkState.OVERSIZED, 0);
        }
        if (gzip == null) {
            return new Taken(ChunkState.WITHHELD, 0);
        }
        byte[] part =
                inflate(gzip).filter(bytes -> isInPlace(chunk, bytes.length)).orElse(null);
        if (part == null) {
            return new Taken(ChunkState.DAMAGED, 0);
        }
        boolean sound =
                part.length == chunk.getSizeBytes() ? keepWhole(chunk.getHash(), part) : keepPart(runId, chunk, part);
        return new Taken(sound ? ChunkState.SENT : ChunkState.DAMAGED, part.length);
    }

    /** Any text may be asked for. */
    public boolean holds(String hash) {
        return ContentHash.isValid(hash) && Files.isRegularFile(file(hash));
    }

    /** The file with this content, if there is one and it still fits its name. */
    public Optional<Path> verified(String hash) {
        try {
            return holds(hash) && fits(file(hash), hash) ? Optional.of(file(hash)) : Optional.empty();
        } catch (IOException e) {
            throw folder.readFailure(e);
        }
    }

    public static boolean fits(Path file, String hash) throws IOException {
        return hash.equals(copy(List.of(file), OutputStream.nullOutputStream()));
    }

    /** What was last stored or renewed before this time. */
    public List<Entry> entriesBefore(Instant time) throws IOException {
        List<Entry> entries = new ArrayList<>();
        for (Path shelf : listIfFolder(folder.evidence())) {
            for (Path path : listIfFolder(shelf)) {
                String hash = path.getFileName().toString().split("\\.", 2)[0];
                try {
                    if (ContentHash.isValid(hash) && Staging.isOlder(path, time)) {
                        entries.add(new Entry(hash, path, size(path)));
                    }
                } catch (NoSuchFileException e) {
                    // Joined or pruned since it was listed.
                }
            }
        }
        return entries;
    }

    /** Its time is read once it is out of reach, so a writer either renews it in time or stores it again. */
    public boolean deleteUnlessRenewed(Entry entry, Instant since) throws IOException {
        Path aside = files.draft();
        try {
            Files.move(entry.path(), aside, ATOMIC_MOVE);
        } catch (NoSuchFileException e) {
            return false;
        }
        if (Files.exists(aside) && !Staging.isOlder(aside, since)) {
            Files.move(aside, entry.path(), ATOMIC_MOVE);
            return false;
        }
        Folder.delete(aside);
        return true;
    }

    private static List<Path> listIfFolder(Path path) throws IOException {
        return Files.isDirectory(path) ? Folder.list(path) : List.of();
    }

    private static long size(Path path) throws IOException {
        long bytes = Files.isDirectory(path) ? 0 : Files.size(path);
        for (Path part : listIfFolder(path)) {
            bytes += Files.size(part);
        }
        return bytes;
    }

    /** Chunks have one size, which bounds how many files a piece can make. */
    private static boolean isInPlace(EvidenceChunk chunk, int length) {
        long first = chunk.getFirstByte();
        return ContentHash.isValid(chunk.getHash())
                && first >= 0
                && first < Math.max(1, chunk.getSizeBytes())
                && first % EvidenceLimits.CHUNK_BYTES == 0
                && length == Math.min(EvidenceLimits.CHUNK_BYTES, chunk.getSizeBytes() - first);
    }

    private static Optional<byte[]> inflate(ByteBuffer gzip) {
        byte[] member = new byte[gzip.remaining()];
        gzip.duplicate().get(member);
        try (InputStream content = new GZIPInputStream(new ByteArrayInputStream(member))) {
            return Optional.of(content.readNBytes(EvidenceLimits.CHUNK_BYTES + 1));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private boolean keepWhole(String hash, byte[] content) throws IOException {
        if (!ContentHash.of(content).equals(hash)) {
            return false;
        }
        if (!renew(hash, content.length)) {
            files.put(Files.write(files.draft(), content), file(hash));
        }
        return true;
    }

    /** Each run has its own parts, so that a damaged one spoils no other run's copy. */
    private boolean keepPart(String runId, EvidenceChunk chunk, byte[] part) throws IOException {
        String hash = chunk.getHash();
        Path whole = file(hash);
        Path parts = whole.resolveSibling(hash + '.' + UUID.nameUUIDFromBytes(runId.getBytes(UTF_8)));
        if (!renew(hash, chunk.getSizeBytes())) {
            try {
                files.put(Files.write(files.draft(), part), parts.resolve(Long.toString(chunk.getFirstByte())));
                List<Path> inOrder = new ArrayList<>();
                for (long first = 0; first < chunk.getSizeBytes(); first += EvidenceLimits.CHUNK_BYTES) {
                    inOrder.add(parts.resolve(Long.toString(first)));
                }
                if (!inOrder.stream().allMatch(Files::exists)) {
                    return true;
                }
                if (!join(inOrder, hash)) {
                    return false;
                }
            } catch (NoSuchFileException e) {
                // A second writer of the partition may have joined the parts.
                if (!renew(hash, chunk.getSizeBytes())) {
                    throw e;
                }
            }
        }
        Folder.delete(parts);
        return true;
    }

    private boolean join(List<Path> parts, String hash) throws IOException {
        Path draft = files.draft();
        if (!copy(parts, Files.newOutputStream(draft)).equals(hash)) {
            Files.delete(draft);
            return false;
        }
        files.put(draft, file(hash));
        return true;
    }

    /** Closes the target, and returns the hash of what went into it. */
    private static String copy(List<Path> parts, OutputStream target) throws IOException {
        MessageDigest digest = ContentHash.digest();
        try (OutputStream content = new DigestOutputStream(target, digest)) {
            for (Path file : parts) {
                Files.copy(file, content);
            }
        }
        return ContentHash.of(digest);
    }

    /** Whether the content is stored. Its new time tells a prune that a batch, not yet committed, counts on it. */
    private boolean renew(String hash, long sizeBytes) throws IOException {
        try {
            Files.setLastModifiedTime(file(hash), FileTime.from(Instant.now()));
            return Files.size(file(hash)) == sizeBytes;
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    /** Where a piece lies, if it is stored. */
    public Path file(String hash) {
        return folder.evidence().resolve(hash.substring(0, 2)).resolve(hash);
    }
}
