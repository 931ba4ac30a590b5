package io.clpulse.storage.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/**
 * Writes a flat, ZSTD-compressed Parquet file column by column. Apache Parquet supplies the metadata structures. Its
 * record writer is not used: it needs an object for every string and sets the archiver's speed.
 *
 * <p>The file is open only while a row group is written, so an abandoned writer holds nothing but memory.
 */
public final class ParquetFile {
    private static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);
    private static final int ROW_GROUP_ROWS = 16 * ColumnWriter.PAGE_ROWS;
    private static final long ROW_GROUP_DICTIONARY_BYTES = 4 << 20;

    private final Path path;
    private final List<Column> columns;
    private final ColumnWriter[] writers;
    private final List<RowGroup> rowGroups = new ArrayList<>();
    private ByteBuffer page = Encodings.buffer(0);
    private int pageRows;
    private int rowGroupRows;
    private long rows;
    private long fileBytes;
    private long valueBytes;

    public ParquetFile(Path path, List<Column> columns) throws IOException {
        this.path = path;
        this.columns = columns;
        this.writers = new ColumnWriter[columns.size()];
        Files.write(path, MAGIC, CREATE_NEW);
        fileBytes = MAGIC.length;
        startRowGroup();
    }

    /** Where the current row's value goes. Ask again for each row. */
    public ColumnWriter column(int index) {
        return writers[index];
    }

    /** Ends a row after every column got one value. The size, which may be generous, bounds the memory held. */
    public void endRow(int approximateBytes) throws IOException {
        rows++;
        rowGroupRows++;
        if (++pageRows == ColumnWriter.PAGE_ROWS) {
            endPage();
        }
        valueBytes += approximateBytes;
        if (rowGroupRows == ROW_GROUP_ROWS || (valueBytes > ROW_GROUP_DICTIONARY_BYTES / 8 && dictionariesAreFull())) {
            endRowGroup();
        }
    }

    public long rows() {
        return rows;
    }

    /** Writes the footer. The caller syncs the file. */
    public void finish() throws IOException {
        if (rowGroupRows > 0) {
            endRowGroup();
        }
        List<SchemaElement> schema = new ArrayList<>();
        schema.add(new SchemaElement("schema").setNum_children(columns.size()));
        columns.forEach(column -> schema.add(column.schemaElement()));
        FileMetaData metadata = new FileMetaData(2, schema, rows, rowGroups)
                .setCreated_by("clpulse version 1.0.0")
                .setColumn_orders(Collections.nCopies(columns.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
        ByteArrayOutputStream footer = new ByteArrayOutputStream();
        Util.writeFileMetaData(metadata, footer);
        footer.write(Encodings.buffer(Integer.BYTES).putInt(footer.size()).array());
        footer.write(MAGIC);
        append(footer);
    }

    private boolean dictionariesAreFull() {
        valueBytes = 0;
        long bytes = 0;
        for (ColumnWriter writer : writers) {
            bytes += writer.dictionaryBytes();
        }
        return bytes > ROW_GROUP_DICTIONARY_BYTES;
    }

    private void startRowGroup() {
        rowGroupRows = 0;
        for (int index = 0; index < writers.length; index++) {
            writers[index] = new ColumnWriter(columns.get(index));
        }
    }

    private void endPage() throws IOException {
        if (page.capacity() < Encodings.maxPageBytes(pageRows)) {
            page = Encodings.buffer(Encodings.maxPageBytes(pageRows));
        }
        for (ColumnWriter writer : writers) {
            writer.endPage(page);
        }
        pageRows = 0;
    }

    private void endRowGroup() throws IOException {
        if (pageRows > 0) {
            endPage();
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        List<ColumnChunk> chunks = new ArrayList<>();
        long uncompressedBytes = 0;
        for (ColumnWriter writer : writers) {
            ColumnChunk chunk = writer.writeChunk(bytes, fileBytes);
            uncompressedBytes += chunk.getMeta_data().getTotal_uncompressed_size();
            chunks.add(chunk);
        }
        rowGroups.add(new RowGroup(chunks, uncompressedBytes, rowGroupRows)
                .setFile_offset(fileBytes)
                .setTotal_compressed_size(bytes.size()));
        append(bytes);
        startRowGroup();
    }

    private void append(ByteArrayOutputStream bytes) throws IOException {
        try (OutputStream out = Files.newOutputStream(path, APPEND)) {
            bytes.writeTo(out);
        }
        fileBytes += bytes.size();
    }
}
