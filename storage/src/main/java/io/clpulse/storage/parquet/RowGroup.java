package io.clpulse.storage.parquet;

import java.io.IOException;
import java.util.List;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.schema.MessageType;

/** Encoded pages in memory, until there are enough to write. */
final class RowGroup {
    // Without a dictionary, version 2 stores integers as differences, which suits stamps and sequence numbers.
    private static final ParquetProperties PROPERTIES = ParquetProperties.builder()
            .withWriterVersion(ParquetProperties.WriterVersion.PARQUET_2_0)
            .withDictionaryEncoding(false)
            .build();
    private static final int FULL_ROWS = 1 << 17;
    private static final long FULL_BYTES = 8 << 20;

    private final ColumnChunkPageWriteStore store;
    private final List<ColumnEncoder> columns;
    private int rows;

    RowGroup(MessageType schema) {
        store = newStore(schema);
        columns = schema.getColumns().stream()
                .map(column -> new ColumnEncoder(column, PROPERTIES, store.getPageWriter(column)))
                .toList();
    }

    static ColumnChunkPageWriteStore newStore(MessageType schema) {
        return ColumnChunkPageWriteStore.builder()
                .withCompressorProvider(column -> new ZstdCompressor())
                .withSchema(schema)
                .withAllocator(PROPERTIES.getAllocator())
                .withColumnIndexTruncateLength(PROPERTIES.getColumnIndexTruncateLength())
                .withPageWriteChecksumEnabled(true)
                .build();
    }

    /** Takes a page for each column, and clears them. */
    void add(Page[] pages) throws IOException {
        rows += pages[0].rows();
        for (int column = 0; column < pages.length; column++) {
            columns.get(column).write(pages[column]);
            pages[column].clear();
        }
    }

    boolean isFull() {
        return rows >= FULL_ROWS
                || columns.stream().mapToLong(ColumnEncoder::bufferedBytes).sum() >= FULL_BYTES;
    }

    void writeTo(ParquetFileWriter file) throws IOException {
        if (rows > 0) {
            for (ColumnEncoder column : columns) {
                column.finish();
            }
            file.startBlock(rows);
            store.flushToFileWriter(file);
            file.endBlock();
        }
    }
}
