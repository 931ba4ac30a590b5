package io.clpulse.ingest.text;

import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Takes off the stamps and table cells that can be told from one line alone. They need no harness's line to be learnt
 * from, and a stamp may give the log's date.
 */
public final class KnownFrames {
    private static final String CLOCK = "\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d{1,9})?";
    private static final String DATED = "\\d{4}-\\d\\d-\\d\\d[T ]" + CLOCK + "(?:Z|[+-]\\d\\d:?\\d\\d)?";

    /** GitHub, Azure and GitLab (with its stream number); Jenkins and TeamCity; kernel consoles; Docker builds; ts. */
    private static final Pattern TIMESTAMP = Pattern.compile("(?:\\[?(" + DATED + ")]?:?(?: \\d\\d[OE]\\+?)?"
            + "|\\[?" + CLOCK + "]?:?|\\[ *+\\d++\\.\\d++]|#\\d++ \\d++\\.\\d++"
            + "|[A-Z][a-z]{2} [ \\d]\\d " + CLOCK + ")(?:[ \\t]|$|(?<=\\+))");

    /** The job and step that {@code gh run view --log} puts before each timestamp. */
    private static final Pattern JOB_AND_STEP =
            Pattern.compile("[^\\t]++\\t[^\\t]++\\t\\x{FEFF}?(?=\\d{4}-\\d\\d-\\d\\dT)");

    /** Docker Compose's container, and the line number in a page's table. */
    private static final Pattern FIRST_CELL = Pattern.compile("(?:[\\w.-]{1,60}[-_])?\\d{1,9} ++\\|(?: |$)");

    private final Matcher timestamp = TIMESTAMP.matcher("");
    private @Nullable String lastDate;

    public String strip(String line) {
        String text = withoutFirstCell(withoutBorders(line));
        return withoutBorders(withoutTimestamp(withoutJobAndStep(text)));
    }

    /** Whether the line ends in a border, as a row of a saved page's table is. */
    static boolean isRow(String line) {
        return !line.isEmpty() && isBorder(line.charAt(line.length() - 1));
    }

    /** The latest timestamp that gave a date. */
    public Optional<Instant> lastDate() {
        return Optional.ofNullable(lastDate).flatMap(Times::instant);
    }

    /** Of a table's row, what lies between the outer borders and empty cells. */
    static String withoutBorders(String text) {
        int from = 0;
        while (from < text.length() && text.charAt(from) == ' ') {
            from++;
        }
        if (from >= text.length() - 1
                || !isBorder(text.charAt(from))
                || (from > 0 && !isBorder(text.charAt(text.length() - 1)))) {
            return text;
        }
        int to = text.length();
        while (from < to && (isBorder(text.charAt(from)) || text.charAt(from) == ' ')) {
            from++;
        }
        while (to > from && (isBorder(text.charAt(to - 1)) || text.charAt(to - 1) == ' ')) {
            to--;
        }
        return text.substring(from, to);
    }

    private static boolean isBorder(char character) {
        return character == '|' || character == '│';
    }

    private static String withoutFirstCell(String text) {
        if (text.indexOf('|') < 0) {
            return text;
        }
        Matcher cell = FIRST_CELL.matcher(text);
        return cell.lookingAt() ? text.substring(cell.end()) : text;
    }

    private static String withoutJobAndStep(String text) {
        if (text.indexOf('\t') <= 0) {
            return text;
        }
        Matcher prefix = JOB_AND_STEP.matcher(text);
        return prefix.lookingAt() ? text.substring(prefix.end()) : text;
    }

    /** A log that passed through two systems has two. */
    private String withoutTimestamp(String line) {
        String text = line;
        for (int layer = 0;
                layer < 2 && mayStartWithTime(text) && timestamp.reset(text).lookingAt();
                layer++) {
            String date = timestamp.group(1);
            if (date != null) {
                lastDate = date;
            }
            text = text.substring(timestamp.end());
        }
        return text;
    }

    private static boolean mayStartWithTime(String text) {
        if (text.length() < 6) {
            return false;
        }
        char first = text.charAt(0);
        return first == '[' || first == '#' || Character.isDigit(first) || text.charAt(3) == ' ';
    }
}
