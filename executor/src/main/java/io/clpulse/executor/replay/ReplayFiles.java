package io.clpulse.executor.replay;

import io.clpulse.executor.capture.CapturedBytes;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.apache.commons.io.FileUtils;

/** The folder through which contents pass between workers and their parent. */
public record ReplayFiles(String folder) implements Serializable {
    public static ReplayFiles create() {
        try {
            return new ReplayFiles(Files.createTempDirectory("clpulse-replay").toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static byte[] read(CapturedBytes content) {
        try {
            return content.read();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Equal contents get equal names. The two checksums are fast even in a worker, which compiles little. */
    public CapturedBytes store(byte[] content) {
        CRC32 first = new CRC32();
        CRC32C second = new CRC32C();
        first.update(content);
        second.update(content);
        Path file = contents().resolve("%08x%08x-%d".formatted(first.getValue(), second.getValue(), content.length));
        try {
            if (file.toFile().length() != content.length || !Files.exists(file)) {
                Files.createDirectories(contents());
                Files.write(file, content);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new CapturedBytes(file.toString(), content.length);
    }

    /** Removes what was stored. */
    public void clear() {
        FileUtils.deleteQuietly(contents().toFile());
    }

    public void delete() {
        FileUtils.deleteQuietly(Path.of(folder).toFile());
    }

    Path newFolder() throws IOException {
        return Files.createTempDirectory(Path.of(folder), "include");
    }

    private Path contents() {
        return Path.of(folder, "contents");
    }
}
