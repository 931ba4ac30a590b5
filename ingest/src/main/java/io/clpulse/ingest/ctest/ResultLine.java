package io.clpulse.ingest.ctest;

import io.clpulse.ingest.text.Excerpt;
import io.clpulse.ingest.text.Times;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/**
 * A line such as {@code 2/3 Test #2: blur ....***Failed 0.20 sec}. It may go on over several: CTest quotes regular
 * expressions and Windows' exit codes with their newlines, and other output can land before its status or its time.
 */
final class ResultLine {
    private static final int SEARCHED = 2000;
    private static final int MOST_LINES = 100;
    private static final Pattern NUMBERS = Pattern.compile("(?:(\\d{1,7})/(\\d{1,7}) ++)?Test ++#(\\d{1,7}): ");
    private static final Pattern AFTER_NAME =
            Pattern.compile(" (?:\\.{3,}+|\\.{0,2}+ {0,3}+(?=Passed ++\\d|\\*\\*\\*))");
    private static final Pattern NOT_PASSED =
            Pattern.compile("\\*\\*\\*(?:Failed|Timeout|Skipped|Not Run|Bad command|(Exception))");
    private static final Pattern PASSED = Pattern.compile("^Passed$|^Passed |(?<![^ .])Passed ++[\\d.]++ sec");
    private static final Pattern TIME = Pattern.compile("(?<![^ \\]])([\\d.]{1,12}) sec\\b(?!.*] ++[\\d.]++ sec)");
    private static final String REGEX = "Regex=[";

    private final int number;
    private final int position;
    private final int total;
    private final String name;
    private final boolean glued;
    private String beforeStatus = "";
    private @Nullable String words;
    private @Nullable String seconds;
    private int lines;

    private ResultLine(Matcher numbers, String name, boolean glued) {
        this.position = NumberUtils.toInt(numbers.group(1));
        this.total = NumberUtils.toInt(numbers.group(2));
        this.number = Integer.parseInt(numbers.group(3));
        this.name = name;
        this.glued = glued;
    }

    /** Null unless one begins in this line. */
    static @Nullable ResultLine in(String whole) {
        if (!whole.contains(" #") || !whole.contains("Test ")) {
            return null;
        }
        String line = StringUtils.left(whole, SEARCHED);
        Matcher numbers = NUMBERS.matcher(line);
        Matcher afterName = AFTER_NAME.matcher(line);
        if (!numbers.find() || !afterName.find(numbers.end())) {
            return null;
        }
        ResultLine result = new ResultLine(
                numbers,
                line.substring(numbers.end(), afterName.start()),
                !line.substring(0, numbers.start()).isBlank());
        result.add(line.substring(afterName.end()));
        return result;
    }

    int number() {
        return number;
    }

    String name() {
        return name;
    }

    /** The number of entries that CTest set out to run. It is 0 on all but one of a repeated entry's lines. */
    int total() {
        return total;
    }

    boolean isLast() {
        return position == total;
    }

    /** Whether other text stands before it, so that it may be only quoted. */
    boolean isGlued() {
        return glued;
    }

    boolean awaitsMore() {
        return seconds == null && lines < MOST_LINES;
    }

    /** Takes its next line. */
    void add(String line) {
        String text = StringUtils.left(line, SEARCHED).strip();
        if (words == null) {
            readStatus(text);
        } else {
            String more = takeTime(text);
            if (words.contains(REGEX) && !more.isEmpty()) {
                words = Excerpt.clip(words + (more.equals("]") ? "" : " | ") + more);
            }
        }
        lines++;
    }

    /** Null if its status never came. */
    @Nullable
    EntryResult result(String entry) {
        return words == null ? null : EntryResult.of(entry, words, seconds == null ? null : Times.secondsAsNs(seconds));
    }

    private void readStatus(String text) {
        Matcher notPassed = NOT_PASSED.matcher(text);
        Matcher passed = PASSED.matcher(text);
        if (notPassed.find()) {
            String signal = notPassed.group(1) == null ? "" : beforeStatus + text.substring(0, notPassed.start());
            String stated = takeTime(text.substring(notPassed.start()));
            // The status decides, so other output before it must not read as one.
            words = Excerpt.clip(signal.isBlank() ? stated : StringUtils.stripEnd(stated, ":") + ": " + signal);
        } else if (passed.find() && (lines == 0 || passed.start() == 0)) {
            takeTime(text.substring(passed.start()));
            words = lines == 0 || seconds != null ? "Passed" : null;
        } else if (lines == 0) {
            beforeStatus = text;
        }
    }

    /** Returns the text before it. */
    private String takeTime(String text) {
        Matcher time = TIME.matcher(text);
        if (!time.find()) {
            return text;
        }
        seconds = time.group(1);
        return text.substring(0, time.start()).strip();
    }
}
