package io.clpulse.ingest.read;

import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.text.Line;
import io.clpulse.ingest.text.LineCleaner;
import io.clpulse.ingest.text.LineSplitter;
import io.clpulse.schemas.avro.Ending;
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
    private final Programs programs;
    private final LineCleaner cleaner = new LineCleaner();
    private final LineSplitter splitter;
    private int leadingLines;
    private boolean recognised;
    private long settled;

    /** A forced format is the only one that is sought. */
    ConsoleLog(Results results, @Nullable ConsoleFormat forced, Runnable onOverlongLine) {
        this.results = results;
        this.forced = forced;
        this.programs = new Programs(results, forced == null ? ConsoleFormat.IN_LOGS : List.of(forced));
        this.splitter = new LineSplitter(this::read, onOverlongLine);
    }

    void accept(byte[] bytes, int offset, int length) {
        splitter.accept(bytes, offset, length);
        results.flush();
    }

    Optional<Format> format() {
        return programs.firstFormat();
    }

    /** The offset before which every line has had its effect. */
    long settled() {
        return Math.min(settled, programs.heldFrom());
    }

    Ending finish() {
        splitter.finish();
        if (forced != null && !recognised) {
            programs.switchTo(forced);
        }
        boolean complete = programs.finish(Status.INCOMPLETE);
        results.flush();
        return complete ? Ending.COMPLETED : Ending.TRUNCATED;
    }

    private void read(Line raw) {
        String line = cleaner.clean(raw.text());
        results.at(raw.withText(line));
        if (!recognised && opensTable(line)) {
            programs.switchTo(ConsoleFormat.DEQP_CSV);
        }
        programs.read(line);
        settled = raw.end();
        if (!recognised && programs.firstFormat().isPresent()) {
            recognised = true;
            if (results.command().isEmpty()) {
                cleaner.lastDate().ifPresent(results.facts()::startedAt);
            }
        }
    }

    private boolean opensTable(String line) {
        if (forced != null || leadingLines >= LINES_TO_FIRST_ROW || line.isEmpty() || line.startsWith("#")) {
            return false;
        }
        leadingLines++;
        return results.command().isEmpty() && ConsoleFormat.DEQP_CSV.opens().test(line);
    }
}
