package io.clpulse.cli.questions;

import static java.util.stream.Collectors.joining;

import io.clpulse.cli.questions.document.Document;
import io.clpulse.cli.terminal.TerminalText;
import io.clpulse.query.questions.Run;
import io.clpulse.schemas.Payloads;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Names and numbers as the answers put them for people. */
final class Wording {
    private static final DateTimeFormatter MINUTE =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm 'UTC'", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final int LONGEST_LINE = 100;
    private static final int NUMBERS_SHOWN = 8;

    private Wording() {}

    static String name(@Nullable String test, @Nullable String subtest) {
        if (test == null) {
            return "(outside tests)";
        }
        return subtest == null ? test : test + " / " + subtest;
    }

    static String lane(String suite, String device) {
        return suite + " on " + device;
    }

    static String unfinished(Run run) {
        return "run " + run.runId()
                + (run.ending() == null ? " is still running" : " did not reach its end: it was " + run.ending());
    }

    static String time(Instant time) {
        return MINUTE.format(time);
    }

    static String duration(@Nullable Number nanoseconds) {
        return nanoseconds == null ? "" : TerminalText.duration(nanoseconds.doubleValue());
    }

    static String quantity(@Nullable Double value, String unit) {
        if (value == null || unit.equals(Payloads.NANOSECONDS)) {
            return duration(value);
        }
        String number = Double.isFinite(value)
                ? BigDecimal.valueOf(value)
                        .round(new MathContext(4))
                        .stripTrailingZeros()
                        .toPlainString()
                : value.toString();
        return number + " " + unit;
    }

    static String percent(double fraction) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * fraction);
    }

    /** As in +25.0%; empty unless both are known. */
    static String change(@Nullable Double before, @Nullable Double after) {
        return before == null || after == null || before <= 0
                ? ""
                : String.format(Locale.ROOT, "%+.1f%%", 100 * (after / before - 1));
    }

    static String numbers(List<Integer> numbers) {
        return numbers.stream()
                .limit(NUMBERS_SHOWN)
                .map(String::valueOf)
                .collect(joining(", ", "", numbers.size() > NUMBERS_SHOWN ? " and more" : ""));
    }

    /** The start of a message, short enough for a cell. */
    static String gist(@Nullable String message) {
        String line = message == null ? "" : message.strip().replaceAll("\\s+", " ");
        return line.codePointCount(0, line.length()) <= LONGEST_LINE
                ? line
                : line.substring(0, line.offsetByCodePoints(0, LONGEST_LINE)) + "...";
    }

    /** Says so when a list leaves some out. */
    static void noteRest(Document document, long listed, long total) {
        if (total > listed) {
            document.paragraph("And " + (total - listed) + " more; --limit 0 lists all.");
        }
    }
}
