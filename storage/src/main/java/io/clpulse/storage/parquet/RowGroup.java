package io.clpulse.storage.parquet;

import java.io.IOException;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.schema.MessageType;

/** Encoded rows in memory, until there are enough to write. */
final class RowGroup {
    private static final int FULL_ROWS = 1 << 17;
    private static final long FULL_BYTES = 8 << 20;
    private static final int ROWS_BETWEEN_SIZE_CHECKS = 32;

    private final ColumnChunkPageWriteStore pages;
    private final ColumnWriteStore columns;
    private final ColumnWriter[] writers;
    private int rows;

    RowGroup(MessageType schema, ParquetProperties properties) {
        pages = ColumnChunkPageWriteStore.builder()
                .withCompressorProvider(column -> new ZstdCompressor())
                .withSchema(schema)
                .withAllocator(properties.getAllocator())
                .withColumnIndexTruncateLength(properties.getColumnIndexTruncateLength())
                .withPageWriteChecksumEnabled(true)
                .build();
        columns = properties.newColumnWriteStore(schema, pages);
        writers = schema.getColumns().stream().map(columns::getColumnWriter).toArray(ColumnWriter[]::new);
    }

    ColumnWriter column(int index) {
        return writers[index];
    }

    void endRow() {
        columns.endRecord();
        rows++;
    }

    boolean isFull() {
        return rows == FULL_ROWS || (rows % ROWS_BETWEEN_SIZE_CHECKS == 0 && columns.getBufferedSize() >= FULL_BYTES);
    }

    void writeTo(ParquetFileWriter file) throws IOException {
        if (rows > 0) {
            file.startBlock(rows);
            columns.flush();
            pages.flushToFileWriter(file);
            file.endBlock();
        }
    }
}
