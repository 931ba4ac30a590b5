package io.clpulse.storage;

import static java.util.stream.Collectors.joining;

import io.clpulse.storage.tables.StoredTable;
import java.nio.file.Path;
import java.util.List;

/** What follows FROM to read files of a table. */
final class TableScan {
    private TableScan() {}

    /**
     * Files of an earlier release lack the newer columns, which read as null. To learn that, DuckDB opens each file
     * whenever it meets the scan. Without files, the planner drops the joins with it.
     */
    static String withEveryColumn(StoredTable table, List<Path> files) {
        String columns = table.columns().stream()
                .map(column -> "NULL::%s AS \"%s\"".formatted(DuckDb.typeOf(column.kind()), column.name()))
                .collect(joining(", ", "(SELECT ", " WHERE false"));
        return files.isEmpty() ? columns + ")" : columns + " UNION ALL BY NAME FROM " + DuckDb.scan(files) + ")";
    }

    /** Files that have today's columns are not opened before their rows are needed. */
    static String ofOneSchema(List<Path> files) {
        return files.stream()
                .map(DuckDb::pattern)
                .map(DuckDb::literal)
                .collect(joining(", ", "read_parquet([", "], hive_partitioning = false)"));
    }
}
