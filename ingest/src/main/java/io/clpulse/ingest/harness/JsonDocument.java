package io.clpulse.ingest.harness;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.NullNode;
import io.clpulse.ingest.text.Limits;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.io.Reader;

/** Walks a JSON report of any size, with one test's entry in memory at a time. */
public final class JsonDocument {
    private static final ObjectMapper MAPPER = new ObjectMapper(JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Limits.NESTING)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build());

    /** Reads the value that the document is at, or leaves it to be skipped. */
    public interface ValueReader {
        void read() throws IOException;
    }

    /** The same for the member of an object. */
    public interface MemberReader {
        void read(String name) throws IOException;
    }

    /** The same for a whole document. */
    public interface RootReader {
        void read(JsonDocument document) throws IOException;
    }

    private final EntryLimit text;
    private final JsonParser parser;

    private JsonDocument(EntryLimit text, JsonParser parser) {
        this.text = text;
        this.parser = parser;
    }

    /** Reads each document in the text. Where it is cut or malformed, what was read stands, with a notice. */
    public static Ending read(Reader source, Results results, RootReader root) throws IOException {
        EntryLimit text = new EntryLimit(source);
        try (JsonParser parser = MAPPER.createParser(text)) {
            while (parser.nextToken() != null) {
                root.read(new JsonDocument(text, parser));
                parser.skipChildren();
            }
            return Ending.COMPLETED;
        } catch (StreamConstraintsException e) {
            throw new InputException(
                    "the JSON is past a limit: " + e.getOriginalMessage().replaceFirst(", from `.*`", ""), e);
        } catch (JsonProcessingException e) {
            JsonLocation location = e.getLocation();
            results.notice(
                    Severity.INCOMPLETE,
                    "the JSON is cut short or malformed at line %d, column %d; nothing after that was read"
                            .formatted(
                                    location == null ? 1 : location.getLineNr(),
                                    location == null ? 1 : location.getColumnNr()));
            return Ending.TRUNCATED;
        }
    }

    /** Visits the members of the current value, if it is an object. Repeated names are all visited. */
    public void members(MemberReader reader) throws IOException {
        if (parser.currentToken() == JsonToken.START_OBJECT) {
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                String name = parser.currentName();
                parser.nextToken();
                visit(() -> reader.read(name));
            }
        }
    }

    /** Visits the elements of the current value, if it is an array. */
    public void elements(ValueReader reader) throws IOException {
        if (parser.currentToken() == JsonToken.START_ARRAY) {
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                visit(reader);
            }
        }
    }

    /** The current value, whole. */
    public JsonNode value() throws IOException {
        JsonNode value = MAPPER.readTree(parser);
        return value == null ? NullNode.getInstance() : value;
    }

    /** The current value if it is a string or a number, else the empty string. */
    public String text() throws IOException {
        JsonToken token = parser.currentToken();
        return token.isScalarValue() && token != JsonToken.VALUE_NULL ? parser.getText() : "";
    }

    private void visit(ValueReader reader) throws IOException {
        text.startEntry();
        reader.read();
        parser.skipChildren();
    }
}
