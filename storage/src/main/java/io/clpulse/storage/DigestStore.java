package io.clpulse.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.DataFile;
import io.clpulse.storage.tables.StoredTable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * What was worked out from the tables, kept to spare the next reader that work. A digest is found only under the stamp
 * of the data that it came from, and one that is torn or damaged is absent. So any of them may be deleted at any time.
 * Nothing here starts DuckDB.
 */
public final class DigestStore {
    private final CommitLog log;
    private final Path folder;

    DigestStore(CommitLog log, String name) {
        this.log = log;
        this.folder = log.folder().root().resolve(name);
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
        try {
            return parts(Files.readAllBytes(file(subject, stamp)));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** Whether one was written, which may yet prove damaged. */
    public boolean holds(String subject, String stamp) {
        return Files.exists(file(subject, stamp));
    }

    public boolean holdsAny(String subject) {
        String prefix = hash(subject);
        String[] names = folder.toFile().list((parent, name) -> name.startsWith(prefix));
        return names != null && names.length > 0;
    }

    public boolean isWritable() {
        return Files.isWritable(Files.exists(folder) ? folder : log.folder().root());
    }

    /** Takes the place of the subject's other digests. */
    public void write(String subject, String stamp, List<byte[]> parts) throws IOException {
        if (read(subject, stamp).isPresent()) {
            return;
        }
        Files.createDirectories(folder);
        deleteWhere(hash(subject)::equals);
        ByteBuffer content = ByteBuffer.allocate(Long.BYTES
                + parts.stream().mapToInt(part -> Integer.BYTES + part.length).sum());
        content.putLong(0);
        parts.forEach(part -> content.putInt(part.length).put(part));
        content.putLong(0, checksum(content.array()));
        try {
            Files.write(file(subject, stamp), content.array(), StandardOpenOption.CREATE_NEW);
        } catch (FileAlreadyExistsException e) {
            // Another process has made the same one.
        }
    }

    public void keepOnly(Collection<String> subjects) throws IOException {
        if (Files.exists(folder)) {
            Set<String> kept = subjects.stream().map(DigestStore::hash).collect(toSet());
            deleteWhere(subject -> !kept.contains(subject));
        }
    }

    private void deleteWhere(Predicate<String> subjectHash) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                if (subjectHash.test(file.getFileName().toString().split("\\.", 2)[0])) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }

    private Path file(String subject, String stamp) {
        return folder.resolve(hash(subject) + '.' + hash(stamp));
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
