package io.clpulse.executor.source;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns a command that is written on one line into the words to start it with. */
public final class WrittenCommand {
    /** Wildcards stay as they are, since the CTS takes them as patterns of test names. */
    private static final Pattern PART =
            Pattern.compile("'([^']*+)'|\"([^\"$`\\\\]*+)\"|([^\\s'\"\\\\|&;<>()$`]++)|\\s++");

    private static final Pattern ASSIGNMENT = Pattern.compile("\\w+=");

    private WrittenCommand() {}

    /** A line that needs more of a shell than its quotes is given to one. Throws IllegalArgumentException. */
    public static List<String> of(String line) {
        if (line.indexOf('\0') >= 0) {
            throw new IllegalArgumentException("the command holds a NUL character");
        }
        List<String> words = new ArrayList<>();
        StringBuilder word = null;
        Matcher part = PART.matcher(line);
        for (int position = 0; position < line.length(); position = part.end()) {
            if (!part.region(position, line.length()).lookingAt()) {
                return viaShell(line, position);
            }
            String text = part.group(1) != null ? part.group(1) : part.group(2) != null ? part.group(2) : part.group(3);
            if (word == null && text != null && part.group().startsWith("#")) {
                break;
            }
            if (text != null) {
                word = (word == null ? new StringBuilder() : word).append(text);
            } else if (word != null) {
                words.add(word.toString());
                word = null;
            }
        }
        if (word != null) {
            words.add(word.toString());
        }
        if (words.isEmpty() || words.get(0).isEmpty()) {
            throw new IllegalArgumentException("the command is empty");
        }
        return ASSIGNMENT.matcher(words.get(0)).lookingAt() || line.strip().contains("\n")
                ? List.of("sh", "-c", line)
                : words;
    }

    private static List<String> viaShell(String line, int position) {
        char special = line.charAt(position);
        if ((special == '\'' || special == '"') && line.indexOf(special, position + 1) < 0) {
            throw new IllegalArgumentException("a " + special + " in the command is not closed");
        }
        return List.of("sh", "-c", line);
    }
}
