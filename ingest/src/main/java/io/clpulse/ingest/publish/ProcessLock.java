package io.clpulse.ingest.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A file lock that the operating system frees when its process dies. The file holds a short note for anyone to read. */
public final class ProcessLock implements Closeable {
    private static final int LONGEST_NOTE_BYTES = 16 * 1024;
    /** Closing any channel to a file drops the process's lock on it, so a held file is never opened again. */
    private static final Map<Path, ProcessLock> HELD = new HashMap<>();

    private final Path file;
    private final FileChannel channel;
    private volatile String note;

    private ProcessLock(Path file, FileChannel channel) throws IOException {
        this.file = file;
        this.channel = channel;
        this.note = read(channel);
    }

    /** Empty when this process or another holds it. */
    public static Optional<ProcessLock> tryAcquire(Path lockFile) throws IOException {
        Path file = real(lockFile);
        synchronized (HELD) {
            if (HELD.containsKey(file)) {
                return Optional.empty();
            }
            FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE);
            try {
                if (channel.tryLock() != null) {
                    HELD.put(file, new ProcessLock(file, channel));
                }
                return Optional.ofNullable(HELD.get(file));
            } finally {
                if (!HELD.containsKey(file)) {
                    channel.close();
                }
            }
        }
    }

    /** The note in a file that may be locked. Empty if there is no such file. */
    public static String noteIn(Path lockFile) throws IOException {
        Path file = real(lockFile);
        synchronized (HELD) {
            ProcessLock held = HELD.get(file);
            if (held != null) {
                return held.note;
            }
            try (FileChannel channel = FileChannel.open(file)) {
                return read(channel);
            } catch (NoSuchFileException e) {
                return "";
            }
        }
    }

    public String note() {
        return note;
    }

    /** Replaces the note. A crash may leave the end of a longer one behind it, but never an empty file. */
    public void write(String text) throws IOException {
        ByteBuffer bytes = UTF_8.encode(text);
        while (bytes.hasRemaining()) {
            channel.write(bytes, bytes.position());
        }
        channel.truncate(bytes.limit());
        note = text;
    }

    void sync() throws IOException {
        channel.force(false);
    }

    @Override
    public void close() throws IOException {
        synchronized (HELD) {
            HELD.remove(file, this);
            channel.close();
        }
    }

    private static Path real(Path lockFile) throws IOException {
        return lockFile.toAbsolutePath().resolveSibling(".").toRealPath().resolve(lockFile.getFileName());
    }

    private static String read(FileChannel channel) throws IOException {
        return new String(Channels.newInputStream(channel).readNBytes(LONGEST_NOTE_BYTES), UTF_8);
    }
}
