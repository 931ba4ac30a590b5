package io.clpulse.storage.commit;

import java.time.LocalDate;

/**
 * A Parquet file of one table. Its name, which has no extension, is never used twice.
 *
 * @param date the day of its rows, or the last of their days in a table that is merged across days
 */
public record DataFile(String table, LocalDate date, String name, long rows, long bytes, Bounds bounds) {
    public DataFile(String table, LocalDate date, String name, long rows, long bytes) {
        this(table, date, name, rows, bytes, Bounds.UNKNOWN);
    }

    /** The same for all the files that one change added. */
    public String change() {
        return name.substring(0, name.lastIndexOf('_'));
    }

    DataFile with(Bounds known) {
        return new DataFile(table, date, name, rows, bytes, known);
    }
}
