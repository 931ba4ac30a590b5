package io.clpulse.storage.parquet;

import io.clpulse.storage.parquet.Column.Kind;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;

/** Writes a flat, ZSTD-compressed file through Parquet's column writers. Each row gives every column one value. */
public final class ParquetFile implements Closeable {
    private static final int NOT_REPEATED = 0;
    private static final int ABSENT = 0;
    private static final int PRESENT = 1;
    private static final int STATISTIC_BYTES = 64;

    private final MessageType schema;
    private final ParquetProperties properties;
    private final ParquetFileWriter file;
    private RowGroup rowGroup;
    private long rows;

    public ParquetFile(Path path, List<Column> columns) throws IOException {
        schema = new MessageType("schema", columns.stream().map(Column::type).toList());
        properties = propertiesFor(columns);
        rowGroup = new RowGroup(schema, properties);
        file = new ParquetFileWriter(
                new LocalOutputFile(path),
                schema,
                ParquetFileWriter.Mode.CREATE,
                0,
                0,
                STATISTIC_BYTES,
                STATISTIC_BYTES,
                true);
        file.start();
    }

    public void addNull(int column) {
        rowGroup.column(column).writeNull(NOT_REPEATED, ABSENT);
    }

    public void addBoolean(int column, boolean value) {
        rowGroup.column(column).write(value, NOT_REPEATED, PRESENT);
    }

    public void addInt(int column, int value) {
        rowGroup.column(column).write(value, NOT_REPEATED, PRESENT);
    }

    public void addLong(int column, long value) {
        rowGroup.column(column).write(value, NOT_REPEATED, PRESENT);
    }

    public void addDouble(int column, double value) {
        rowGroup.column(column).write(value, NOT_REPEATED, PRESENT);
    }

    /** Text must be well-formed UTF-8: one malformed string makes DuckDB refuse the whole file. */
    public void addBinary(int column, Binary value) {
        rowGroup.column(column).write(value, NOT_REPEATED, PRESENT);
    }

    public void endRow() throws IOException {
        rows++;
        rowGroup.endRow();
        if (rowGroup.isFull()) {
            rowGroup.writeTo(file);
            rowGroup = new RowGroup(schema, properties);
        }
    }

    public long rows() {
        return rows;
    }

    /** Writes the footer and closes the file. The caller syncs it. */
    public void finish() throws IOException {
        rowGroup.writeTo(file);
        file.end(Map.of());
    }

    /** Leaves a file that was not finished unreadable. */
    @Override
    public void close() throws IOException {
        file.close();
    }

    /** Without a dictionary, version 2 stores integers as differences, which suits stamps and sequence numbers. */
    private static ParquetProperties propertiesFor(List<Column> columns) {
        ParquetProperties.Builder properties = ParquetProperties.builder()
                .withWriterVersion(ParquetProperties.WriterVersion.PARQUET_2_0)
                .withSizeStatisticsEnabled(false);
        columns.forEach(column -> properties.withDictionaryEncoding(column.name(), column.kind() == Kind.TEXT));
        return properties.build();
    }
}
