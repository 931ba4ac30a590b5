package io.clpulse.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SequenceWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import com.github.luben.zstd.ZstdInputStream;
import com.github.luben.zstd.ZstdOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The rows that some queries gave, as the parts of a digest. Its holder must know that the same queries would still
 * give the same rows. Each answer is given back once, with every integer as a Long. It is for one thread at a time.
 */
public final class KeptAnswers {
    private static final ObjectMapper CBOR = new CBORMapper()
            .enable(DeserializationFeature.USE_LONG_FOR_INTS)
            .disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE);
    private static final TypeReference<List<String>> COLUMNS = new TypeReference<>() {};
    private static final TypeReference<List<@Nullable Object>> CELLS = new TypeReference<>() {};
    private static final int ZSTD_LEVEL = 1;

    private final boolean gathering;
    private final Map<String, byte[]> byQuery = new LinkedHashMap<>();

    private KeptAnswers(boolean gathering) {
        this.gathering = gathering;
    }

    /** Keeps the answer to each query. */
    public static KeptAnswers gathering() {
        return new KeptAnswers(true);
    }

    /** Answers the queries that these parts hold, and leaves any other to the database. */
    public static KeptAnswers of(List<byte[]> parts) {
        KeptAnswers kept = new KeptAnswers(false);
        for (int index = 0; index < parts.size(); index += 2) {
            kept.byQuery.put(new String(parts.get(index), UTF_8), parts.get(index + 1));
        }
        return kept;
    }

    public List<byte[]> toParts() {
        List<byte[]> parts = new ArrayList<>();
        byQuery.forEach((query, rows) -> parts.addAll(List.of(query.getBytes(UTF_8), rows)));
        return parts;
    }

    /** @param query all that its rows depend on, apart from the archive */
    void answer(List<@Nullable Object> query, Answer answer, Consumer<Answer> database) {
        try {
            String key = UUID.nameUUIDFromBytes(CBOR.writeValueAsBytes(query)).toString();
            byte[] kept = byQuery.remove(key);
            if (gathering) {
                byQuery.put(key, gather(answer, database));
            } else if (kept != null) {
                replay(kept, answer);
            } else {
                database.accept(answer);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The names of the columns and then each row, as compressed CBOR arrays. */
    private static byte[] gather(Answer answer, Consumer<Answer> database) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new ZstdOutputStream(bytes, ZSTD_LEVEL);
                SequenceWriter lines = CBOR.writer().writeValues(out)) {
            database.accept(answer.copiedTo(line -> {
                try {
                    lines.write(line);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }));
        }
        return bytes.toByteArray();
    }

    private static void replay(byte[] kept, Answer answer) throws IOException {
        try (InputStream in = new ZstdInputStream(new ByteArrayInputStream(kept));
                JsonParser parser = CBOR.createParser(in)) {
            List<String> columns = CBOR.readValue(parser, COLUMNS);
            answer.read(columns, CBOR.readValues(parser, CELLS));
        }
    }
}
