package io.clpulse.query.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toUnmodifiableMap;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.std.FromStringDeserializer;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.clpulse.ingest.http.ServerClient;
import io.clpulse.query.questions.Questions;
import io.clpulse.query.questions.Run;
import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Questions as JSON, and answers as gzipped JSON values. Releases may differ, so nothing is guessed: a server refuses a
 * question with a field that it does not know, and a client an answer that lacks one.
 */
public final class QuestionWire {
    public static final String QUESTIONS = "/relay/questions/";
    public static final String ALERT_DECISIONS = "/relay/alert-decisions";
    public static final String ANSWER_TYPE = "application/gzip";

    private static final int BUFFER_BYTES = 64 << 10;

    private static final JsonMapper PLAIN = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES, DeserializationFeature.USE_LONG_FOR_INTS)
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS, SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
            .addModule(new SimpleModule("times")
                    .addSerializer(Instant.class, ToStringSerializer.instance)
                    .addDeserializer(Instant.class, new TimeReader()))
            .build();

    private static final Map<String, Class<?>> BY_NAME = Arrays.stream(Question.class.getPermittedSubclasses())
            .collect(toUnmodifiableMap(QuestionWire::nameOf, type -> type));

    private static final ObjectMapper ANSWERS = PLAIN.rebuild()
            .addModule(new SimpleModule("runs")
                    .addSerializer(Run.class, new CitedRunWriter())
                    .addDeserializer(Run.class, new CitedRunReader()))
            .build();

    /** The runs that an answer has spelled out. It cites them by id from then on, as each point of a trend does. */
    private record Cited(Map<String, Run> runs) {}

    private QuestionWire() {}

    /** Under /api/v1. */
    static String pathOf(Question<?> question) {
        return QUESTIONS + nameOf(question.getClass()) + "?with=" + ServerClient.encode(encode(question));
    }

    static String encode(Object request) {
        try {
            return new String(PLAIN.writeValueAsBytes(request), UTF_8);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Empty if no question has the name. Throws an InputException if the JSON does not fit it. */
    public static Optional<Question<?>> question(String name, String json) {
        return Optional.ofNullable(BY_NAME.get(name)).map(type -> (Question<?>) decode(json, type));
    }

    /** Throws an InputException if the JSON is not exactly such a record. */
    public static <T> T decode(String json, Class<T> type) {
        try {
            T request = PLAIN.readerFor(type)
                    .with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                    .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .without(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
                    .readValue(json);
            requireSound("the request", request);
            return request;
        } catch (JsonProcessingException e) {
            throw new InputException(
                    String.valueOf(e.getOriginalMessage()).replaceFirst("(?s) \\((class|set|for|but) .*|\n.*", ""), e);
        }
    }

    /** Leaves the target open. */
    public static <A> void writeAnswer(Question<A> question, Questions archive, OutputStream target)
            throws IOException {
        ObjectWriter writer = ANSWERS.writer().withAttribute(Cited.class, new Cited(new HashMap<>()));
        try (JsonGenerator json =
                writer.createGenerator(new GZIPOutputStream(CloseShieldOutputStream.wrap(target), BUFFER_BYTES))) {
            question.answer(archive, part -> {
                try {
                    writer.writeValue(json, part);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        } catch (UncheckedIOException e) {
            throw new IOException(e);
        }
    }

    static <A> void readAnswer(Question<A> question, InputStream source, Consumer<A> parts) throws IOException {
        JavaType part = ANSWERS.constructType(question.getClass()).findTypeParameters(Question.class)[0];
        ObjectReader reader = ANSWERS.readerFor(part).withAttribute(Cited.class, new Cited(new HashMap<>()));
        try (JsonParser json = reader.createParser(new GZIPInputStream(source, BUFFER_BYTES))) {
            while (json.nextToken() != null) {
                parts.accept(reader.readValue(json));
            }
        }
    }

    private static String nameOf(Class<?> type) {
        return type.getSimpleName().replaceAll("(?<=.)(?=[A-Z])", "-").toLowerCase(Locale.ROOT);
    }

    /** Jackson knows nothing of nullness. Each int in a request counts rows or bytes. */
    private static void requireSound(String name, @Nullable Object value) {
        if (value == null || (value instanceof Integer count && count < 0)) {
            throw new InputException(name + " cannot be " + value);
        } else if (value instanceof Collection<?> items) {
            items.forEach(item -> requireSound("an item of " + name, item));
        } else if (value instanceof Record) {
            for (RecordComponent field : value.getClass().getRecordComponents()) {
                Object held = valueOf(field, value);
                if (held != null || !field.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                    requireSound(field.getName(), held);
                }
            }
        }
    }

    private static @Nullable Object valueOf(RecordComponent field, Object owner) {
        try {
            return field.getAccessor().invoke(owner);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot read " + field, e);
        }
    }

    private static final class TimeReader extends FromStringDeserializer<Instant> {
        private static final long serialVersionUID = 1L;

        TimeReader() {
            super(Instant.class);
        }

        @Override
        protected Instant _deserialize(String text, DeserializationContext context) throws IOException {
            try {
                return Instant.parse(text);
            } catch (DateTimeParseException e) {
                throw context.weirdStringException(text, Instant.class, "it is no time");
            }
        }
    }

    private static final class CitedRunWriter extends JsonSerializer<Run> {
        @Override
        public void serialize(Run run, JsonGenerator json, SerializerProvider context) throws IOException {
            if (run.equals(((Cited) context.getAttribute(Cited.class)).runs().put(run.runId(), run))) {
                json.writeString(run.runId());
            } else {
                PLAIN.writeValue(json, run);
            }
        }
    }

    private static final class CitedRunReader extends JsonDeserializer<Run> {
        @Override
        public Run deserialize(JsonParser json, DeserializationContext context) throws IOException {
            Map<String, Run> cited = ((Cited) context.getAttribute(Cited.class)).runs();
            Run run = json.hasToken(JsonToken.VALUE_STRING)
                    ? cited.get(json.getText())
                    : PLAIN.readValue(json, Run.class);
            if (run == null) {
                throw context.weirdStringException(json.getText(), Run.class, "no such run came before");
            }
            cited.put(run.runId(), run);
            return run;
        }
    }
}
