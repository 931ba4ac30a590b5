package io.clpulse.storage;

import io.clpulse.schemas.Names;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.duckdb.DuckDBStruct;
import org.jspecify.annotations.Nullable;

/** Converts between the driver's values and the plain ones that a Table holds. */
final class Cells {
    private Cells() {}

    static @Nullable Object fromDriver(@Nullable Object value) throws SQLException {
        if (value == null || value instanceof String || value instanceof Number || value instanceof Boolean) {
            return value;
        }
        if (value instanceof OffsetDateTime time) {
            return time.toInstant().toString();
        }
        if (value instanceof Timestamp time) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time.toLocalDateTime());
        }
        if (value instanceof Blob blob) {
            byte[] bytes = blob.length() == 0 ? new byte[0] : blob.getBytes(1, (int) blob.length());
            return Base64.getEncoder().encodeToString(bytes);
        }
        if (value instanceof Array array) {
            List<@Nullable Object> items = new ArrayList<>();
            for (Object item : (Object[]) array.getArray()) {
                items.add(fromDriver(item));
            }
            return items;
        }
        if (value instanceof DuckDBStruct struct) {
            return fromDriver(struct.getMap());
        }
        if (value instanceof Map<?, ?> map) {
            Map<String, @Nullable Object> entries = new LinkedHashMap<>();
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                entries.put(String.valueOf(fromDriver(entry.getKey())), fromDriver(entry.getValue()));
            }
            return entries;
        }
        return value.toString();
    }

    static @Nullable Object toDriver(Connection connection, @Nullable Object parameter) throws SQLException {
        if (parameter instanceof Instant time) {
            return time.atOffset(ZoneOffset.UTC);
        }
        if (parameter instanceof Enum<?> symbol) {
            return Names.of(symbol);
        }
        if (parameter instanceof Collection<?> items) {
            Object[] texts = items.stream()
                    .map(item -> item instanceof Enum<?> symbol ? Names.of(symbol) : item.toString())
                    .toArray();
            return connection.createArrayOf("VARCHAR", texts);
        }
        return parameter;
    }
}
