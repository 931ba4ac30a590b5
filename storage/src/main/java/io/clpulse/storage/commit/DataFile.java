package io.clpulse.storage.commit;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Optional;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file of one table. Its name, which has no extension, is never used twice.
 *
 * @param date the day of its rows, or the last of their days in a table that is merged across days
 * @param checksum the CRC-32C of its bytes; null for a file that release 0.1.0 committed
 */
public record DataFile(
        String table,
        LocalDate date,
        String name,
        long rows,
        long bytes,
        Bounds bounds,
        @Nullable String checksum) {
    public DataFile(String table, LocalDate date, String name, long rows, long bytes, Bounds bounds) {
        this(table, date, name, rows, bytes, bounds, null);
    }

    public DataFile(String table, LocalDate date, String name, long rows, long bytes) {
        this(table, date, name, rows, bytes, Bounds.UNKNOWN);
    }

    public static String checksumOf(Path path) throws IOException {
        CRC32C sum = new CRC32C();
        Files.copy(path, new CheckedOutputStream(OutputStream.nullOutputStream(), sum));
        return Long.toHexString(sum.getValue());
    }

    /** How the bytes at a path differ from those that were committed. */
    public Optional<String> differenceFrom(Path path) throws IOException {
        long found = Files.size(path);
        if (found != bytes) {
            return Optional.of("it has %d bytes, and %d were committed".formatted(found, bytes));
        }
        return checksum == null || checksum.equals(checksumOf(path))
                ? Optional.empty()
                : Optional.of("its bytes do not fit the checksum that was committed");
    }

    /** The same for all the files that one change added. */
    public String change() {
        return name.substring(0, name.lastIndexOf('_'));
    }

    DataFile with(Bounds known) {
        return new DataFile(table, date, name, rows, bytes, known, checksum);
    }
}
