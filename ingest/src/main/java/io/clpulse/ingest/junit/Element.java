package io.clpulse.ingest.junit;

import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.ingest.text.Times;
import io.clpulse.schemas.avro.Severity;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A small part of an XML report, held whole. */
public record Element(String name, Map<String, String> attributes, List<Element> children, String text) {
    private static final Pattern COUNT = Pattern.compile("\\d{1,15}");

    /** Empty when it is absent. */
    public String attribute(String attribute) {
        return attributes.getOrDefault(attribute, "");
    }

    public @Nullable Long count(String attribute) {
        String value = attribute(attribute).strip();
        return COUNT.matcher(value).matches() ? Long.valueOf(value) : null;
    }

    public List<Element> children(String... names) {
        List<String> wanted = List.of(names);
        return children.stream().filter(child -> wanted.contains(child.name)).toList();
    }

    /** The text of all children of that name. */
    public String textOf(String child) {
        return children(child).stream().map(Element::text).collect(Collectors.joining("\n"));
    }

    public String textOrMessage() {
        return (text.isBlank() ? attribute("message") : text).strip();
    }

    /** Its time, with a warning where one is given but cannot be read. */
    public @Nullable Long durationNs(Results results) {
        String time = attribute("time");
        Long durationNs = Times.secondsAsNs(time);
        if (durationNs == null && !time.isBlank() && !time.startsWith("-")) {
            results.notice(
                    Severity.WARNING,
                    "time=\"%s\" is left out: write seconds with a decimal point, as in 1234.5"
                            .formatted(Excerpt.clip(time)));
        }
        return durationNs;
    }
}
