package io.clpulse.ingest.text;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a system puts before every line of a log, generalised from one example: its counters and times may differ. */
public final class LinePrefix {
    private static final String TIME = "\\d++(?:[.,:hm]\\d+)*(?:[mµun]?s)?";
    private static final String BEFORE_BLANK = "(?!\\S)";
    private static final String WORD = "[\\p{L}_][\\p{L}\\w.-]*";
    private static final String ID = "\\b(?=[a-f]*+\\d)[\\da-f]{6,}+\\b";
    private static final Pattern FINE_TOKEN =
            Pattern.compile("(?<id>" + ID + ")|(?<number>\\d++)|(?<word>\\p{L}++)|\\S");
    private static final Pattern COARSE_TOKEN =
            Pattern.compile("(?<id>" + ID + ")|(?<number>" + TIME + ")|(?<word>" + WORD + ")|\\S");

    /** Words that take turns in one place: levels, streams, months, days and halves of the day. */
    private static final List<Pattern> WORD_KINDS = Stream.of(
                    "[VDIWEFAP]",
                    "(?i:trace|debug|verbose|info|notice|warning|warn|error|fatal|stdout|stderr|out|err)",
                    "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)",
                    "(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)",
                    "[AP]M")
            .map(Pattern::compile)
            .toList();

    /** A prefix with this many numbers is told by them, so its words may be any: the tags of a system's log vary. */
    private static final int TELLING_NUMBERS = 2;

    private final List<Matcher> shapes;
    private String latest;
    /** The fewest blanks seen after it. More are the line's own indentation. */
    private int gap;

    /** From a line whose prefix, with the blanks after it, ends at this index. */
    public LinePrefix(String line, int end) {
        latest = line.substring(0, end).stripTrailing();
        gap = end - latest.length();
        boolean anyWord = COARSE_TOKEN
                        .matcher(latest)
                        .results()
                        .filter(token -> Character.isDigit(token.group().charAt(0)))
                        .count()
                >= TELLING_NUMBERS;
        String fine = shape(FINE_TOKEN, "\\d++", false);
        String coarse = shape(COARSE_TOKEN, TIME, anyWord);
        // The blanks after a sign such as > may be the example's own, so a line need not have any.
        boolean needsBlank = gap > 0 && Character.isLetterOrDigit(latest.charAt(latest.length() - 1));
        shapes = Stream.concat(
                        gap > 0 ? Stream.of(fine + BEFORE_BLANK, coarse + BEFORE_BLANK) : Stream.of(),
                        needsBlank ? Stream.of() : Stream.of(fine, coarse))
                .map(shape -> Pattern.compile(shape).matcher(""))
                .toList();
    }

    /** Whether the line has it. */
    public boolean starts(String line) {
        return end(line) >= 0;
    }

    /** The line as it is if it lacks the prefix. */
    public String strip(String line) {
        int end = end(line);
        if (end < 0) {
            return line;
        }
        int from = end;
        while (from < line.length() && from - end < gap && Character.isWhitespace(line.charAt(from))) {
            from++;
        }
        if (from < line.length()) {
            gap = from - end;
        }
        return line.substring(from);
    }

    private int end(String line) {
        if (line.startsWith(latest) && (line.length() == latest.length() || line.charAt(latest.length()) == ' ')) {
            return latest.length();
        }
        for (Matcher shape : shapes) {
            if (shape.reset(line).lookingAt()) {
                latest = shape.group();
                return shape.end();
            }
        }
        return -1;
    }

    /** Any token may be padded, as a growing counter is. */
    private String shape(Pattern tokens, String number, boolean anyWord) {
        StringBuilder shape = new StringBuilder();
        for (Matcher token = tokens.matcher(latest); token.find(); ) {
            shape.append("\\s*+");
            if (token.group("id") != null) {
                shape.append("\\p{XDigit}++");
            } else if (token.group("number") != null) {
                shape.append(number);
            } else if (token.group("word") != null) {
                shape.append(anyWord ? WORD : wordsLike(token.group()) + "(?!\\p{L})");
            } else {
                shape.append(Pattern.quote(token.group()));
            }
        }
        return shape.toString();
    }

    private static String wordsLike(String word) {
        return WORD_KINDS.stream()
                .filter(kind -> kind.matcher(word).matches())
                .map(Pattern::pattern)
                .findFirst()
                .orElse(Pattern.quote(word));
    }
}
