package io.clpulse.storage.parquet;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** The archive's own encoders beside those of parquet-java. It lies in their package, since they are not public. */
public final class PageRivals {
    private static final int PAGE_ROWS = 1 << 13;
    private static final int ROW_GROUP_PAGES = 16;

    private final MessageType schema;
    private final List<List<@Nullable Object>> rows;
    private final long[][] numbers;
    private final @Nullable Binary[][] texts;
    private final ParquetProperties library;

    /** Each cell is null, a Long or a String. */
    public PageRivals(List<Column> columns, List<List<@Nullable Object>> rows) {
        this.schema =
                new MessageType("schema", columns.stream().map(Column::type).toList());
        this.rows = rows;
        this.numbers = new long[rows.size()][columns.size()];
        this.texts = new Binary[rows.size()][columns.size()];
        Map<String, Binary> shared = new HashMap<>();
        for (int row = 0; row < rows.size(); row++) {
            for (int column = 0; column < columns.size(); column++) {
                Object cell = rows.get(row).get(column);
                numbers[row][column] = cell == null ? -1 : cell instanceof Long number ? number : 0;
                texts[row][column] =
                        cell instanceof String text ? shared.computeIfAbsent(text, Binary::fromString) : null;
            }
        }
        ParquetProperties.Builder properties = ParquetProperties.builder()
                .withWriterVersion(ParquetProperties.WriterVersion.PARQUET_2_0)
                .withPageRowCountLimit(PAGE_ROWS)
                .withSizeStatisticsEnabled(false)
                .withDictionaryEncoding(false);
        columns.stream()
                .filter(column -> column.kind() == Column.Kind.TEXT)
                .forEach(column -> properties.withDictionaryEncoding(column.name(), true));
        this.library = properties.build();
    }

    /** Encodes and compresses all rows. Like the methods below, it returns something that depends on the work. */
    public long columnsOurs() throws IOException {
        Page[] pages = Stream.generate(Page::new).limit(schema.getFieldCount()).toArray(Page[]::new);
        RowGroup group = new RowGroup(schema);
        long groups = 0;
        for (int row = 0; row < rows.size(); row++) {
            for (int column = 0; column < pages.length; column++) {
                add(pages[column], row, column);
            }
            if (pages[0].rows() == PAGE_ROWS) {
                group.add(pages);
                if (group.isFull()) {
                    group = new RowGroup(schema);
                    groups++;
                }
            }
        }
        return groups;
    }

    public long columnsLibrary() {
        long bytes = 0;
        for (int first = 0; first < rows.size(); first += ROW_GROUP_PAGES * PAGE_ROWS) {
            ColumnWriteStore store = library.newColumnWriteStore(schema, RowGroup.newStore(schema));
            ColumnWriter[] writers =
                    schema.getColumns().stream().map(store::getColumnWriter).toArray(ColumnWriter[]::new);
            for (int row = first; row < Math.min(rows.size(), first + ROW_GROUP_PAGES * PAGE_ROWS); row++) {
                for (int column = 0; column < writers.length; column++) {
                    write(writers[column], row, column);
                }
                store.endRecord();
            }
            store.flush();
            bytes += store.getBufferedSize();
        }
        return bytes;
    }

    /** Numbers the texts of each column, a page at a time. */
    public long dictionaryOurs() throws IOException {
        long bytes = 0;
        for (int column : textColumns()) {
            Dictionary dictionary = new Dictionary();
            Page page = new Page();
            for (int row = 0; row < rows.size(); row++) {
                add(page, row, column);
                if (page.rows() == PAGE_ROWS) {
                    bytes += dictionary.encode(page).size();
                    page.clear();
                }
            }
        }
        return bytes;
    }

    public long dictionaryLibrary() {
        long bytes = 0;
        for (int column : textColumns()) {
            ValuesWriter dictionary =
                    library.newValuesWriter(schema.getColumns().get(column));
            for (int row = 0; row < rows.size(); row++) {
                Binary text = texts[row][column];
                if (text != null) {
                    dictionary.writeBytes(text);
                }
                if ((row + 1) % PAGE_ROWS == 0) {
                    bytes += dictionary.getBytes().size();
                    dictionary.reset();
                }
            }
        }
        return bytes;
    }

    private int[] textColumns() {
        return IntStream.range(0, schema.getFieldCount())
                .filter(column ->
                        schema.getType(column).asPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.BINARY)
                .toArray();
    }

    private void add(Page page, int row, int column) {
        Binary text = texts[row][column];
        if (text != null) {
            page.addBinary(text);
        } else if (numbers[row][column] < 0) {
            page.addNull();
        } else {
            page.addNumber(numbers[row][column]);
        }
    }

    private void write(ColumnWriter writer, int row, int column) {
        Binary text = texts[row][column];
        if (text != null) {
            writer.write(text, 0, 1);
        } else if (numbers[row][column] < 0) {
            writer.writeNull(0, 0);
        } else {
            writer.write(numbers[row][column], 0, 1);
        }
    }
}
