package io.clpulse.storage.parquet;

import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;

/** A flat, nullable column. */
public record Column(String name, Kind kind) {
    // 9999-12-31T23:59:59.999Z. One time that a reader cannot represent would fail every query of the table.
    private static final long LAST_MILLISECOND = 253_402_300_799_999L;

    /** What a column holds. A timestamp is given in milliseconds since 1970 in UTC, and stored in microseconds. */
    public enum Kind {
        BOOLEAN,
        INT,
        LONG,
        DOUBLE,
        TIMESTAMP,
        TEXT,
        BYTES
    }

    /** The nearest time that a timestamp column can hold. */
    public static long storableMillis(long epochMillis) {
        return Math.max(0, Math.min(LAST_MILLISECOND, epochMillis));
    }

    public boolean isRunId() {
        return name.equals("run_id");
    }

    /** As DuckDB declares it, which writes the merged files. */
    Type type() {
        Types.PrimitiveBuilder<? extends Type> type =
                switch (kind) {
                    case BOOLEAN -> Types.optional(PrimitiveTypeName.BOOLEAN);
                    case INT -> Types.optional(PrimitiveTypeName.INT32).as(LogicalTypeAnnotation.intType(Integer.SIZE));
                    case LONG -> Types.optional(PrimitiveTypeName.INT64).as(LogicalTypeAnnotation.intType(Long.SIZE));
                    case DOUBLE -> Types.optional(PrimitiveTypeName.DOUBLE);
                    case TIMESTAMP ->
                        Types.optional(PrimitiveTypeName.INT64)
                                .as(LogicalTypeAnnotation.timestampType(true, LogicalTypeAnnotation.TimeUnit.MICROS));
                    case TEXT -> Types.optional(PrimitiveTypeName.BINARY).as(LogicalTypeAnnotation.stringType());
                    case BYTES -> Types.optional(PrimitiveTypeName.BINARY);
                };
        return type.named(name);
    }
}
