package io.clpulse.storage.parquet;

import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MilliSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;

/** A flat, nullable column. */
public record Column(String name, Kind kind) {
    /** What a column holds. A timestamp counts milliseconds since 1970 in UTC. */
    public enum Kind {
        BOOLEAN,
        INT,
        LONG,
        DOUBLE,
        TIMESTAMP,
        TEXT,
        BYTES
    }

    Type physicalType() {
        return switch (kind) {
            case BOOLEAN -> Type.BOOLEAN;
            case INT -> Type.INT32;
            case LONG, TIMESTAMP -> Type.INT64;
            case DOUBLE -> Type.DOUBLE;
            case TEXT, BYTES -> Type.BYTE_ARRAY;
        };
    }

    SchemaElement schemaElement() {
        SchemaElement element =
                new SchemaElement(name).setType(physicalType()).setRepetition_type(FieldRepetitionType.OPTIONAL);
        if (kind == Kind.TEXT) {
            element.setConverted_type(ConvertedType.UTF8).setLogicalType(LogicalType.STRING(new StringType()));
        } else if (kind == Kind.TIMESTAMP) {
            element.setConverted_type(ConvertedType.TIMESTAMP_MILLIS)
                    .setLogicalType(
                            LogicalType.TIMESTAMP(new TimestampType(true, TimeUnit.MILLIS(new MilliSeconds()))));
        }
        return element;
    }
}
