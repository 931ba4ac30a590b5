package io.clpulse.storage.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.storage.parquet.Column;
import io.clpulse.storage.parquet.ParquetFile;
import java.io.IOException;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.io.Decoder;
import org.apache.avro.util.Utf8;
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
    private final Utf8 buffer = new Utf8();
    private boolean isNull;
    private long number;
    private double real;
    private byte[] textBytes = new byte[0];
    private Binary text = Binary.EMPTY;

    FlatField(Schema schema) {
        Schema inner = Shape.withoutNull(schema);
        type = inner.getType();
        nullBranch = schema.isUnion() ? Shape.nullBranch(schema) : -1;
        timestamp = inner.getProp("logicalType") != null;
        symbols = type != Schema.Type.ENUM
                ? new Binary[0]
                : inner.getEnumSymbols().stream()
                        .map(symbol -> Binary.fromConstantByteArray(
                                symbol.toLowerCase(Locale.ROOT).getBytes(UTF_8)))
                        .toArray(Binary[]::new);
    }

    static boolean supports(Schema schema) {
        return SUPPORTED.contains(Shape.withoutNull(schema).getType());
    }

    void read(Decoder decoder) throws IOException {
        isNull = nullBranch >= 0 && Objects.checkIndex(decoder.readIndex(), 2) == nullBranch;
        if (isNull) {
            return;
        }
        switch (type) {
            case LONG -> number = timestamp ? Column.storableMillis(decoder.readLong()) : decoder.readLong();
            case INT -> number = decoder.readInt();
            case BOOLEAN -> number = decoder.readBoolean() ? 1 : 0;
            case DOUBLE -> real = decoder.readDouble();
            case ENUM -> text = symbols[decoder.readEnum()];
            default -> readText(decoder);
        }
    }

    void write(ParquetFile file, int column) {
        if (isNull) {
            file.addNull(column);
            return;
        }
        switch (type) {
            case LONG -> file.addLong(column, number);
            case INT -> file.addInt(column, (int) number);
            case BOOLEAN -> file.addBoolean(column, number == 1);
            case DOUBLE -> file.addDouble(column, real);
            default -> file.addBinary(column, text);
        }
    }

    long number() {
        return number;
    }

    Binary text() {
        return text;
    }

    /** Most text is the same as in the event before, and then nothing is allocated. */
    private void readText(Decoder decoder) throws IOException {
        Utf8 read = decoder.readString(buffer);
        if (!Arrays.equals(textBytes, 0, textBytes.length, read.getBytes(), 0, read.getByteLength())) {
            textBytes = read.toString().getBytes(UTF_8);
            text = Binary.fromConstantByteArray(textBytes);
        }
    }
}
