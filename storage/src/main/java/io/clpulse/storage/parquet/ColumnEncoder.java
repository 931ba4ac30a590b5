package io.clpulse.storage.parquet;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * Feeds one column of a row group to Parquet's encoders, a page at a time. Parquet's row-by-row writer is too slow for
 * launches: see docs/benchmarks/archive.md.
 */
final class ColumnEncoder {
    private final ColumnDescriptor column;
    private final PageWriter pages;
    private final RunLengthBitPackingHybridEncoder levels;
    private final ValuesWriter values;
    private final long scale;
    private final Dictionary dictionary = new Dictionary();

    ColumnEncoder(ColumnDescriptor column, ParquetProperties properties, PageWriter pages) {
        this.column = column;
        this.pages = pages;
        this.levels = properties.newDefinitionLevelEncoder(column);
        this.values = properties.newValuesWriter(column);
        boolean isTime = column.getPrimitiveType().getLogicalTypeAnnotation() instanceof TimestampLogicalTypeAnnotation;
        this.scale = isTime ? TimeUnit.MILLISECONDS.toMicros(1) : 1;
    }

    void write(Page page) throws IOException {
        Statistics<?> statistics = Statistics.createStats(column.getPrimitiveType());
        int nulls = page.rows() - page.values();
        statistics.incrementNumNulls(nulls);
        BytesInput bytes = isBinary() ? encodeBinaries(page, statistics) : encodeNumbers(page, statistics);
        Encoding encoding = isBinary() ? Encoding.RLE_DICTIONARY : values.getEncoding();
        pages.writePageV2(
                page.rows(), nulls, page.rows(), BytesInput.empty(), encodeLevels(page), encoding, bytes, statistics);
        levels.reset();
        values.reset();
    }

    long bufferedBytes() {
        return pages.getMemSize() + dictionary.bytes();
    }

    void finish() throws IOException {
        if (isBinary()) {
            pages.writeDictionaryPage(dictionary.toPage());
        }
    }

    private boolean isBinary() {
        return column.getPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.BINARY;
    }

    private BytesInput encodeBinaries(Page page, Statistics<?> statistics) throws IOException {
        page.binaries().forEach(statistics::updateStats);
        return dictionary.encode(page);
    }

    private BytesInput encodeNumbers(Page page, Statistics<?> statistics) {
        switch (column.getPrimitiveType().getPrimitiveTypeName()) {
            case BOOLEAN -> writeBooleans(page, statistics);
            case INT32 -> writeInts(page, statistics);
            case DOUBLE -> writeDoubles(page, statistics);
            default -> writeLongs(page, statistics);
        }
        return values.getBytes();
    }

    private BytesInput encodeLevels(Page page) throws IOException {
        if (page.values() == 0 || page.values() == page.rows()) {
            byte[] level = {(byte) (page.values() == 0 ? 0 : 1)};
            return BytesInput.concat(BytesInput.fromUnsignedVarInt(page.rows() << 1), BytesInput.from(level));
        }
        for (int row = 0; row < page.rows(); row++) {
            levels.writeInt(page.isPresent(row) ? 1 : 0);
        }
        return levels.toBytes();
    }

    private void writeBooleans(Page page, Statistics<?> statistics) {
        for (int index = 0; index < page.values(); index++) {
            values.writeBoolean(page.number(index) == 1);
            statistics.updateStats(page.number(index) == 1);
        }
    }

    private void writeInts(Page page, Statistics<?> statistics) {
        for (int index = 0; index < page.values(); index++) {
            values.writeInteger((int) page.number(index));
            statistics.updateStats((int) page.number(index));
        }
    }

    private void writeLongs(Page page, Statistics<?> statistics) {
        for (int index = 0; index < page.values(); index++) {
            long value = scale * page.number(index);
            values.writeLong(value);
            statistics.updateStats(value);
        }
    }

    private void writeDoubles(Page page, Statistics<?> statistics) {
        for (int index = 0; index < page.values(); index++) {
            double value = Double.longBitsToDouble(page.number(index));
            values.writeDouble(value);
            statistics.updateStats(value);
        }
    }
}
