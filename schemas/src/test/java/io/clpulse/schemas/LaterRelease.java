package io.clpulse.schemas;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.clpulse.schemas.avro.Event;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.message.BinaryMessageEncoder;
import org.apache.avro.specific.SpecificRecord;

/**
 * A topic's schema as a later release might have it, with Avro's own writer. Every record has more fields, every enum
 * the symbols ODD and ALIKE, and the payload the kinds Power, which is ignorable, and Veto. No two are the same.
 */
public final class LaterRelease {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String EXTRA = """
            {"name": "extra", "default": null, "type": ["null", {"type": "map", "values": {"type": "array", "items": "double"}}]}""";
    private static final String KINDS = """
            [{"type": "record", "name": "Power", "ignorable": true, "fields": [{"name": "watts", "type": "float"}]},
             {"type": "record", "name": "Veto", "fields": [{"name": "why", "type": "string"}]}]""";

    private final Schema schema;

    public LaterRelease(Schema today) {
        ObjectNode root = (ObjectNode) parse(today.toString());
        extend(root);
        for (JsonNode field : root.withArray("fields")) {
            if (field.path("name").asText().equals("payload")) {
                ((ArrayNode) field.get("type")).addAll((ArrayNode) parse(KINDS));
            }
        }
        root.withArray("fields")
                .addObject()
                .put("name", "f" + UUID.randomUUID().toString().replace("-", ""))
                .put("type", "long")
                .put("default", 0);
        schema = new Schema.Parser().parse(root.toString());
    }

    public static LaterRelease ofEvents() {
        return new LaterRelease(Event.getClassSchema());
    }

    public byte[] announcement() {
        return WriterSchemas.announce(schema);
    }

    public long fingerprint() {
        return SchemaNormalization.parsingFingerprint64(schema);
    }

    /** The record as that release writes it, after a change to its payload. */
    public byte[] encode(SpecificRecord record, Consumer<GenericRecord> change) {
        GenericRecord later = widened(record);
        change.accept((GenericRecord) later.get("payload"));
        return bytesOf(later);
    }

    public byte[] encode(SpecificRecord record) {
        return encode(record, payload -> {});
    }

    /** The record with a payload of an added kind, which has this value in its one field. */
    public byte[] encodeAs(SpecificRecord record, String kind, Object value) {
        GenericRecord later = widened(record);
        Schema kinds = schema.getField("payload").schema();
        GenericRecord payload =
                new GenericData.Record(kinds.getTypes().get(kinds.getIndexNamed(schema.getNamespace() + "." + kind)));
        payload.put(0, value);
        later.put("payload", payload);
        return bytesOf(later);
    }

    public static Event event(String runId, long seq, Object payload) {
        return new Event(runId, seq, Instant.parse("2025-03-04T05:06:07.008Z"), payload);
    }

    public static Consumer<GenericRecord> symbol(String field, String symbol) {
        return record -> record.put(
                field,
                new GenericData.EnumSymbol(record.getSchema().getField(field).schema(), symbol));
    }

    private GenericRecord widened(SpecificRecord record) {
        try {
            ByteBuffer value = new BinaryMessageEncoder<>(StoredSchemas.model(), record.getSchema()).encode(record);
            return new GenericDatumReader<GenericRecord>(record.getSchema(), schema)
                    .read(null, DecoderFactory.get().binaryDecoder(value.array(), 10, value.limit() - 10, null));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private byte[] bytesOf(GenericRecord record) {
        try {
            return new BinaryMessageEncoder<>(GenericData.get(), schema)
                    .encode(record)
                    .array();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void extend(JsonNode type) {
        type.forEach(LaterRelease::extend);
        if (type.get("fields") instanceof ArrayNode fields) {
            fields.add(parse(EXTRA));
        } else if (type.get("symbols") instanceof ArrayNode symbols) {
            symbols.add("ODD").add("ALIKE");
            ((ObjectNode) type).putObject("read_as").set("ALIKE", symbols.get(0));
        }
    }

    private static JsonNode parse(String json) {
        try {
            return JSON.readTree(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
