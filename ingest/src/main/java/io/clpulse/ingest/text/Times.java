package io.clpulse.ingest.text;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.TemporalAccessor;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates and durations as harnesses write them. */
public final class Times {
    public static final long MILLISECOND_NS = 1_000_000;
    public static final long SECOND_NS = 1_000_000_000;

    private static final Pattern NUMBER =
            Pattern.compile("(?:\\d{1,20}\\.?\\d{0,30}|\\.\\d{1,30})(?:[eE][-+]?\\d{1,2})?");
    private static final Pattern GROUPED_OR_DECIMAL = Pattern.compile("[1-9]\\d{0,2},\\d{3}");

    private Times() {}

    /** Reads an ISO date and time. One without a zone is taken as UTC; the year 1970 stands for unknown. */
    public static Optional<Instant> instant(String text) {
        String iso = text.strip().replace(' ', 'T').replace(',', '.').replaceFirst("([+-]\\d\\d)(\\d\\d)$", "$1:$2");
        try {
            TemporalAccessor parsed =
                    DateTimeFormatter.ISO_DATE_TIME.parseBest(iso, OffsetDateTime::from, LocalDateTime::from);
            OffsetDateTime time =
                    parsed instanceof LocalDateTime local ? local.atOffset(ZoneOffset.UTC) : (OffsetDateTime) parsed;
            return time.getYear() > 1970 && time.getYear() < 10_000 ? Optional.of(time.toInstant()) : Optional.empty();
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    /** Reads seconds since 1970, where zero stands for unknown. */
    public static Optional<Instant> epoch(double seconds) {
        return seconds > 0 && seconds < 1e11
                ? Optional.of(Instant.ofEpochMilli(Math.round(seconds * 1000)))
                : Optional.empty();
    }

    /**
     * Reads seconds, as in {@code 0.}, {@code 0.003s}, {@code 2,405.75} or {@code 0,004}. Null for anything else, and
     * for {@code 1,234}, which could be either.
     */
    public static @Nullable Long secondsAsNs(String text) {
        String number = text.strip();
        if (number.endsWith("s")) {
            number = number.substring(0, number.length() - 1);
        }
        if (GROUPED_OR_DECIMAL.matcher(number).matches()) {
            return null;
        }
        number = number.lastIndexOf(',') > number.lastIndexOf('.')
                ? number.replace(".", "").replace(',', '.')
                : number.replace(",", "");
        return NUMBER.matcher(number).matches() ? Math.round(Double.parseDouble(number) * SECOND_NS) : null;
    }
}
