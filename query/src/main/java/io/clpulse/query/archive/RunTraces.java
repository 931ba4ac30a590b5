package io.clpulse.query.archive;

import io.clpulse.storage.Database;
import io.clpulse.storage.trace.TraceWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.function.Consumer;

/** Hands over a run's trace a piece at a time, since it can be larger than the memory. */
final class RunTraces {
    private RunTraces() {}

    static void write(Database database, String runId, Consumer<String> text) {
        try (Writer pieces = new Writer() {
            @Override
            public void write(char[] chars, int offset, int length) {
                text.accept(new String(chars, offset, length));
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        }) {
            TraceWriter.write(database, runId, pieces);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
