package io.clpulse.storage.commit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import io.clpulse.schemas.ContentHash;
import io.clpulse.schemas.EvidenceLimits;
import io.clpulse.schemas.avro.EvidenceChunk;
import io.clpulse.storage.store.ObjectStore.Entry;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.GZIPInputStream;

/**
 * Evidence, as one file for each content, named by its hash. A chunk is on disk before its row is committed, and every
 * step can be repeated by any process. A file gets its name only once it is whole and fits that name.
 */
public final class EvidenceStore {
    private final ArchiveSite site;

    /** What became of a chunk. */
    public enum ChunkState {
        SENT,
        WITHHELD,
        OVERSIZED,
        DAMAGED
    }

    /** A chunk's state, and how many bytes of the content it brought. */
    public record Taken(ChunkState state, long bytes) {}

    /** A stored piece, or the parts of one that never became whole, which lie below the key. */
    public record Stored(String hash, String key, List<Entry> objects) {
        public boolean isWhole() {
            return key.equals(keyOf(hash));
        }

        public long bytes() {
            return objects.stream().mapToLong(Entry::bytes).sum();
        }
    }

    public EvidenceStore(ArchiveSite site) {
        this.site = site;
    }

    /** A bad chunk is no failure: it is an event of its run, which would never be whole without it. */
    public Taken take(Change change, String runId, EvidenceChunk chunk) throws IOException {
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
        Transfers uploads = change.uploads();
        boolean sound = part.length == chunk.getSizeBytes()
                ? keepWhole(uploads, chunk.getHash(), part)
                : keepPart(runId, chunk, part);
        return new Taken(sound ? ChunkState.SENT : ChunkState.DAMAGED, part.length);
    }

    /** Those that are stored. Any text may be asked for. */
    public Set<String> holding(Collection<String> hashes) {
        Set<String> held = ConcurrentHashMap.newKeySet();
        try {
            site.each(hashes.stream().filter(ContentHash::isValid).collect(toSet()), hash -> {
                if (site.holds(keyOf(hash))) {
                    held.add(hash);
                }
            });
            return held;
        } catch (IOException e) {
            throw site.readFailure(e);
        }
    }

    public boolean holds(String hash) {
        return !holding(List.of(hash)).isEmpty();
    }

    /** A local file with this content, if there is one and it still fits its name. */
    public Optional<Path> verified(String hash) {
        try {
            if (!holds(hash)) {
                return Optional.empty();
            }
            Path file = site.local().fetch(keyOf(hash), hash, copy -> {});
            if (fits(file, hash)) {
                return Optional.of(file);
            }
            site.local().forget(hash);
            return Optional.empty();
        } catch (IOException e) {
            throw site.readFailure(e);
        }
    }

    public static Optional<String> damageOf(Path file, String hash) throws IOException {
        return fits(file, hash) ? Optional.empty() : Optional.of("its bytes do not fit its hash");
    }

    private static boolean fits(Path file, String hash) throws IOException {
        MessageDigest digest = ContentHash.digest();
        Files.copy(file, new DigestOutputStream(OutputStream.nullOutputStream(), digest));
        return hash.equals(ContentHash.of(digest));
    }

    /** What was last stored before this time. */
    public List<Stored> storedBefore(Instant time) throws IOException {
        Map<String, List<Entry>> pieces = new TreeMap<>();
        for (Entry entry : site.store().list(Keys.EVIDENCE)) {
            List<String> names = List.of(entry.key().split("/", -1));
            if (names.size() > 2) {
                pieces.computeIfAbsent(String.join("/", names.subList(0, 3)), key -> new ArrayList<>())
                        .add(entry);
            }
        }
        List<Stored> stored = new ArrayList<>();
        pieces.forEach((key, objects) -> {
            String hash = key.substring(key.lastIndexOf('/') + 1).split("\\.", 2)[0];
            if (ContentHash.isValid(hash)
                    && objects.stream().allMatch(entry -> entry.modified().isBefore(time))) {
                stored.add(new Stored(hash, key, objects));
            }
        });
        return stored;
    }

    /** False when a writer has used it since, or it is gone. */
    public boolean deleteUnlessRenewed(Stored piece, Instant since) throws IOException {
        site.local().forget(piece.hash());
        return site.fencing().deleteUnlessRenewed(piece, since);
    }

    /** Deletes what lies under the key of a {@link Stored}. */
    public void delete(String key) throws IOException {
        if (site.isRemote()) {
            site.each(site.store().list(key), part -> site.store().delete(part.key()));
        }
        site.store().delete(key);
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

    private boolean keepWhole(Transfers uploads, String hash, byte[] content) throws IOException {
        if (!ContentHash.of(content).equals(hash)) {
            return false;
        }
        uploads.start(() -> {
            if (!renew(hash, content.length)) {
                site.put(keyOf(hash), content);
            }
        });
        return true;
    }

    /** Each run has its own parts, so that a damaged one spoils no other run's copy. */
    private boolean keepPart(String runId, EvidenceChunk chunk, byte[] part) throws IOException {
        String hash = chunk.getHash();
        String parts = keyOf(hash) + '.' + UUID.nameUUIDFromBytes(runId.getBytes(UTF_8));
        if (!renew(hash, chunk.getSizeBytes())) {
            try {
                site.put(parts + '/' + chunk.getFirstByte(), part);
                List<String> inOrder = new ArrayList<>();
                for (long first = 0; first < chunk.getSizeBytes(); first += EvidenceLimits.CHUNK_BYTES) {
                    inOrder.add(parts + '/' + first);
                }
                if (!site.store().list(parts).stream()
                        .map(Entry::key)
                        .collect(toSet())
                        .containsAll(inOrder)) {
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
        delete(parts);
        return true;
    }

    private boolean join(List<String> parts, String hash) throws IOException {
        Path whole = site.workFile();
        try {
            try (OutputStream content = Files.newOutputStream(whole)) {
                for (String part : parts) {
                    content.write(site.store().read(part));
                }
            }
            boolean fits = fits(whole, hash);
            if (fits) {
                site.store().put(keyOf(hash), whole);
            }
            return fits;
        } finally {
            Files.deleteIfExists(whole);
        }
    }

    /** Whether the content is stored. It tells a prune that a batch, not yet committed, counts on it. */
    private boolean renew(String hash, long sizeBytes) throws IOException {
        return site.fencing()
                .renew(hash, keyOf(hash))
                .filter(piece -> piece.bytes() == sizeBytes)
                .isPresent();
    }

    /** Where a piece lies, if it is stored. */
    public static String keyOf(String hash) {
        return Keys.EVIDENCE + '/' + hash.substring(0, 2) + '/' + hash;
    }
}
