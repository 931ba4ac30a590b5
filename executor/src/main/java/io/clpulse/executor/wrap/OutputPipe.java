package io.clpulse.executor.wrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.executor.trace.Trace;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;

/**
 * The named pipe that the programs of a run print into. The layer adds what is waiting in it to what has been taken,
 * and so knows the exact position of each launch. A plain file would tell it as much, but a script that writes to
 * /dev/stderr would truncate it.
 */
final class OutputPipe implements Closeable {
    private final Path path;
    private final RandomAccessFile file;
    private final FileInputStream stream;
    private long taken;

    OutputPipe(Path path) throws IOException {
        Process mkfifo = new ProcessBuilder("mkfifo", path.toString())
                .redirectErrorStream(true)
                .start();
        String complaint = new String(mkfifo.getInputStream().readAllBytes(), UTF_8);
        if (mkfifo.onExit().join().exitValue() != 0) {
            throw new IOException(complaint.strip());
        }
        this.path = path;
        // Open for writing too, so that opening waits for no writer.
        this.file = new RandomAccessFile(path.toFile(), "rw");
        this.stream = new FileInputStream(file.getFD());
    }

    Path path() {
        return path;
    }

    long taken() {
        return taken;
    }

    /** Takes what is there, without waiting. */
    int read(byte[] buffer, Trace trace) throws IOException {
        int waiting = Math.min(stream.available(), buffer.length);
        if (waiting == 0) {
            return 0;
        }
        trace.setOutputTaken(taken, true);
        int length = stream.read(buffer, 0, waiting);
        taken += length;
        trace.setOutputTaken(taken, false);
        return length;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
