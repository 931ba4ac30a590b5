package io.clpulse.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.clpulse.storage.commit.ArchiveSite;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.DataFile;
import io.clpulse.storage.store.ObjectStore.Entry;
import io.clpulse.storage.tables.StoredTable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.zip.CRC32;

/**
 * What was worked out from the tables, kept to spare the next reader that work. A digest is found only under the stamp
 * of the data that it came from, and one that is torn or damaged is absent. So any of them may be deleted at any time.
 * Nothing here starts DuckDB.
 */
public final class DigestStore {
    private final CommitLog log;
    private final ArchiveSite site;
    private final String folder;

    DigestStore(CommitLog log, String name) {
        this.log = log;
        this.site = log.site();
        this.folder = name;
    }

    /** A stamp that changes with every commit to these tables, also one that only merges files. */
    public String editionOf(Collection<StoredTable> tables) {
        Set<String> names = tables.stream().map(StoredTable::tableName).collect(toSet());
        return hash(log.refresh().files().stream()
                .filter(file -> names.contains(file.table()))
                .map(DataFile::name)
                .sorted()
                .collect(joining(" ")));
    }

    /** The parts that were written. */
    public Optional<List<byte[]>> read(String subject, String stamp) {
        String key = keyOf(subject, stamp);
        try {
            Optional<List<byte[]>> parts = parts(Files.readAllBytes(site.local().fetch(key, copyOf(key), copy -> {})));
            if (parts.isEmpty()) {
                site.local().forget(copyOf(key));
            }
            return parts;
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** Whether one was written, which may yet prove damaged. */
    public boolean holds(String subject, String stamp) {
        String key = keyOf(subject, stamp);
        try {
            return site.local().cached(copyOf(key)).isPresent() || site.holds(key);
        } catch (IOException e) {
            return false;
        }
    }

    public boolean holdsAny(String subject) {
        try {
            return !where(hash(subject)::equals).isEmpty();
        } catch (IOException e) {
            return false;
        }
    }

    /** Of a bucket, only a write can tell. */
    public boolean isWritable() {
        return site.localFolder()
                .map(root -> Files.isWritable(Files.exists(root.resolve(folder)) ? root.resolve(folder) : root))
                .orElse(true);
    }

    /** Takes the place of the subject's other digests. */
    public void write(String subject, String stamp, List<byte[]> parts) throws IOException {
        if (read(subject, stamp).isPresent()) {
            return;
        }
        deleteWhere(hash(subject)::equals);
        ByteBuffer content = ByteBuffer.allocate(Long.BYTES
                + parts.stream().mapToInt(part -> Integer.BYTES + part.length).sum());
        content.putLong(0);
        parts.forEach(part -> content.putInt(part.length).put(part));
        content.putLong(0, checksum(content.array()));
        site.put(keyOf(subject, stamp), content.array());
    }

    public void keepOnly(Collection<String> subjects) throws IOException {
        Set<String> kept = subjects.stream().map(DigestStore::hash).collect(toSet());
        deleteWhere(subject -> !kept.contains(subject));
    }

    private void deleteWhere(Predicate<String> subjectHash) throws IOException {
        site.each(where(subjectHash), entry -> {
            site.store().delete(entry.key());
            site.local().forget(copyOf(entry.key()));
        });
    }

    private List<Entry> where(Predicate<String> subjectHash) throws IOException {
        return site.store().list(folder).stream()
                .filter(entry -> subjectHash.test(entry.name().split("\\.", 2)[0]))
                .toList();
    }

    private String keyOf(String subject, String stamp) {
        return folder + '/' + hash(subject) + '.' + hash(stamp);
    }

    /** Archives may share a cache. */
    private String copyOf(String key) {
        return "digest-" + hash(site.store().address(key));
    }

    private static Optional<List<byte[]>> parts(byte[] bytes) {
        ByteBuffer content = ByteBuffer.wrap(bytes);
        if (bytes.length < Long.BYTES || content.getLong() != checksum(bytes)) {
            return Optional.empty();
        }
        List<byte[]> parts = new ArrayList<>();
        while (content.hasRemaining()) {
            byte[] part = new byte[content.getInt()];
            content.get(part);
            parts.add(part);
        }
        return Optional.of(parts);
    }

    /** The file's length, and the CRC of what follows the checksum's own place. */
    private static long checksum(byte[] bytes) {
        CRC32 crc = new CRC32();
        crc.update(bytes, Long.BYTES, bytes.length - Long.BYTES);
        return (long) bytes.length << Integer.SIZE | crc.getValue();
    }

    private static String hash(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
    }
}
