package io.clpulse.cli.summary;

import io.clpulse.cli.terminal.Terminal;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Severity;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A run's notices on the terminal: warnings on standard error, and those that decide its outcome in the summary. */
public final class Notices {
    private static final int MOST_SHOWN = 10;

    private Notices() {}

    public static void warn(RunSummary run, Purpose purpose) {
        String source = purpose == Purpose.INGEST ? run.getInfo().getSource() : null;
        run.getNotices().stream()
                .filter(notice -> notice.getSeverity() == Severity.WARNING)
                .limit(MOST_SHOWN)
                .forEach(notice -> Terminal.warn(source == null ? line(notice) : source + ": " + line(notice)));
    }

    static List<String> lines(RunSummary run, Severity severity) {
        return run.getNotices().stream()
                .filter(notice -> notice.getSeverity() == severity)
                .limit(MOST_SHOWN)
                .map(Notices::line)
                .toList();
    }

    private static String line(Notice notice) {
        return Stream.of(
                        notice.getLocation(),
                        notice.getTest(),
                        notice.getMessage().strip().replaceAll("\\R", " "))
                .filter(Objects::nonNull)
                .collect(Collectors.joining(
                        ": ", "", notice.getApiCall() == null ? "" : " (during " + notice.getApiCall() + ")"));
    }
}
