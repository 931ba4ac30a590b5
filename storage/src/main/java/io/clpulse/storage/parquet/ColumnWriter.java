package io.clpulse.storage.parquet;

import com.github.luben.zstd.Zstd;
import io.clpulse.storage.parquet.Column.Kind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;

/** One column of one row group: the values of the open page, and the compressed pages before it. */
public final class ColumnWriter {
    static final int PAGE_ROWS = 8192;

    private static final int ZSTD_LEVEL = 1;
    private static final int MAX_STATISTIC_BYTES = 256;
    // 9999-12-31T23:59:59.999Z. One time that a reader cannot represent would fail every query of the table.
    private static final long LAST_MILLISECOND = 253_402_300_799_999L;

    private final Column column;
    private final Dictionary dictionary;
    private final ByteArrayOutputStream pages = new ByteArrayOutputStream();
    private final byte[] pageNulls = new byte[PAGE_ROWS / Byte.SIZE];
    private long[] pageValues = new long[16];
    private int pageValueCount;
    private int pageRows;
    private long rows;
    private long nulls;
    private long uncompressedBytes;
    private long least = Long.MAX_VALUE;
    private long greatest = Long.MIN_VALUE;

    ColumnWriter(Column column) {
        this.column = column;
        this.dictionary = new Dictionary(column.kind() == Kind.TEXT);
    }

    /** The nearest time that a timestamp column can hold. */
    public static long storableMillis(long epochMillis) {
        return Math.max(0, Math.min(LAST_MILLISECOND, epochMillis));
    }

    public void addNull() {
        pageNulls[pageRows >>> 3] |= (byte) (1 << (pageRows & 7));
        pageRows++;
    }

    /** Adds an integer, a storable time, 0 or 1 for a boolean, or the bits of a double. */
    public void addNumber(long value) {
        if (pageValueCount == pageValues.length) {
            pageValues = Arrays.copyOf(pageValues, pageValueCount * 2);
        }
        pageValues[pageValueCount++] = value;
        pageRows++;
    }

    public void addBytes(byte[] source, int from, int to) {
        addNumber(dictionary.idOf(source, from, to));
    }

    long dictionaryBytes() {
        return dictionary.bytes();
    }

    void endPage(ByteBuffer page) throws IOException {
        page.clear();
        Encodings.definitionLevels(page, pageNulls, pageRows);
        switch (column.kind()) {
            case BOOLEAN -> Encodings.booleans(page, pageValues, pageValueCount);
            case INT -> Encodings.plain(page, pageValues, pageValueCount, Integer.BYTES);
            case DOUBLE -> Encodings.plain(page, pageValues, pageValueCount, Double.BYTES);
            case LONG, TIMESTAMP -> {
                Encodings.deltas(page, pageValues, pageValueCount);
                widenBounds();
            }
            case TEXT, BYTES ->
                Encodings.dictionaryIds(
                        page, pageValues, pageValueCount, dictionary.values().size());
        }
        PageHeader header = new PageHeader()
                .setType(PageType.DATA_PAGE)
                .setData_page_header(new DataPageHeader(pageRows, encoding(), Encoding.RLE, Encoding.RLE));
        writePage(header, page, pages);
        rows += pageRows;
        nulls += pageRows - pageValueCount;
        pageRows = 0;
        pageValueCount = 0;
        Arrays.fill(pageNulls, (byte) 0);
    }

    /** Appends the finished chunk to a row group that starts at the given offset in its file. */
    ColumnChunk writeChunk(ByteArrayOutputStream rowGroup, long rowGroupOffset) throws IOException {
        int start = rowGroup.size();
        ColumnMetaData chunk = new ColumnMetaData()
                .setType(column.physicalType())
                .setPath_in_schema(List.of(column.name()))
                .setCodec(CompressionCodec.ZSTD)
                .setEncodings(List.of(Encoding.RLE, encoding()))
                .setNum_values(rows)
                .setStatistics(statistics());
        if (encoding() == Encoding.RLE_DICTIONARY) {
            chunk.setDictionary_page_offset(rowGroupOffset + start)
                    .setEncodings(List.of(Encoding.RLE, Encoding.PLAIN, Encoding.RLE_DICTIONARY));
            writeDictionary(rowGroup);
        }
        chunk.setData_page_offset(rowGroupOffset + rowGroup.size());
        pages.writeTo(rowGroup);
        chunk.setTotal_compressed_size(rowGroup.size() - start).setTotal_uncompressed_size(uncompressedBytes);
        return new ColumnChunk(0).setMeta_data(chunk);
    }

    private Encoding encoding() {
        return switch (column.kind()) {
            case BOOLEAN, INT, DOUBLE -> Encoding.PLAIN;
            case LONG, TIMESTAMP -> Encoding.DELTA_BINARY_PACKED;
            case TEXT, BYTES -> Encoding.RLE_DICTIONARY;
        };
    }

    private void widenBounds() {
        for (int index = 0; index < pageValueCount; index++) {
            least = Math.min(least, pageValues[index]);
            greatest = Math.max(greatest, pageValues[index]);
        }
    }

    private Statistics statistics() {
        Statistics statistics = new Statistics().setNull_count(nulls);
        if (least <= greatest) {
            statistics.setMin_value(Encodings.buffer(Long.BYTES).putLong(least).array());
            statistics.setMax_value(
                    Encodings.buffer(Long.BYTES).putLong(greatest).array());
        } else if (!dictionary.values().isEmpty()) {
            byte[] first = Collections.min(dictionary.values(), Arrays::compareUnsigned);
            byte[] last = Collections.max(dictionary.values(), Arrays::compareUnsigned);
            if (Math.max(first.length, last.length) <= MAX_STATISTIC_BYTES) {
                statistics.setMin_value(first).setMax_value(last);
            }
        }
        return statistics;
    }

    private void writeDictionary(OutputStream out) throws IOException {
        ByteBuffer page = Encodings.buffer(Math.toIntExact(dictionary.bytes()));
        dictionary.values().forEach(value -> page.putInt(value.length).put(value));
        PageHeader header = new PageHeader()
                .setType(PageType.DICTIONARY_PAGE)
                .setDictionary_page_header(
                        new DictionaryPageHeader(dictionary.values().size(), Encoding.PLAIN));
        writePage(header, page, out);
    }

    @SuppressWarnings("ByteBufferBackingArray")
    private void writePage(PageHeader header, ByteBuffer page, OutputStream out) throws IOException {
        byte[] compressed = Zstd.compress(Arrays.copyOf(page.array(), page.position()), ZSTD_LEVEL);
        ByteArrayOutputStream encodedHeader = new ByteArrayOutputStream();
        Util.writePageHeader(
                header.setUncompressed_page_size(page.position()).setCompressed_page_size(compressed.length),
                encodedHeader);
        encodedHeader.writeTo(out);
        out.write(compressed);
        uncompressedBytes += encodedHeader.size() + page.position();
    }
}
