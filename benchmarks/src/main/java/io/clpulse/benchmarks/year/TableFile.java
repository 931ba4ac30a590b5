package io.clpulse.benchmarks.year;

import io.clpulse.schemas.Names;
import io.clpulse.storage.commit.Change;
import io.clpulse.storage.parquet.Column;
import io.clpulse.storage.parquet.ParquetFile;
import io.clpulse.storage.tables.StoredTable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.generic.IndexedRecord;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/** A file of one table and day, written by the archiver's encoder. A column keeps its value until it gets another. */
final class TableFile implements AutoCloseable {
    private final Change change;
    private final Path path;
    private final ParquetFile file;
    private final Map<String, Integer> places = new HashMap<>();
    private final Map<Object, Binary> texts = new HashMap<>();
    private final @Nullable Object[] values;
    private final @Nullable Binary[] binaries;
    private final long[] numbers;

    TableFile(Change change, StoredTable table, LocalDate date) throws IOException {
        List<Column> columns = table.columns();
        this.change = change;
        path = change.stage(table.tableName(), date);
        file = new ParquetFile(path, columns);
        columns.forEach(column -> places.put(column.name(), places.size()));
        values = new Object[columns.size()];
        binaries = new Binary[columns.size()];
        numbers = new long[columns.size()];
    }

    TableFile set(String column, @Nullable Object value) {
        set(placeOf(column), value);
        return this;
    }

    /** Sets the columns from this one on to the fields of a flat record. */
    TableFile setFrom(String column, IndexedRecord record) {
        int first = placeOf(column);
        for (int place = first; place < values.length; place++) {
            set(place, record.get(place - first));
        }
        return this;
    }

    void addRow() throws IOException {
        for (int place = 0; place < values.length; place++) {
            Binary binary = binaries[place];
            if (values[place] == null) {
                file.addNull(place);
            } else if (binary != null) {
                file.addBinary(place, binary);
            } else {
                file.addNumber(place, numbers[place]);
            }
        }
        file.endRow();
    }

    void finish() throws IOException {
        file.finish();
        change.add(path, file);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private int placeOf(String column) {
        Integer place = places.get(column);
        if (place == null) {
            throw new IllegalArgumentException(path + " has no column " + column);
        }
        return place;
    }

    @SuppressWarnings("ReferenceEquality")
    private void set(int place, @Nullable Object value) {
        if (values[place] == value) {
            return;
        }
        values[place] = value;
        if (value instanceof Double real) {
            numbers[place] = Double.doubleToRawLongBits(real);
        } else if (value instanceof Number whole) {
            numbers[place] = whole.longValue();
        } else if (value instanceof Boolean truth) {
            numbers[place] = truth ? 1 : 0;
        } else if (value instanceof Instant time) {
            numbers[place] = time.toEpochMilli();
        } else if (value != null) {
            binaries[place] = texts.computeIfAbsent(value, TableFile::encode);
        }
    }

    private static Binary encode(Object value) {
        return Binary.fromConstantByteArray(
                Binary.fromString(value instanceof Enum<?> symbol ? Names.of(symbol) : (String) value)
                        .getBytes());
    }
}
