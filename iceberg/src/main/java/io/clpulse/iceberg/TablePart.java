package io.clpulse.iceberg;

import io.clpulse.storage.Edition;
import io.clpulse.storage.commit.DataFile;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Optional;
import java.util.function.Function;

/** Rows that make one data file of an Iceberg table. */
sealed interface TablePart {
    /** Changes whenever the rows do. */
    String key();

    /** The partition, in a table of events. */
    LocalDate day();

    /** One of the archive's files, as it is. */
    record Shared(DataFile file) implements TablePart {
        @Override
        public String key() {
            return file.name();
        }

        @Override
        public LocalDate day() {
            return file.date();
        }
    }

    /** Rows that the writer puts into a local file. */
    record Derived(String key, LocalDate day, Function<Path, Optional<Edition.Written>> writer) implements TablePart {}
}
