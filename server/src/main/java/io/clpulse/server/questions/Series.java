package io.clpulse.server.questions;

import io.clpulse.storage.Row;
import org.jspecify.annotations.Nullable;

/**
 * What is timed: a test's launches of one kernel and size, its measurements of one name, or its duration.
 *
 * @param source launch, measurement or duration
 */
public record Series(
        @Nullable String test,
        String source,
        String name,
        @Nullable String globalSize,
        @Nullable String localSize,
        @Nullable Long sizeBytes) {

    static Series of(Row row) {
        return new Series(
                row.textOrNull("test"),
                row.text("source"),
                row.text("name"),
                row.textOrNull("global_size"),
                row.textOrNull("local_size"),
                row.numberOrNull("size_bytes"));
    }

    /** Its name and sizes, as in {@code blur 1024x768/16x16} or {@code read_buffer 4096 B}. */
    public String label() {
        return name
                + (globalSize == null ? "" : " " + globalSize)
                + (localSize == null ? "" : "/" + localSize)
                + (sizeBytes == null ? "" : " " + sizeBytes + " B");
    }
}
