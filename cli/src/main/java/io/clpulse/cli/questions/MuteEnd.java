package io.clpulse.cli.questions;

import io.clpulse.schemas.problem.InputException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the value of --until. */
final class MuteEnd {
    private static final Pattern SPAN = Pattern.compile("(\\d{1,4})([hdw])");
    private static final Instant LATEST = Instant.parse("9999-12-31T00:00:00Z");

    private MuteEnd() {}

    /** A date means the start of that day in UTC. */
    static Instant parse(String text, Instant now) {
        Instant end = read(text, now);
        if (!end.isAfter(now)) {
            throw new InputException("--until " + text + " has passed; give a later time");
        }
        return end.isAfter(LATEST) ? LATEST : end;
    }

    private static Instant read(String text, Instant now) {
        Matcher span = SPAN.matcher(text);
        if (span.matches()) {
            int hours =
                    switch (span.group(2)) {
                        case "h" -> 1;
                        case "d" -> 24;
                        default -> 7 * 24;
                    };
            return now.plus(Duration.ofHours(hours * Long.parseLong(span.group(1))));
        }
        try {
            return text.contains("T")
                    ? OffsetDateTime.parse(text).toInstant()
                    : LocalDate.parse(text).atStartOfDay(ZoneOffset.UTC).toInstant();
        } catch (DateTimeParseException e) {
            throw new InputException(
                    "--until takes a date (2030-01-31), a time with its zone (2030-01-31T09:00Z) or a span (12h, 3d, 2w), not "
                            + text,
                    e);
        }
    }
}
