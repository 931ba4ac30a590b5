package io.clpulse.query.remote;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.clpulse.schemas.problem.Problems;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Holds a whole answer, so that no query waits for a slow link and no link for a pager. A large one goes to a file with
 * no name, which cannot outlive the process. Any thread may close it.
 */
public final class AnswerBuffer extends OutputStream {
    private static final int IN_MEMORY_BYTES = 1 << 20;

    private final Path folder;
    private final ByteArrayOutputStream memory = new ByteArrayOutputStream();
    private @Nullable FileChannel file;
    private boolean closed;

    public AnswerBuffer(Path folder) {
        this.folder = folder;
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        try {
            if (closed) {
                throw new ClosedChannelException();
            }
            if (file == null && memory.size() + length > IN_MEMORY_BYTES) {
                file = FileChannel.open(Files.createTempFile(folder, ".answer", null), READ, WRITE, DELETE_ON_CLOSE);
                memory.writeTo(Channels.newOutputStream(file));
            }
            (file == null ? memory : Channels.newOutputStream(file)).write(bytes, offset, length);
        } catch (IOException e) {
            throw Problems.cannotWrite(folder, e);
        }
    }

    /** Empty if it was too large for memory. */
    public synchronized Optional<byte[]> inMemory() {
        return file == null ? Optional.of(memory.toByteArray()) : Optional.empty();
    }

    /** Call it once, after the last write. */
    public synchronized InputStream read() throws IOException {
        return file == null
                ? new ByteArrayInputStream(memory.toByteArray())
                : Channels.newInputStream(file.position(0));
    }

    @Override
    public synchronized void close() {
        closed = true;
        IOUtils.closeQuietly(file);
    }
}
