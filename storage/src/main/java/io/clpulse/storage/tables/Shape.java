package io.clpulse.storage.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.schemas.Names;
import io.clpulse.storage.parquet.Column;
import io.clpulse.storage.parquet.Column.Kind;
import io.clpulse.storage.parquet.ParquetFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/**
 * How a few records and single values, the sources of a row, spread over flat columns. A nested record's fields take
 * its name as a prefix, an enum becomes lower-case text, and an array or map becomes JSON text.
 */
final class Shape {
    private final List<Column> columns = new ArrayList<>();
    // For each column: the index of its source, then the field positions that lead from there to the value.
    private final List<int[]> paths = new ArrayList<>();
    private int sources;

    Shape value(String name, Kind kind) {
        columns.add(new Column(name, kind));
        paths.add(new int[] {sources++});
        return this;
    }

    Shape record(Schema schema, String... except) {
        addFields(schema, "", new int[] {sources++}, List.of(except));
        return this;
    }

    List<Column> columns() {
        return columns;
    }

    void write(ParquetFile file, @Nullable Object[] row) throws IOException {
        for (int column = 0; column < paths.size(); column++) {
            int[] path = paths.get(column);
            Object value = row[path[0]];
            for (int step = 1; step < path.length && value != null; step++) {
                value = ((IndexedRecord) value).get(path[step]);
            }
            write(file, column, value);
        }
        file.endRow();
    }

    /** The type inside a union with null. */
    static Schema withoutNull(Schema schema) {
        return schema.isUnion() ? schema.getTypes().get(1 - nullBranch(schema)) : schema;
    }

    /** What the columns of a nested record start with. A run's facts are the run's own columns: suite, not info_suite. */
    static String prefixOf(Schema.Field nested, String outer) {
        return nested.name().equals("info") ? outer : outer + nested.name() + '_';
    }

    static int nullBranch(Schema union) {
        return union.getIndexNamed("null");
    }

    private void addFields(Schema record, String prefix, int[] parent, List<String> except) {
        for (Schema.Field field : record.getFields()) {
            if (except.contains(field.name())) {
                continue;
            }
            int[] path = Arrays.copyOf(parent, parent.length + 1);
            path[parent.length] = field.pos();
            Schema type = withoutNull(field.schema());
            if (type.getType() == Schema.Type.RECORD) {
                addFields(type, prefixOf(field, prefix), path, List.of());
            } else {
                columns.add(new Column(prefix + field.name(), kindOf(type)));
                paths.add(path);
            }
        }
    }

    private static Kind kindOf(Schema type) {
        return switch (type.getType()) {
            case BOOLEAN -> Kind.BOOLEAN;
            case INT -> Kind.INT;
            case LONG -> type.getProp("logicalType") == null ? Kind.LONG : Kind.TIMESTAMP;
            case FLOAT, DOUBLE -> Kind.DOUBLE;
            case BYTES -> Kind.BYTES;
            default -> Kind.TEXT;
        };
    }

    private void write(ParquetFile file, int column, @Nullable Object value) {
        if (value == null) {
            file.addNull(column);
            return;
        }
        switch (columns.get(column).kind()) {
            case BOOLEAN -> file.addNumber(column, (Boolean) value ? 1 : 0);
            case INT, LONG -> file.addNumber(column, ((Number) value).longValue());
            case DOUBLE -> file.addNumber(column, Double.doubleToRawLongBits(((Number) value).doubleValue()));
            case TIMESTAMP -> file.addNumber(column, Column.storableMillis(((Instant) value).toEpochMilli()));
            case TEXT, BYTES -> file.addBinary(column, Binary.fromConstantByteArray(bytesOf(value)));
        }
    }

    private static byte[] bytesOf(Object value) {
        if (value instanceof CharSequence text) {
            return text.toString().getBytes(UTF_8);
        }
        if (value instanceof Enum<?> symbol) {
            return Names.of(symbol).getBytes(UTF_8);
        }
        if (value instanceof ByteBuffer buffer) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.duplicate().get(bytes);
            return bytes;
        }
        return AvroJson.of(value).getBytes(UTF_8);
    }
}
