package io.clpulse.ingest.cts;

import io.clpulse.ingest.harness.Execution;
import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.harness.Unfinished;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.ingest.text.Line;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One test's lines, from its start to the next test's. */
final class CtsExecution {
    private static final Pattern LOUD = Pattern.compile("\\bERROR\\b(?! SUMMARY: )");
    private static final Pattern ERROR = Pattern.compile("\\bFAILED\\b|\\b[Ee]rror\\b|\\bfailed\\b|[Mm]ismatch");
    private static final Pattern LOCATION =
            Pattern.compile(" from (\\S[^()]{0,300}:\\d{1,9})\\)|\\((\\S{1,300}:\\d{1,9})\\)");

    /**
     * @param glued the name ends a longer word, so the line may be about something else
     * @param before what the test printed on the same line, having left out its newline
     */
    private record Stated(Status status, Line line, boolean glued, String before) {}

    private final Results results;
    private final String prefix;
    private final String name;
    private final Excerpt output = Excerpt.ofOutput();
    private final Cases cases;
    private @Nullable Execution execution;
    private @Nullable Stated stated;
    private @Nullable String error;
    private @Nullable String lastLine;
    private @Nullable String reasonToSkip;
    private boolean printedError;

    CtsExecution(Results results, String prefix, String name) {
        this.results = results;
        this.prefix = prefix;
        this.name = name;
        this.cases = new Cases(results);
    }

    String name() {
        return name;
    }

    void start() {
        results.emit(execution().started());
    }

    boolean hasVerdict() {
        return stated != null;
    }

    long heldFrom() {
        return stated == null ? Long.MAX_VALUE : stated.line().start();
    }

    boolean isEndedBy(String line) {
        return line.contains(name) && statusIn(line) != null;
    }

    void read(String line) {
        Status status = statusIn(line);
        if (stated != null && (stated.glued() || status != null)) {
            if (!stated.before().isEmpty()) {
                noteError(stated.line().text().strip());
            }
            stated = null;
        }
        if (status != null) {
            int at = line.lastIndexOf(name + " ");
            boolean glued = at > 0 && (Character.isLetter(line.charAt(at - 1)) || line.charAt(at - 1) == '_');
            String before = textBefore(line, at);
            stated = new Stated(status, results.line().withText(line), glued, before);
            String reason = before.isEmpty() ? lastLine : before;
            reasonToSkip = line.endsWith(" not supported") && reason != null ? reason : Excerpt.clip(line);
            output.add(line);
            return;
        }
        if (line.contains("Unable to create testing ")) {
            stated = new Stated(Status.FAIL, results.line(), false, "");
        }
        StampLine.launch(line, execution(), name, results).ifPresent(launch -> {
            launch.setSizeBytes(StampLine.copiedBytes(name, Objects.toString(lastLine, "")));
            results.emit(launch);
        });
        cases.read(line, execution());
        quote(line);
    }

    /** Keeps a line for the excerpt and the message. */
    void quote(String line) {
        output.add(line);
        lastLine = Excerpt.clip(line);
        noteError(lastLine);
    }

    private void noteError(String whole) {
        String line = Excerpt.clip(whole);
        boolean loud = line.contains("ERROR") && LOUD.matcher(line).find();
        if (loud ? !printedError : error == null && ERROR.matcher(line).find()) {
            error = line;
        }
        printedError |= loud;
    }

    /** Dots of progress say nothing, and a lone word, as in "ERROR: NAME FAILED", needs the rest of its line. */
    private static String textBefore(String line, int verdictAt) {
        String before = line.substring(0, Math.max(0, verdictAt));
        if (before.chars().noneMatch(Character::isLetter)) {
            return "";
        }
        return Excerpt.clip(before.indexOf(' ') == before.length() - 1 ? line : before.strip());
    }

    void failLate(String message) {
        stated = new Stated(Status.FAIL, results.line(), false, "");
        error = Objects.requireNonNullElse(error, message);
        output.add(message);
    }

    /** Emits its verdict, which is the fate if none was stated. */
    Status end(Status fate) {
        Status status = stated == null ? fate : stated.status();
        if (stated != null && !stated.before().isEmpty() && status != Status.SKIP) {
            noteError(stated.before());
            if (status == Status.FAIL) {
                error = Objects.requireNonNullElse(error, stated.before());
                cases.read(stated.before(), execution());
            }
        }
        cases.end(status);
        if (stated == null) {
            results.emit(Unfinished.verdict(execution(), fate, output));
            return fate;
        }
        Verdict verdict = execution().verdict(status, status == Status.SKIP ? reasonToSkip : null);
        if (status == Status.FAIL) {
            verdict.setMessage(error);
            verdict.setLocation(location());
            verdict.setOutput(output.text());
        }
        results.emit(verdict, stated.line());
        if (status == Status.PASS && printedError) {
            results.notice(new Notice(Severity.WARNING, "passed, but printed " + error, verdict.getTest(), location()));
        }
        return status;
    }

    private Execution execution() {
        if (execution == null) {
            execution = results.next(prefix + name);
        }
        return execution;
    }

    private @Nullable Status statusIn(String line) {
        if (line.endsWith(name + " passed") || line.endsWith(name + " PASSED")) {
            return Status.PASS;
        }
        if (line.endsWith(name + " FAILED")) {
            return Status.FAIL;
        }
        boolean skipped = line.endsWith(name + " test not supported")
                || line.endsWith(name + " test currently not implemented")
                || line.contains(name + " skipped (requires at least")
                || line.contains("Subtest " + name + " tests ");
        return skipped ? Status.SKIP : null;
    }

    private @Nullable String location() {
        Matcher location = LOCATION.matcher(Objects.toString(error, ""));
        return location.find() ? Objects.requireNonNullElse(location.group(1), location.group(2)) : null;
    }
}
