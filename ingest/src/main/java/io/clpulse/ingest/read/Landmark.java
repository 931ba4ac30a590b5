package io.clpulse.ingest.read;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Text that a harness prints at the start of a line, early in its output. Whatever stands before it is not its own.
 *
 * @param keyword a part of every match, which is far quicker to look for
 */
record Landmark(String keyword, Pattern text) {
    static Landmark of(String keyword, String text) {
        return new Landmark(keyword, Pattern.compile(text));
    }

    static Landmark of(String text) {
        return of(text, Pattern.quote(text));
    }

    /** Where the first landmark of these formats starts in the line, or -1. */
    static int first(String line, List<ConsoleFormat> formats) {
        int first = -1;
        for (ConsoleFormat format : formats) {
            for (Landmark landmark : format.landmarks()) {
                int start = landmark.in(line);
                first = start >= 0 && (first < 0 || start < first) ? start : first;
            }
        }
        return first < 0 ? first : withBorder(line, first);
    }

    /** In a table's row, the border before the landmark is the row's own. */
    private static int withBorder(String line, int start) {
        String before = line.substring(0, start).stripTrailing();
        return line.endsWith("|") && before.endsWith("|") ? before.length() - 1 : start;
    }

    private int in(String line) {
        if (!line.contains(keyword)) {
            return -1;
        }
        Matcher found = text.matcher(line);
        return found.find() ? found.start() : -1;
    }
}
