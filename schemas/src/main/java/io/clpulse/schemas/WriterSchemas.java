package io.clpulse.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Judgement;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.jspecify.annotations.Nullable;

/**
 * How a reader comes by the schema of a later release. A writer sends an <i>announcement</i> beside its values: the
 * schema's JSON, in gzip. What this process has learned serves all its codecs, since a fingerprint names one schema.
 */
public final class WriterSchemas {
    /** The name of an announcement, as a header of a Kafka record, of an HTTP request and of a spool. */
    public static final String HEADER = "clpulse-schema";
    /** Past this many, the least recently used are forgotten. */
    public static final int MOST_LEARNED = 64;

    private static final int LARGEST_JSON_BYTES = 128 * 1024;
    private static final Pattern DOC = Pattern.compile(",\"doc\":\"(?:[^\"\\\\]++|\\\\.)*+\"");
    private static final Map<Long, Schema> RELEASED = new ConcurrentHashMap<>();
    private static final Map<Long, byte[]> ANNOUNCED = new ConcurrentHashMap<>();
    private static final Map<Long, Learned> LEARNED = new LinkedHashMap<>(MOST_LEARNED, 1, true);

    private static long learnedSoFar;

    /** A later schema, the one of today that it is read as, and how. */
    record Learned(String json, Schema today, Translation translation) {}

    private WriterSchemas() {}

    /** Of the schema with this fingerprint, if this process knows it. Do not change the bytes. */
    public static Optional<byte[]> announcement(long fingerprint) {
        return jsonOfLearned(fingerprint)
                .map(WriterSchemas::zip)
                .or(() -> released(fingerprint)
                        .map(schema -> ANNOUNCED.computeIfAbsent(fingerprint, same -> announce(schema))));
    }

    public static byte[] announce(Schema schema) {
        return zip(DOC.matcher(schema.toString()).replaceAll(""));
    }

    /** Whether this release or an earlier one has the schema, so that nothing in its records is unknown. */
    public static boolean isReleased(long fingerprint) {
        return released(fingerprint).isPresent();
    }

    public static boolean isKnown(long fingerprint) {
        return learned(fingerprint) != null || isReleased(fingerprint);
    }

    /** Empty for a released schema too. */
    public static Optional<String> jsonOfLearned(long fingerprint) {
        return Optional.ofNullable(learned(fingerprint)).map(Learned::json);
    }

    /** Throws an InputException for a schema that cannot be read, is past a limit, or is incompatible with today's. */
    public static void learn(byte[] announcement) {
        byte[] json;
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(announcement))) {
            json = in.readNBytes(LARGEST_JSON_BYTES + 1);
        } catch (IOException e) {
            throw refusal(Problems.reason(e), e);
        }
        learn(new String(json, UTF_8));
    }

    /** As {@link #learn(byte[])}. */
    public static void learn(String json) {
        try {
            if (json.getBytes(UTF_8).length > LARGEST_JSON_BYTES) {
                throw new IllegalArgumentException("it is larger than " + LARGEST_JSON_BYTES / 1024 + " KiB");
            }
            Schema later = new Schema.Parser().setValidateDefaults(false).parse(json);
            long fingerprint = SchemaNormalization.parsingFingerprint64(later);
            if (!isKnown(fingerprint)) {
                Schema today = todays().filter(schema -> schema.getFullName().equals(later.getFullName()))
                        .findFirst()
                        .orElseThrow(() -> new IllegalArgumentException("it is of no topic's records"));
                remember(fingerprint, new Learned(json, today, new Translation(later, today, fingerprint)));
            }
        } catch (RuntimeException e) {
            throw refusal(Problems.reason(e), e);
        } catch (StackOverflowError e) {
            throw refusal("it is nested too deeply", e);
        }
    }

    /** Rises with each schema that is learned. */
    public static synchronized long learnedSoFar() {
        return learnedSoFar;
    }

    static synchronized @Nullable Learned learned(long fingerprint) {
        return LEARNED.get(fingerprint);
    }

    private static synchronized void remember(long fingerprint, Learned schema) {
        LEARNED.putIfAbsent(fingerprint, schema);
        learnedSoFar++;
        if (LEARNED.size() > MOST_LEARNED) {
            LEARNED.remove(LEARNED.keySet().iterator().next());
        }
    }

    private static Optional<Schema> released(long fingerprint) {
        return Optional.ofNullable(RELEASED.computeIfAbsent(
                fingerprint,
                same -> todays().flatMap(today -> StoredSchemas.find(today, fingerprint).stream())
                        .findFirst()
                        .orElse(null)));
    }

    /** Lazily: loading a schema takes a command's start some milliseconds. */
    private static Stream<Schema> todays() {
        return Stream.of(Topic.values()).map(topic -> switch (topic) {
            case EVENTS -> Event.getClassSchema();
            case SUMMARIES -> Summary.getClassSchema();
            case ALERTS -> Judgement.getClassSchema();
        });
    }

    private static byte[] zip(String json) {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(zipped)) {
            out.write(json.getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return zipped.toByteArray();
    }

    private static InputException refusal(String reason, Throwable cause) {
        return new InputException("cannot use the writer's schema: %.200s".formatted(reason), cause);
    }
}
