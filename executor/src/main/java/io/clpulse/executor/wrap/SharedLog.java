package io.clpulse.executor.wrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.ingest.text.RawLog;
import io.clpulse.schemas.RunSink;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A run's raw log and its echo. Jobs write to it in passages, each under the name of its entry. */
final class SharedLog implements Transcript {
    private static final int PASSAGE_BYTES = 128 * 1024;

    /** A hanging program's words must not wait for its end, which a reboot may take from us. */
    private static final long PASSAGE_NS = Duration.ofSeconds(10).toNanos();

    private final RawLog rawLog;
    private final OutputStream echo;
    private @Nullable Passage last;
    private boolean midLine;

    SharedLog(RunSink sink, OutputStream echo) {
        this.rawLog = new RawLog(sink, RawLog.MAX_COMPRESSED_BYTES, System.nanoTime());
        this.echo = echo;
    }

    @Override
    public synchronized void write(byte[] bytes, int length) throws IOException {
        echo.write(bytes, 0, length);
        rawLog.append(bytes, length);
    }

    @Override
    public synchronized void tick(long nowNs) {
        rawLog.flushIfDue(nowNs);
    }

    synchronized void finish() {
        rawLog.finish();
    }

    private synchronized void add(Passage passage, byte[] bytes, int length) throws IOException {
        if (!passage.equals(last)) {
            String heading = (midLine ? "\n" : "") + "==> " + passage.entry + (passage.begun ? " (continued)\n" : "\n");
            byte[] encoded = heading.getBytes(UTF_8);
            write(encoded, encoded.length);
        }
        write(bytes, length);
        last = passage;
        passage.begun = true;
        midLine = bytes[length - 1] != '\n';
    }

    /** Holds one process's output until it ends, or there is much of it, or it has waited long. */
    final class Passage implements Transcript {
        private final String entry;
        private byte[] held = new byte[0];
        private int size;
        private long heldSinceNs = System.nanoTime();
        private boolean begun;

        Passage(String entry) {
            this.entry = entry;
        }

        @Override
        public void write(byte[] bytes, int length) throws IOException {
            if (size + length > held.length) {
                held = Arrays.copyOf(held, 2 * (size + length));
            }
            System.arraycopy(bytes, 0, held, size, length);
            size += length;
            if (size >= PASSAGE_BYTES) {
                int lineEnd = size;
                while (lineEnd > size / 2 && held[lineEnd - 1] != '\n') {
                    lineEnd--;
                }
                pass(held[lineEnd - 1] == '\n' ? lineEnd : size);
            }
        }

        @Override
        public void tick(long nowNs) {
            if (nowNs - heldSinceNs > PASSAGE_NS) {
                try {
                    flush();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
            SharedLog.this.tick(nowNs);
        }

        void flush() throws IOException {
            pass(size);
        }

        private void pass(int length) throws IOException {
            if (length > 0) {
                add(this, held, length);
                size -= length;
                System.arraycopy(held, length, held, 0, size);
            }
            heldSinceNs = System.nanoTime();
        }
    }
}
