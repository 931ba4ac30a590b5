package io.clpulse.storage.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.schemas.AvroCursor;
import io.clpulse.schemas.RecentTexts;
import io.clpulse.storage.parquet.Column;
import io.clpulse.storage.parquet.ParquetFile;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.parquet.io.api.Binary;

/** Holds one field's value between reading and writing it: a row is written only once all of it has been read. */
final class FlatField {
    private static final Set<Schema.Type> SUPPORTED = EnumSet.of(
            Schema.Type.STRING,
            Schema.Type.LONG,
            Schema.Type.INT,
            Schema.Type.BOOLEAN,
            Schema.Type.DOUBLE,
            Schema.Type.ENUM);

    private final Schema.Type type;
    private final int nullBranch;
    private final boolean timestamp;
    private final Binary[] symbols;
    private boolean isNull;
    private long number;
    private final RecentTexts<Binary> texts = new RecentTexts<>(FlatField::binary);
    private Binary text = Binary.EMPTY;

    FlatField(Schema schema) {
        Schema inner = Shape.withoutNull(schema);
        type = inner.getType();
        nullBranch = schema.isUnion() ? Shape.nullBranch(schema) : -1;
        timestamp = inner.getProp("logicalType") != null;
        symbols = type != Schema.Type.ENUM
                ? new Binary[0]
                : inner.getEnumSymbols().stream()
                        .map(symbol -> binary(symbol.toLowerCase(Locale.ROOT)))
                        .toArray(Binary[]::new);
    }

    static boolean supports(Schema schema) {
        return SUPPORTED.contains(Shape.withoutNull(schema).getType());
    }

    void read(AvroCursor cursor) {
        isNull = nullBranch >= 0 && cursor.readIndex(2) == nullBranch;
        if (isNull) {
            return;
        }
        switch (type) {
            case LONG -> number = timestamp ? Column.storableMillis(cursor.readLong()) : cursor.readLong();
            case INT -> number = cursor.readInt();
            case BOOLEAN -> number = cursor.readFixed(1) == 1 ? 1 : 0;
            case DOUBLE -> number = cursor.readFixed(Double.BYTES);
            case ENUM -> text = symbols[cursor.readIndex(symbols.length)];
            default -> text = texts.read(cursor);
        }
    }

    void write(ParquetFile file, int column) {
        if (isNull) {
            file.addNull(column);
        } else if (type == Schema.Type.STRING || type == Schema.Type.ENUM) {
            file.addBinary(column, text);
        } else {
            file.addNumber(column, number);
        }
    }

    long number() {
        return number;
    }

    Binary text() {
        return text;
    }

    private static Binary binary(String text) {
        return Binary.fromConstantByteArray(text.getBytes(UTF_8));
    }
}
