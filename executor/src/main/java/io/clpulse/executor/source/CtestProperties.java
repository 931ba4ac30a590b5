package io.clpulse.executor.source;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The properties of one test in ctest's listing. */
final class CtestProperties {
    private static final Pattern MODIFICATION = Pattern.compile("([^=]+)=([a-z_]+):(.*)", Pattern.DOTALL);
    private static final Map<String, String> SEPARATORS =
            Map.of("string", "", "path_list", File.pathSeparator, "cmake_list", ";");
    private static final Pattern EXTENSION = Pattern.compile("(string|path_list|cmake_list)_(append|prepend)");

    /** Matches nothing, as does a pattern that CTest cannot compile. */
    private static final String NO_MATCH = "$.";

    private final Map<String, JsonNode> values = new HashMap<>();

    CtestProperties(JsonNode test) {
        test.path("properties")
                .forEach(property -> values.put(property.path("name").asText(), property.path("value")));
    }

    JsonNode get(String name) {
        return values.getOrDefault(name, MissingNode.getInstance());
    }

    boolean has(String name) {
        return values.containsKey(name);
    }

    List<String> list(String name) {
        return texts(get(name));
    }

    static List<String> texts(JsonNode array) {
        List<String> texts = new ArrayList<>();
        array.forEach(item -> texts.add(item.asText()));
        return texts;
    }

    Ordering ordering(Set<String> after) {
        return new Ordering(
                get("RUN_SERIAL").asBoolean(),
                set("RESOURCE_LOCK"),
                Math.max(1, get("PROCESSORS").asInt()),
                after,
                new Ordering.Fixtures(set("FIXTURES_SETUP"), set("FIXTURES_CLEANUP"), set("FIXTURES_REQUIRED")),
                get("COST").asDouble());
    }

    PatternRule rule(Consumer<String> warnings) {
        return new PatternRule(
                patterns("PASS_REGULAR_EXPRESSION", warnings),
                patterns("FAIL_REGULAR_EXPRESSION", warnings),
                patterns("SKIP_REGULAR_EXPRESSION", warnings),
                has("SKIP_RETURN_CODE")
                        ? Integer.valueOf(get("SKIP_RETURN_CODE").asInt())
                        : null,
                get("WILL_FAIL").asBoolean());
    }

    /** Throws IllegalArgumentException for a modification that CTest refuses too. */
    Variables variables(Map<String, String> inherited) {
        Variables declared = Variables.NONE;
        for (String assignment : list("ENVIRONMENT")) {
            String[] parts = assignment.split("=", 2);
            if (!parts[0].isEmpty()) {
                declared = declared.then(Variables.of(parts[0], parts.length == 2 ? parts[1] : null));
            }
        }
        Variables modified = declared;
        for (String modification : list("ENVIRONMENT_MODIFICATION")) {
            Matcher parts = MODIFICATION.matcher(modification);
            if (!parts.matches()) {
                throw new IllegalArgumentException("an ENVIRONMENT_MODIFICATION is not NAME=OPERATION:VALUE");
            }
            String name = parts.group(1);
            String value =
                    switch (parts.group(2)) {
                        case "set" -> parts.group(3);
                        case "unset" -> null;
                        case "reset" -> declared.valueOf(name, inherited).orElse(null);
                        default ->
                            extended(modified.valueOf(name, inherited).orElse(""), parts.group(2), parts.group(3));
                    };
            modified = modified.then(Variables.of(name, value));
        }
        return modified;
    }

    private static String extended(String value, String operation, String addition) {
        Matcher extension = EXTENSION.matcher(operation);
        if (!extension.matches()) {
            throw new IllegalArgumentException("ENVIRONMENT_MODIFICATION has no operation " + operation);
        }
        String separator = value.isEmpty() ? "" : SEPARATORS.get(extension.group(1));
        return extension.group(2).equals("append") ? value + separator + addition : addition + separator + value;
    }

    private Set<String> set(String name) {
        return Set.copyOf(list(name));
    }

    private List<CmakeRegex> patterns(String name, Consumer<String> warnings) {
        List<CmakeRegex> patterns = new ArrayList<>();
        for (String text : list(name)) {
            try {
                patterns.add(new CmakeRegex(text));
            } catch (IllegalArgumentException e) {
                warnings.accept("its %s %s never matches, since %s".formatted(name, text, e.getMessage()));
                patterns.add(new CmakeRegex(NO_MATCH));
            }
        }
        return patterns;
    }
}
