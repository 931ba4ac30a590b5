package io.clpulse.executor.reproducer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** repro.c as it is written: the statements of its one attempt, and only the helpers that those call. */
final class CSource {
    static final String FAULT = "FAULT";
    static final String CANNOT_RUN = "CANNOT_RUN";

    private static final Map<String, String> PARTS = readParts();
    private static final int LITERAL_COLUMNS = 90;

    private final Set<String> helpers = new LinkedHashSet<>();
    private final StringBuilder body = new StringBuilder();
    private String indent = "    ";

    /** A part of parts.txt comes after those that were asked for before it. */
    void use(String part) {
        use(part, Map.of());
    }

    void use(String part, Map<String, String> blanks) {
        String text = requireNonNull(PARTS.get(part));
        for (Map.Entry<String, String> blank : blanks.entrySet()) {
            text = text.replace("$" + blank.getKey(), blank.getValue());
        }
        helpers.add(text);
    }

    void line(String format, Object... values) {
        body.append(indent).append(String.format(Locale.ROOT, format, values)).append('\n');
    }

    void gap() {
        body.append('\n');
    }

    /** A call that returns its error. */
    void call(String verdict, String function, String arguments) {
        line("error = %s(%s);", function, arguments);
        check(verdict, function);
    }

    /** A call that returns an object, and takes a place for its error last. */
    void create(String verdict, String declaration, String function, String arguments) {
        line("%s = %s(%s, &error);", declaration, function, arguments);
        check(verdict, function);
    }

    void open(String heading) {
        line("%s {", heading);
        indent += "    ";
    }

    void close() {
        indent = indent.substring(4);
        line("}");
    }

    /** An expression for the contents of a file of the reproducer. */
    String load(String file, long size) {
        use("load");
        return "load(%s, %d)".formatted(literal(file), size);
    }

    String text(String device) {
        return """
                // Shows a fault of an OpenCL driver, which README.md describes.
                //   cc repro.c -o repro -lOpenCL -lm && ./repro [PART OF A DEVICE'S NAME]
                // It exits with 1 while the fault is there, with 0 without it, and with 2 if it cannot try.
                %s%s#define ORIGINAL_DEVICE %s

                static int attempt(cl_device_id device) {
                    cl_int error;
                %s}

                %s""".formatted(PARTS.get("head"), String.join("", helpers), literal(device), body, PARTS.get("main"));
    }

    /** A long one is continued on further lines, after a space. */
    static String literal(String text) {
        StringBuilder literal = new StringBuilder("\"");
        int lineStart = 0;
        for (byte unit : text.getBytes(UTF_8)) {
            if (unit == '"' || unit == '\\' || unit == '?') {
                literal.append('\\').append((char) unit);
            } else if (unit < ' ' || unit > '~') {
                literal.append("\\%03o".formatted(unit & 0xff));
            } else {
                literal.append((char) unit);
            }
            if (unit == ' ' && literal.length() - lineStart > LITERAL_COLUMNS && text.length() > 2 * LITERAL_COLUMNS) {
                literal.append("\"\n        \"");
                lineStart = literal.length();
            }
        }
        return literal.append('"').toString();
    }

    /** Nothing in it can end the comment or continue it. */
    static String comment(String text) {
        return "// " + text.replaceAll("[^\\w *(),.:]", "_");
    }

    private void check(String verdict, String function) {
        line("check(error, \"%s\", %s);", function, verdict);
    }

    private static Map<String, String> readParts() {
        try (InputStream file = requireNonNull(CSource.class.getResourceAsStream("parts.txt"))) {
            Map<String, String> parts = new HashMap<>();
            Pattern.compile("(?m)^== ")
                    .splitAsStream(new String(file.readAllBytes(), UTF_8))
                    .map(part -> part.split("\n", 2))
                    .filter(part -> part.length == 2)
                    .forEach(part -> parts.put(part[0], part[1]));
            return Map.copyOf(parts);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
