package io.clpulse.executor.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A line of the layer's journal, or one of the parts that follow it after tabs. Each is a kind and then words such as
 * {@code size=4}, with text percent-encoded. A whole line ends in a tab and a full stop.
 */
record JournalEntry(String kind, Map<String, String> fields, List<JournalEntry> parts) {
    private static final String END = "\t.";

    /** Empty if the line was cut. */
    static Optional<JournalEntry> parse(String line) {
        if (!line.endsWith(END)) {
            return Optional.empty();
        }
        List<String> groups =
                List.of(line.substring(0, line.length() - END.length()).split("\t", -1));
        List<JournalEntry> parts =
                groups.stream().skip(1).map(group -> of(group, List.of())).toList();
        return Optional.of(of(groups.get(0), parts));
    }

    private static JournalEntry of(String group, List<JournalEntry> parts) {
        String[] words = group.split(" ", -1);
        Map<String, String> fields = new HashMap<>();
        for (int i = 1; i < words.length; i++) {
            int equals = words[i].indexOf('=');
            fields.put(words[i].substring(0, Math.max(equals, 0)), words[i].substring(equals + 1));
        }
        return new JournalEntry(words[0], fields, parts);
    }

    List<JournalEntry> parts(String wanted) {
        return parts.stream().filter(part -> part.kind.equals(wanted)).toList();
    }

    @Nullable
    String find(String key) {
        return fields.containsKey(key) ? text(key) : null;
    }

    String text(String key) {
        return URLDecoder.decode(fields.getOrDefault(key, ""), UTF_8);
    }

    /** 0 if it is absent. */
    long number(String key) {
        return Long.parseLong(fields.getOrDefault(key, "0"));
    }

    int integer(String key) {
        return (int) number(key);
    }

    @Nullable
    List<Long> numbers(String key) {
        String list = fields.get(key);
        return list == null
                ? null
                : Arrays.stream(list.split(",")).map(Long::valueOf).toList();
    }
}
