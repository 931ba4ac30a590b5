package io.clpulse.ingest.read;

import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.ingest.text.KnownFrames;
import io.clpulse.ingest.text.LavaEntry;
import io.clpulse.ingest.text.Line;
import io.clpulse.ingest.text.LineCleaner;
import io.clpulse.ingest.text.LineSplitter;
import io.clpulse.ingest.text.UnreadableText;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns the bytes of a log into results: cuts them into lines, cleans those and finds the harness. */
final class ConsoleLog {
    /** A table's first row may follow a title or a header. */
    private static final int LINES_TO_FIRST_ROW = 5;

    private final Results results;
    private final @Nullable ConsoleFormat forced;
    private final PrefixedLog programs;
    private final UnreadableText unreadable = new UnreadableText();
    private final KnownFrames frames = new KnownFrames();
    private final LineSplitter splitter;
    private long lineNumber;
    private boolean fromLava;
    private boolean saidUnreadable;
    private boolean warnedUnreadable;
    private int leadingLines;
    private boolean recognised;
    private long settled;

    /** A forced format is the only one that is sought. */
    ConsoleLog(Results results, @Nullable ConsoleFormat forced, Runnable onOverlongLine) {
        this.results = results;
        this.forced = forced;
        this.programs = new PrefixedLog(results, forced == null ? ConsoleFormat.IN_LOGS : List.of(forced));
        this.splitter = new LineSplitter(this::read, onOverlongLine);
    }

    void accept(byte[] bytes, int offset, int length) {
        splitter.accept(bytes, offset, length);
        results.flush();
    }

    Optional<Format> format() {
        return programs.firstFormat();
    }

    /** For a log in no format: the words with which a test program died before it printed a result. */
    Optional<String> deathBeforePrograms() {
        return programs.deathBeforePrograms();
    }

    /** The offset before which every line has had its effect. */
    long settled() {
        return Math.min(settled, programs.heldFrom());
    }

    Ending finish() {
        splitter.finish();
        programs.release();
        recognise();
        if (forced != null && !recognised) {
            programs.switchTo(forced);
        }
        boolean complete = programs.finish(Status.INCOMPLETE);
        results.flush();
        return complete ? Ending.COMPLETED : Ending.TRUNCATED;
    }

    private void read(Line raw) {
        lineNumber++;
        results.at(raw);
        if (isSaved() && LavaEntry.starts(raw.text())) {
            readLava(raw);
        } else {
            read(raw, raw.text());
        }
        settled = raw.end();
    }

    private void readLava(Line raw) {
        LavaEntry entry = LavaEntry.of(raw.text()).orElse(null);
        if (entry != null) {
            fromLava = true;
            entry.deviceLines().forEach(text -> read(raw, text));
            entry.jobFailure()
                    .ifPresent(why -> results.notice(Severity.INCOMPLETE, "the LAVA job failed: " + Excerpt.clip(why)));
        } else if (fromLava) {
            sayUnreadable("is a LAVA entry that is cut short or malformed");
        } else {
            read(raw, raw.text());
        }
    }

    /** Within a program, odd bytes are what it printed; if they hide its end, it is incomplete for that. */
    private void read(Line raw, String text) {
        if (isSaved()
                && !saidUnreadable
                && (programs.isBetweenPrograms() || text.indexOf('\0') >= 0 || !raw.terminated())) {
            unreadable.cause(text).ifPresent(this::noteUnreadable);
        }
        String line = LineCleaner.clean(text);
        results.at(raw.withText(line));
        if (!recognised && opensTable(frames.strip(line))) {
            programs.switchTo(ConsoleFormat.DEQP_CSV);
        }
        programs.read(line);
        recognise();
    }

    private void noteUnreadable(String cause) {
        if (programs.isBetweenPrograms() || !results.line().terminated()) {
            sayUnreadable(cause);
        } else if (!warnedUnreadable) {
            warnedUnreadable = true;
            results.notice(Severity.WARNING, "line %d %s".formatted(lineNumber, cause));
        }
    }

    private void sayUnreadable(String cause) {
        if (!saidUnreadable) {
            saidUnreadable = true;
            results.notice(
                    Severity.INCOMPLETE,
                    "a part of the log cannot be read for sure: line %d %s".formatted(lineNumber, cause));
        }
    }

    private void recognise() {
        if (!recognised && programs.firstFormat().isPresent()) {
            recognised = true;
            if (isSaved()) {
                frames.lastDate().ifPresent(results.facts()::startedAt);
            }
        }
    }

    /** A live program's exit status says what its odd bytes cannot. */
    private boolean isSaved() {
        return results.command().isEmpty();
    }

    private boolean opensTable(String line) {
        if (forced != null || leadingLines >= LINES_TO_FIRST_ROW || line.isEmpty() || line.startsWith("#")) {
            return false;
        }
        leadingLines++;
        return isSaved() && ConsoleFormat.DEQP_CSV.opens().test(line);
    }
}
