package io.clpulse.storage.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.storage.parquet.ColumnWriter;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import org.apache.avro.Schema;

/** Holds one field's value between reading and writing it: a row is written only once all of it has been read. */
final class FlatField {
    private static final Set<Schema.Type> SUPPORTED = EnumSet.of(
            Schema.Type.STRING,
            Schema.Type.BYTES,
            Schema.Type.LONG,
            Schema.Type.INT,
            Schema.Type.BOOLEAN,
            Schema.Type.DOUBLE,
            Schema.Type.ENUM);

    private final Schema.Type type;
    private final int nullBranch;
    private final boolean timestamp;
    private final byte[][] symbols;
    private boolean isNull;
    private long number;
    private int from;
    private int to;

    FlatField(Schema schema) {
        Schema inner = Shape.withoutNull(schema);
        type = inner.getType();
        nullBranch = schema.isUnion() ? Shape.nullBranch(schema) : -1;
        timestamp = inner.getProp("logicalType") != null;
        symbols = type != Schema.Type.ENUM
                ? new byte[0][]
                : inner.getEnumSymbols().stream()
                        .map(symbol -> symbol.toLowerCase(Locale.ROOT).getBytes(UTF_8))
                        .toArray(byte[][]::new);
    }

    static boolean supports(Schema schema) {
        return SUPPORTED.contains(Shape.withoutNull(schema).getType());
    }

    void read(AvroCursor cursor) {
        isNull = nullBranch >= 0 && cursor.readIndex(2) == nullBranch;
        if (isNull) {
            return;
        }
        if (type == Schema.Type.LONG) {
            number = timestamp ? ColumnWriter.storableMillis(cursor.readLong()) : cursor.readLong();
        } else if (type == Schema.Type.STRING || type == Schema.Type.BYTES) {
            from = cursor.skipBytes();
            to = cursor.position();
        } else if (type == Schema.Type.INT) {
            number = cursor.readInt();
        } else if (type == Schema.Type.BOOLEAN) {
            number = cursor.readFixed(1) == 1 ? 1 : 0;
        } else if (type == Schema.Type.DOUBLE) {
            number = cursor.readFixed(Double.BYTES);
        } else {
            number = cursor.readIndex(symbols.length);
        }
    }

    void write(byte[] value, ColumnWriter column) {
        if (isNull) {
            column.addNull();
        } else if (type == Schema.Type.STRING || type == Schema.Type.BYTES) {
            column.addBytes(value, from, to);
        } else if (type == Schema.Type.ENUM) {
            byte[] symbol = symbols[(int) number];
            column.addBytes(symbol, 0, symbol.length);
        } else {
            column.addNumber(number);
        }
    }

    long number() {
        return number;
    }

    int from() {
        return from;
    }

    int to() {
        return to;
    }
}
