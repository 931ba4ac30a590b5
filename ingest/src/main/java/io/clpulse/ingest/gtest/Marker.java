package io.clpulse.ingest.gtest;

import io.clpulse.ingest.text.Excerpt;
import io.clpulse.ingest.text.Times;
import io.clpulse.schemas.avro.Status;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A bracketed word such as {@code [       OK ]}, padded or not, and the text after it. It need not start its line,
 * since a test's last output may lack a line ending.
 */
record Marker(Kind kind, int start, String rest) {
    enum Kind {
        RUN,
        OK,
        FAILED,
        SKIPPED,
        DISABLED,
        PASSED,
        /** Opens and closes an iteration. */
        BANNER,
        /** Opens and closes a suite or the environment. */
        RULE,
        /** OpenCV's skip, which an OK follows. */
        SKIP,
        PERFSTAT,
        /** Quotes a line of a death test's child. */
        DEATH
    }

    private static final int WIDTH = 12;
    private static final String WHERE = ", where ";
    private static final Pattern DURATION = Pattern.compile(" \\((\\d{1,12}) ms\\)");
    private static final Pattern ONE_PARAMETER = Pattern.compile("(?:GetParam\\(\\)|TypeParam) = (?!.* and GetParam)");

    /** The first marker at or after that index. */
    static @Nullable Marker find(String line, int from) {
        for (int open = line.indexOf('[', from); open >= 0; open = line.indexOf('[', open + 1)) {
            int close = open + 1;
            while (close < line.length() && close - open < WIDTH && isInside(line.charAt(close))) {
                close++;
            }
            if (close < line.length() && line.charAt(close) == ']') {
                Kind kind = kind(line.substring(open + 1, close));
                if (kind != null) {
                    return new Marker(kind, open, line.substring(close + 1).strip());
                }
            }
        }
        return null;
    }

    /** The status that it gives a test, if it is a verdict's marker. */
    @Nullable
    Status status() {
        return switch (kind) {
            case OK -> Status.PASS;
            case FAILED -> Status.FAIL;
            case SKIPPED -> Status.SKIP;
            default -> null;
        };
    }

    boolean names(String test) {
        return rest.startsWith(test)
                && (rest.length() == test.length()
                        || rest.startsWith(" (", test.length())
                        || rest.startsWith(WHERE, test.length()));
    }

    String test() {
        int where = rest.indexOf(WHERE);
        return where >= 0 ? rest.substring(0, where) : withoutDuration();
    }

    @Nullable
    String parameters() {
        String text = withoutDuration();
        int where = text.indexOf(WHERE);
        if (where < 0) {
            return null;
        }
        String parameters = Excerpt.clip(text.substring(where + WHERE.length()));
        Matcher label = ONE_PARAMETER.matcher(parameters);
        return label.lookingAt() ? parameters.substring(label.end()) : parameters;
    }

    @Nullable
    Long durationNs() {
        Matcher duration = duration();
        return duration == null ? null : Long.parseLong(duration.group(1)) * Times.MILLISECOND_NS;
    }

    private String withoutDuration() {
        Matcher duration = duration();
        return duration == null ? rest : rest.substring(0, duration.start());
    }

    /** Read from the right, because a parameter's value can look like one. */
    private @Nullable Matcher duration() {
        int open = rest.endsWith(" ms)") ? rest.lastIndexOf(" (") : -1;
        if (open < 0) {
            return null;
        }
        Matcher duration = DURATION.matcher(rest).region(open, rest.length());
        return duration.matches() ? duration : null;
    }

    private static boolean isInside(char character) {
        return character == ' ' || character == '=' || character == '-' || (character >= 'A' && character <= 'Z');
    }

    private static @Nullable Kind kind(String inside) {
        if (inside.equals("==========")) {
            return Kind.BANNER;
        }
        if (inside.equals("----------")) {
            return Kind.RULE;
        }
        if (!inside.startsWith(" ")) {
            return null;
        }
        return switch (inside.strip()) {
            case "RUN" -> Kind.RUN;
            case "OK" -> Kind.OK;
            case "FAILED" -> Kind.FAILED;
            case "SKIPPED" -> Kind.SKIPPED;
            case "DISABLED" -> Kind.DISABLED;
            case "PASSED" -> Kind.PASSED;
            case "SKIP" -> Kind.SKIP;
            case "PERFSTAT" -> Kind.PERFSTAT;
            case "DEATH" -> Kind.DEATH;
            default -> null;
        };
    }
}
