package io.clpulse.executor.piglit;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A [section] of a configuration, with comments removed and continued lines joined.
 *
 * @param body the text of an inline program, which has no entries
 */
record ConfigSection(String name, int line, List<Entry> entries, String body) {
    private static final Pattern HEADER = Pattern.compile("\\[([\\w \\t]+)]");
    private static final Pattern ENTRY = Pattern.compile("(\\w++)\\s*+:\\s*+(.+)", Pattern.DOTALL);

    record Entry(String key, String value, int line) {}

    /** The text starts on this line of its file. */
    static List<ConfigSection> split(String text, int firstLine) {
        List<String> lines = text.lines().toList();
        List<ConfigSection> sections = new ArrayList<>();
        int next = 0;
        while (next < lines.size()) {
            int number = firstLine + next;
            StringBuilder joined = new StringBuilder();
            next = join(lines, next, joined);
            String line = joined.toString().strip();
            Matcher header = HEADER.matcher(line);
            if (header.matches()) {
                String name = header.group(1).strip();
                int end = name.startsWith("program ") ? nextHeader(lines, next) : next;
                sections.add(new ConfigSection(
                        name, number, new ArrayList<>(), String.join("\n", lines.subList(next, end))));
                next = end;
            } else if (!line.isEmpty()) {
                Matcher entry = ENTRY.matcher(line);
                if (sections.isEmpty() || !entry.matches()) {
                    throw MalformedException.expected(sections.isEmpty() ? "[config]" : "'key: value'", line)
                            .at(number);
                }
                sections.get(sections.size() - 1).entries().add(new Entry(entry.group(1), entry.group(2), number));
            }
        }
        return sections;
    }

    /** Appends the line and those that its backslashes join to it, and gives the index after them. */
    private static int join(List<String> lines, int from, StringBuilder joined) {
        int next = from;
        boolean continues = true;
        while (continues && next < lines.size()) {
            String line = lines.get(next++);
            int comment = line.indexOf('#');
            String content = (comment < 0 ? line : line.substring(0, comment)).stripTrailing();
            continues = content.endsWith("\\");
            joined.append(content, 0, content.length() - (continues ? 1 : 0));
        }
        return next;
    }

    private static int nextHeader(List<String> lines, int from) {
        int next = from;
        while (next < lines.size() && !HEADER.matcher(lines.get(next).strip()).matches()) {
            next++;
        }
        return next;
    }
}
