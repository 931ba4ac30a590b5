package io.clpulse.ingest.command;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** The words of a command line. */
public final class CommandWords {
    private static final Pattern WORD = Pattern.compile("(?:\"[^\"]*+\"|'[^']*+'|\\S)++");
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]*+)\"|'([^']*+)'");
    private static final Pattern OPTION = Pattern.compile("[\\w.-]++=|-[A-Za-z](?=\\.{0,2}/)");
    private static final Pattern ROOTED = Pattern.compile("(?:~|\\.{0,2})/|[A-Za-z]:[/\\\\]");
    private static final Pattern EXTENSION = Pattern.compile("\\.[A-Za-z]\\w{0,15}$");

    private CommandWords() {}

    /** Splits a command as a log or a shell's -c shows it: at spaces outside quotes. */
    public static List<String> split(String line) {
        return WORD.matcher(line)
                .results()
                .map(word -> QUOTED.matcher(word.group()).replaceAll("$1$2"))
                .toList();
    }

    /** Cuts a path, alone or as an option's value, down to its last name. A word such as 1/2 is no path. */
    static String withoutFolder(String word, Predicate<String> exists) {
        Matcher option = OPTION.matcher(word);
        int start = option.lookingAt() ? option.end() : 0;
        List<String> values = Arrays.stream(word.substring(start).split(",", -1))
                .map(value -> isPath(value, exists) ? lastName(value) : value)
                .toList();
        return word.substring(0, start) + String.join(",", values);
    }

    private static boolean isPath(String text, Predicate<String> exists) {
        return ROOTED.matcher(text).lookingAt()
                || (text.contains("/")
                        && !text.contains("://")
                        && (EXTENSION.matcher(text).find() || exists.test(text)));
    }

    private static String lastName(String path) {
        String trimmed = StringUtils.stripEnd(path, "/\\");
        return trimmed.isEmpty()
                ? path
                : trimmed.substring(Math.max(trimmed.lastIndexOf('/'), trimmed.lastIndexOf('\\')) + 1);
    }
}
