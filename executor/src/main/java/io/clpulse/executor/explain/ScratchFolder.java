package io.clpulse.executor.explain;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;

/** A temporary folder that also goes if the command exits without closing it, as it may after Ctrl-C. */
final class ScratchFolder implements AutoCloseable {
    private final Path path;
    private final Thread atExit;

    ScratchFolder(String prefix) throws IOException {
        Path made = Files.createTempDirectory(prefix);
        this.path = made;
        this.atExit = new Thread(() -> FileUtils.deleteQuietly(made.toFile()));
        Runtime.getRuntime().addShutdownHook(atExit);
    }

    Path path() {
        return path;
    }

    @Override
    public void close() {
        FileUtils.deleteQuietly(path.toFile());
        try {
            Runtime.getRuntime().removeShutdownHook(atExit);
        } catch (IllegalStateException ignored) {
            // The exit has begun, and the hook finds nothing left.
        }
    }
}
