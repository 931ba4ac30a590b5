package io.clpulse.iceberg;

import java.io.IOException;
import java.util.function.Function;
import org.apache.iceberg.TableMetadata;

/** Where each table's current metadata is decided. Its data files and manifests always lie in the archive. */
interface TableHome extends AutoCloseable {
    /** A table as it was loaded. */
    interface Loaded {
        TableMetadata metadata();

        /** The key below which its files lie. */
        String folder();

        /** Whether readers were shown an earlier version until just now, because a writer died. */
        default boolean wasHidden() {
            return false;
        }

        /** Throws a CommitFailedException if the table has had another snapshot since. */
        void commit(TableMetadata next) throws IOException;
    }

    /** Gets ready for a round. */
    default void connect() {}

    /** The function gives the metadata of a new table, from the key of its folder. */
    Loaded load(String table, Function<String, TableMetadata> blank) throws IOException;

    @Override
    default void close() {}
}
