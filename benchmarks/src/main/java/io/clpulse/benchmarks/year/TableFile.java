package io.clpulse.benchmarks.year;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.storage.parquet.Column;
import io.clpulse.storage.parquet.ParquetFile;
import io.clpulse.storage.tables.StoredTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/**
 * A file of one table, written by the archiver's encoder. A column is null until it gets a value, and keeps that until
 * it gets another. Rows end in blocks, so a column that seldom changes is written in tight loops.
 */
final class TableFile implements AutoCloseable {
    /** It divides the rows of a page. */
    private static final int BLOCK_ROWS = 1024;

    private final ParquetFile file;
    private final Map<String, Cursor> cursors = new LinkedHashMap<>();
    private final Map<String, Binary> encoded = new HashMap<>();
    private int rows;

    TableFile(Path path, StoredTable table) throws IOException {
        file = new ParquetFile(path, table.columns());
        for (Column column : table.columns()) {
            cursors.put(column.name(), new Cursor(cursors.size()));
        }
    }

    Cursor column(String name) {
        Cursor cursor = cursors.get(name);
        if (cursor == null) {
            throw new IllegalArgumentException("no column " + name + " among " + cursors.keySet());
        }
        return cursor;
    }

    void addRow() throws IOException {
        if (++rows == BLOCK_ROWS) {
            handOver();
        }
    }

    /** Returns the number of rows. */
    long finish() throws IOException {
        handOver();
        file.finish();
        return file.rows();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private void handOver() throws IOException {
        cursors.values().forEach(Cursor::handOver);
        for (; rows > 0; rows--) {
            file.endRow();
        }
    }

    private static Binary encode(String text) {
        return Binary.fromConstantByteArray(text.getBytes(UTF_8));
    }

    /** A column's value in the row that is being made. The file gets the earlier rows' when it changes. */
    final class Cursor {
        private final int place;
        private int rowsGiven;
        private boolean present;
        private long number;
        private @Nullable String text;
        private @Nullable Binary binary;

        private Cursor(int place) {
            this.place = place;
        }

        /** An integer, or a time in milliseconds. */
        void set(long value) {
            if (!present || value != number) {
                catchUp();
                present = true;
                number = value;
            }
        }

        void set(double value) {
            set(Double.doubleToRawLongBits(value));
        }

        void set(boolean value) {
            set(value ? 1L : 0L);
        }

        @SuppressWarnings("ReferenceEquality")
        void set(@Nullable String value) {
            if (value != text) {
                catchUp();
                present = value != null;
                text = value;
                binary = value == null ? null : encoded.computeIfAbsent(value, TableFile::encode);
            }
        }

        void clear() {
            catchUp();
            present = false;
        }

        private void handOver() {
            catchUp();
            rowsGiven = 0;
        }

        private void catchUp() {
            for (; rowsGiven < rows; rowsGiven++) {
                if (!present) {
                    file.addNull(place);
                } else if (binary != null) {
                    file.addBinary(place, binary);
                } else {
                    file.addNumber(place, number);
                }
            }
        }
    }
}
