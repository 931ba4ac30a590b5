package io.clpulse.ingest.read;

import io.clpulse.ingest.command.CommandWords;
import io.clpulse.ingest.command.OptionStyle;
import io.clpulse.ingest.command.TestCommand;
import io.clpulse.ingest.death.Deaths;
import io.clpulse.ingest.harness.LineReader;
import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.text.HeldLines;
import io.clpulse.ingest.text.Line;
import io.clpulse.schemas.avro.Status;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Passes each part of a log to the reader of its harness.
 *
 * <p>Another harness's first line within a program is either something that the program prints, or the sign that it
 * died. The lines from there on are held until its reader claims one, which proves the first, or there are too many.
 */
final class Programs implements LineReader {
    /** A program's path and arguments, as "set -x" and CI jobs show them before it runs. */
    private static final Pattern ECHO = Pattern.compile("(?:\\++|\\$) ([^\\s/=]*+/.*)");

    private final Results results;
    private final List<ConsoleFormat> formats;
    private final Deaths deaths;
    private final HeldLines preamble = new HeldLines();
    private final HeldLines doubted = new HeldLines();
    private @Nullable ConsoleFormat first;
    private @Nullable ConsoleFormat format;
    private @Nullable LineReader reader;
    private boolean readsHarness;
    private boolean givingUp;
    private boolean complete = true;

    Programs(Results results, List<ConsoleFormat> formats) {
        this.results = results;
        this.formats = formats;
        this.deaths = new Deaths(results);
    }

    Optional<Format> firstFormat() {
        return Optional.ofNullable(first).map(ConsoleFormat::format);
    }

    Optional<String> deathBeforePrograms() {
        return deaths.deathBeforePrograms();
    }

    /** Reads on in this format, starting with the lines that no reader has taken. */
    void switchTo(ConsoleFormat next) {
        finishReader(Status.INCOMPLETE);
        LineReader opened = next.reader().apply(results);
        first = first == null ? next : first;
        format = next;
        reader = opened;
        readsHarness = next.isHarness();
        results.origin().watchBy(deaths);
        replay(preamble, opened::read);
    }

    @Override
    public void read(String line) {
        if (reader != null && !doubted.isEmpty()) {
            doubt(reader, line);
            return;
        }
        ConsoleFormat opened = line.isEmpty() ? null : ConsoleFormat.opening(line, formats);
        if (opened != null && !opened.equals(format)) {
            if (reader == null || reader.isBetweenPrograms() || givingUp) {
                switchTo(opened);
            } else if (!reader.claims(line)) {
                doubt(reader, line);
                return;
            }
        }
        pass(line);
    }

    @Override
    public boolean isBetweenPrograms() {
        return reader == null || reader.isBetweenPrograms();
    }

    @Override
    public long heldFrom() {
        return Math.min(doubted.start(), reader == null ? Long.MAX_VALUE : reader.heldFrom());
    }

    @Override
    public boolean finish(Status fate) {
        if (!doubted.isEmpty()) {
            giveUpOnProgram();
        }
        finishReader(fate);
        return complete && first != null;
    }

    private void pass(String line) {
        if (reader != null) {
            passTo(reader, line);
        } else if (first == null) {
            deaths.readBeforePrograms(line);
        } else {
            deaths.readAfterProgram(line);
        }
        if (!isBetweenPrograms()) {
            preamble.clear();
        } else if (!line.isEmpty()) {
            preamble.add(results.line().withText(line));
            noteCommand(line);
        }
    }

    private void noteCommand(String line) {
        Matcher echo = ECHO.matcher(line);
        if (echo.matches()) {
            results.origin()
                    .announce(TestCommand.of(CommandWords.split(echo.group(1)), OptionStyle.COMMON, word -> false)
                            .arguments());
        }
    }

    private void passTo(LineReader running, String line) {
        deaths.endPrelude();
        boolean ended = running.hasEnded();
        running.read(line);
        if (ended && running.hasEnded()) {
            deaths.readAfterProgram(line);
        } else if (running.hasEnded()) {
            deaths.reachSummary();
        } else if (readsHarness) {
            deaths.readInProgram(line, running.heldFrom());
        }
    }

    private void doubt(LineReader running, String line) {
        doubted.add(results.line().withText(line));
        if (running.claims(line)) {
            replay(doubted, this::pass);
        } else if (doubted.isFull()) {
            giveUpOnProgram();
        }
    }

    private void giveUpOnProgram() {
        finishReader(Status.INCOMPLETE);
        givingUp = true;
        replay(doubted, this::read);
        givingUp = false;
    }

    private void finishReader(Status fate) {
        if (reader != null) {
            complete &= reader.finish(fate);
            deaths.end();
            results.origin().endProgram();
            reader = null;
            format = null;
        }
    }

    private void replay(HeldLines held, Consumer<String> to) {
        Line current = results.line();
        for (Line line : held.take()) {
            results.at(line);
            to.accept(line.text());
        }
        results.at(current);
    }
}
