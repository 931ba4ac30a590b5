package io.clpulse.server.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The OpenAPI document, read strictly: an answer must have every property that it lists, and no other. */
final class OpenApi {
    static final JsonNode DOCUMENT = load();

    private static final Map<JsonNode, JsonSchema> SCHEMAS = new ConcurrentHashMap<>();

    /** A method on a path template. */
    record Operation(String method, String path) {
        JsonNode description() {
            return DOCUMENT.path("paths").path(path).path(method.toLowerCase(Locale.ROOT));
        }

        List<String> queryParameters() {
            List<String> names = new ArrayList<>();
            for (JsonNode parameter : description().path("parameters")) {
                if (resolved(parameter).path("in").asText().equals("query")) {
                    names.add(resolved(parameter).path("name").asText());
                }
            }
            return names;
        }
    }

    private OpenApi() {}

    static List<Operation> operations() {
        return DOCUMENT.path("paths").properties().stream()
                .flatMap(path -> path.getValue().properties().stream()
                        .filter(method -> !method.getKey().equals("parameters"))
                        .map(method -> new Operation(method.getKey().toUpperCase(Locale.ROOT), path.getKey())))
                .toList();
    }

    static void check(String method, String path, int status, JsonNode answer) {
        JsonNode responses = operations().stream()
                .filter(operation -> operation.method().equals(method)
                        && path.matches(operation.path().replaceAll("\\{\\w+}", "[^/]+")))
                .map(operation -> operation.description().path("responses"))
                .findAny()
                .orElseThrow(() -> new AssertionError(method + " " + path + " is not in the document"));
        JsonNode response = resolved(
                responses.has(Integer.toString(status))
                        ? responses.get(Integer.toString(status))
                        : responses.get("default"));
        JsonSchema schema = SCHEMAS.computeIfAbsent(response.at("/content/application~1json/schema"), OpenApi::strict);
        assertThat(schema.validate(answer))
                .as("%s %s gave %s", method, path, answer)
                .isEmpty();
    }

    private static JsonSchema strict(JsonNode schema) {
        ObjectNode root = schema.deepCopy();
        root.putObject("components")
                .set("schemas", DOCUMENT.at("/components/schemas").deepCopy());
        close(root);
        return JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012).getSchema(root);
    }

    private static void close(JsonNode node) {
        node.forEach(OpenApi::close);
        if (node.path("type").asText().equals("object") && node.has("properties")) {
            ObjectNode schema = ((ObjectNode) node).put("additionalProperties", false);
            if (!schema.has("required")) {
                schema.get("properties").fieldNames().forEachRemaining(schema.putArray("required")::add);
            }
        }
    }

    private static JsonNode resolved(JsonNode node) {
        return node.has("$ref") ? DOCUMENT.at(node.get("$ref").asText().substring(1)) : node;
    }

    private static JsonNode load() {
        try (InputStream in = WebRole.class.getResourceAsStream("openapi.yaml")) {
            return new YAMLMapper().readTree(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
