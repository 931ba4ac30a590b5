package io.clpulse.query.archive;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.AbstractList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A part of a digest is one record as JSON. */
final class DigestJson {
    private static final ObjectMapper JSON = new ObjectMapper()
            .registerModule(new SimpleModule()
                    .addSerializer(Instant.class, ToStringSerializer.instance)
                    .addDeserializer(Instant.class, new JsonDeserializer<>() {
                        @Override
                        public Instant deserialize(JsonParser parser, DeserializationContext context)
                                throws IOException {
                            return Instant.parse(parser.getText());
                        }
                    }));

    private DigestJson() {}

    static byte[] write(Object item) {
        try {
            return JSON.writeValueAsBytes(item);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static <T> T read(byte[] part, Class<T> type) {
        try {
            return JSON.readValue(part, type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The list is for one thread. */
    static <T> List<T> readAsUsed(List<byte[]> parts, Class<T> type) {
        Map<Integer, T> items = new HashMap<>();
        return new AbstractList<>() {
            @Override
            public T get(int index) {
                return items.computeIfAbsent(index, absent -> read(parts.get(index), type));
            }

            @Override
            public int size() {
                return parts.size();
            }
        };
    }
}
