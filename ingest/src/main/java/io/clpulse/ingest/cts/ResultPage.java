package io.clpulse.ingest.cts;

import io.clpulse.ingest.command.CommandWords;
import io.clpulse.ingest.command.OptionStyle;
import io.clpulse.ingest.command.TestCommand;
import io.clpulse.ingest.harness.Facts;
import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.schemas.avro.Severity;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The tables above a program's output, on a result page saved or copied as text. */
final class ResultPage {
    private static final Pattern ROW = Pattern.compile("(Suite version|Executable path|Arguments|Parent job|Revision"
            + "|Driver version|Date run|Status)(?: ++\\| *+|\\t++| ++)(.+)");
    private static final Pattern SUITE = Pattern.compile("Suite[ |\\t]++Khronos OpenCL CTS");
    private static final Pattern HASH = Pattern.compile("(\\p{XDigit}{7,64})(?:…|\\.\\.\\.|\\x{FFFD})?(?: / (.+))?");
    private static final DateTimeFormatter MONTH_FIRST = DateTimeFormatter.ofPattern("M/d/uuuu", Locale.ROOT);

    private final Results results;
    private final long failuresBefore;
    private List<String> command = List.of();
    private boolean seen;
    private @Nullable String badStatus;

    ResultPage(Results results) {
        this.results = results;
        this.failuresBefore = results.failures();
    }

    static boolean opens(String line) {
        return line.startsWith("Suite") && SUITE.matcher(line).matches();
    }

    void read(String line) {
        seen |= opens(line);
        Matcher row = ROW.matcher(line);
        if (!seen || !row.matches() || !results.line().terminated()) {
            return;
        }
        String value = Excerpt.clip(row.group(2));
        Facts facts = results.facts();
        switch (row.group(1)) {
            case "Suite version" -> facts.suiteVersion(value);
            case "Executable path" -> CtsFacts.describeBinary(value, results);
            case "Arguments" -> {
                command = CommandWords.split("cts " + row.group(2));
                results.origin()
                        .announce(TestCommand.of(command, OptionStyle.CTS, word -> false)
                                .arguments());
            }
            case "Parent job" -> facts.job(value);
            case "Driver version" -> facts.driverVersion(value);
            case "Revision" -> readRevision(value);
            case "Date run" -> readDate(value);
            default -> badStatus = value.startsWith("PASS") || value.startsWith("SKIP") ? badStatus : value;
        }
    }

    /** Only the tests that ran show which words of the command are their names. */
    void endProgram() {
        if (!command.isEmpty()) {
            results.ranAs(TestCommand.of(command, OptionStyle.CTS, results::hasRun));
            command = List.of();
        }
    }

    /** The page knows of a crash or a time-out that the output need not show. */
    void check() {
        endProgram();
        if (badStatus != null && results.failures() == failuresBefore) {
            results.notice(Severity.FAILURE, "the page gives the status " + badStatus);
        }
    }

    private void readRevision(String value) {
        Matcher hash = HASH.matcher(value);
        results.facts().revision(hash.matches() ? hash.group(1) : value);
        results.facts().property("revision_title", hash.matches() ? hash.group(2) : null);
    }

    private void readDate(String value) {
        try {
            LocalDate date = LocalDate.parse(value, value.contains("/") ? MONTH_FIRST : DateTimeFormatter.ISO_DATE);
            results.facts().startedAt(date.atStartOfDay(ZoneOffset.UTC).toInstant());
        } catch (DateTimeException e) {
            results.notice(Severity.WARNING, "the date %s is left out: it is not month/day/year".formatted(value));
        }
    }
}
