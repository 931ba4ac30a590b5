package io.clpulse.storage.commit;

import java.time.LocalDate;

/** A Parquet file of one table and day. Its name, which has no extension, is never used twice. */
public record DataFile(String table, LocalDate date, String name, long rows, long bytes) {}
