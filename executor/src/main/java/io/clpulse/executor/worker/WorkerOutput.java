package io.clpulse.executor.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** The file that takes what a worker's driver and kernels print. It has no name once open, so it cannot be left behind. */
final class WorkerOutput implements Closeable {
    private static final int EXCERPT_BYTES = 8 << 10;
    private static final int KEPT_BYTES = 4 << 20;

    private final FileChannel file;

    WorkerOutput(Path path) throws IOException {
        this.file = FileChannel.open(
                path, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
    }

    /** Keeps a kernel that prints without end from filling the disk. */
    synchronized void limit() throws IOException {
        if (file.size() > KEPT_BYTES) {
            file.truncate(EXCERPT_BYTES);
        }
    }

    /** Removes and returns what was printed since the last call. */
    synchronized String take() throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate((int) Math.min(file.size(), 2L * KEPT_BYTES));
        if (bytes.capacity() > 0) {
            file.read(bytes, 0);
            file.truncate(0);
        }
        return new String(bytes.array(), 0, bytes.position(), UTF_8);
    }

    static String excerpt(String output) {
        return output.length() <= EXCERPT_BYTES ? output : output.substring(0, EXCERPT_BYTES) + "\n[cut short]\n";
    }

    @Override
    public synchronized void close() throws IOException {
        file.close();
    }
}
