package io.clpulse.ingest.read;

import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.BrokenInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A file of an artifact, which can be read any number of times.
 *
 * @param damage why its bytes are not all that it had, or may be others
 */
record MemberFile(
        MemberName name,
        long bytes,
        IOSupplier<InputStream> source,
        @Nullable String damage) {
    /** A damaged file's stream breaks at its end. */
    InputStream open() throws IOException {
        return damage == null
                ? source.get()
                : new SequenceInputStream(source.get(), new BrokenInputStream(() -> new IOException(damage)) {
                    @Override
                    public void close() {}
                });
    }

    MemberFile damaged(String reason) {
        return damage == null ? new MemberFile(name, bytes, source, reason) : this;
    }
}
