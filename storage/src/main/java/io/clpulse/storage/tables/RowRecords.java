package io.clpulse.storage.tables;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.clpulse.schemas.StoredSchemas;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.EvidenceChunk;
import io.clpulse.storage.parquet.Column;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Turns the row of a stored table back into the record that it was written from. It follows the record's schema. */
public final class RowRecords {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final List<Schema> PAYLOADS =
            Event.getClassSchema().getField("payload").schema().getTypes();

    private RowRecords() {}

    /** Fills and returns the record. A field that was added after the row was written gets its default. */
    public static <T extends SpecificRecord> T read(Function<String, @Nullable Object> row, T record) {
        fill(record, "", row);
        return record;
    }

    /** The tables in which each event has its one row. */
    public static List<StoredTable> eventTables() {
        return Stream.concat(
                        PAYLOADS.stream().flatMap(payload -> EventRows.ownTable(payload).stream()),
                        Stream.of(StoredTable.EVIDENCE_CHUNKS, StoredTable.RUN_EVENTS))
                .toList();
    }

    /** The payload of a row of one of those tables. A chunk of evidence comes without its bytes. */
    public static SpecificRecord payload(StoredTable table, Function<String, @Nullable Object> row) {
        if (table == StoredTable.EVIDENCE_CHUNKS) {
            List<String> stored = table.columns().stream().map(Column::name).toList();
            return read(column -> stored.contains(column) ? row.apply(column) : null, new EvidenceChunk());
        }
        boolean shared = table == StoredTable.RUN_EVENTS;
        Schema type = PAYLOADS.stream()
                .filter(payload -> shared
                        ? EventRows.kindOf(payload).equals(row.apply("kind"))
                        : EventRows.ownTable(payload).equals(Optional.of(table)))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("a row of " + table + " is of an unknown kind"));
        return shared
                ? inJson(type, (Map<?, ?>) parsed(requireNonNull(row.apply("detail"))))
                : read(row, newRecord(type));
    }

    private static void fill(SpecificRecord record, String prefix, Function<String, @Nullable Object> cells) {
        for (Schema.Field field : record.getSchema().getFields()) {
            Schema type = Shape.withoutNull(field.schema());
            Object value = type.getType() == Schema.Type.RECORD
                    ? nested(field, type, Shape.prefixOf(field, prefix), cells)
                    : convert(type, cells.apply(prefix + field.name()));
            boolean takesDefault = value == null && !field.schema().isUnion() && field.hasDefaultValue();
            record.put(field.pos(), takesDefault ? StoredSchemas.model().getDefaultValue(field) : value);
        }
    }

    private static @Nullable SpecificRecord nested(
            Schema.Field field, Schema type, String prefix, Function<String, @Nullable Object> cells) {
        if (field.schema().isUnion()
                && type.getFields().stream().allMatch(inner -> cells.apply(prefix + inner.name()) == null)) {
            return null;
        }
        SpecificRecord record = newRecord(type);
        fill(record, prefix, cells);
        return record;
    }

    private static @Nullable Object convert(Schema type, @Nullable Object cell) {
        if (cell == null) {
            return null;
        }
        return switch (type.getType()) {
            case INT -> (Object) ((Number) cell).intValue();
            case LONG -> cell instanceof String time ? Instant.parse(time) : (Object) ((Number) cell).longValue();
            case DOUBLE -> (Object) ((Number) cell).doubleValue();
            case BYTES -> ByteBuffer.wrap(Base64.getDecoder().decode((String) cell));
            case ENUM -> StoredSchemas.model().createEnum(cell.toString().toUpperCase(Locale.ROOT), type);
            case ARRAY -> list(Shape.withoutNull(type.getElementType()), (List<?>) parsed(cell));
            case MAP -> map(Shape.withoutNull(type.getValueType()), (Map<?, ?>) parsed(cell));
            case RECORD -> inJson(type, (Map<?, ?>) cell);
            default -> cell;
        };
    }

    private static List<@Nullable Object> list(Schema type, List<?> cells) {
        List<@Nullable Object> items = new ArrayList<>();
        cells.forEach(cell -> items.add(convert(type, cell)));
        return items;
    }

    private static Map<String, @Nullable Object> map(Schema type, Map<?, ?> cells) {
        Map<String, @Nullable Object> entries = new LinkedHashMap<>();
        cells.forEach((key, cell) -> entries.put(key.toString(), convert(type, cell)));
        return entries;
    }

    private static SpecificRecord inJson(Schema type, Map<?, ?> fields) {
        SpecificRecord record = newRecord(type);
        for (Schema.Field field : type.getFields()) {
            record.put(
                    field.pos(),
                    fields.containsKey(field.name())
                            ? convert(Shape.withoutNull(field.schema()), fields.get(field.name()))
                            : StoredSchemas.model().getDefaultValue(field));
        }
        return record;
    }

    private static Object parsed(Object cell) {
        try {
            return cell instanceof String text ? JSON.readValue(text, Object.class) : cell;
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static SpecificRecord newRecord(Schema type) {
        return (SpecificRecord) StoredSchemas.model().newRecord(null, type);
    }
}
