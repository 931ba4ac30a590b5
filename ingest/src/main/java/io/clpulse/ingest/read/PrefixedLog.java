package io.clpulse.ingest.read;

import io.clpulse.ingest.harness.LineReader;
import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.text.HeldLines;
import io.clpulse.ingest.text.KnownFrames;
import io.clpulse.ingest.text.Line;
import io.clpulse.ingest.text.LinePrefix;
import io.clpulse.schemas.avro.Status;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Learns the prefix of a log's lines and takes it off, for every reader alike.
 *
 * <p>It learns between programs, from a line with a {@link Landmark}. The line before or after must have the same
 * prefix, or it is only text that mentions one. Until the first program, lines are held, so that they lose it too.
 */
final class PrefixedLog implements LineReader {
    private static final int LONGEST_PREFIX = 300;
    /** Landmarks are short, so this much of a line holds any that counts. */
    private static final int SEARCHED = 2 * LONGEST_PREFIX;
    /** What CTest puts before the lines of a process. Its reader needs that to tell them apart. */
    private static final Pattern CTEST_NUMBER = Pattern.compile(" *+\\d{1,7}: *+");

    private final Results results;
    private final List<ConsoleFormat> formats;
    private final Programs programs;
    private final boolean seeksCtest;
    private final KnownFrames frames = new KnownFrames();
    private final HeldLines held = new HeldLines();
    private @Nullable LinePrefix prefix;
    private @Nullable Sighting unconfirmed;
    private String previous = "";

    /** A line with a landmark at this index. */
    private record Sighting(String line, int start) {}

    PrefixedLog(Results results, List<ConsoleFormat> formats) {
        this.results = results;
        this.formats = formats;
        this.programs = new Programs(results, formats);
        this.seeksCtest = formats.stream().anyMatch(format -> format.format() == Format.CTEST);
    }

    Optional<Format> firstFormat() {
        return programs.firstFormat();
    }

    Optional<String> deathBeforePrograms() {
        return programs.deathBeforePrograms();
    }

    /** Reads on in this format, starting with the lines that no reader has taken. */
    void switchTo(ConsoleFormat format) {
        release();
        programs.switchTo(format);
    }

    /** Takes the lines that it still holds as they are. */
    void release() {
        unconfirmed = null;
        Line current = results.line();
        held.take().forEach(this::pass);
        results.at(current);
    }

    @Override
    public void read(String line) {
        if (unconfirmed != null && !line.isEmpty()) {
            adopt(unconfirmed, line);
            release();
        }
        if (unconfirmed == null && !programs.isBetweenPrograms()) {
            pass(results.line().withText(line));
        } else {
            readBetweenPrograms(line);
        }
        previous = line.isEmpty() ? previous : line;
    }

    @Override
    public boolean isBetweenPrograms() {
        return unconfirmed == null && programs.isBetweenPrograms();
    }

    @Override
    public long heldFrom() {
        return Math.min(programs.heldFrom(), unconfirmed == null ? Long.MAX_VALUE : held.start());
    }

    @Override
    public boolean finish(Status fate) {
        release();
        return programs.finish(fate);
    }

    private void readBetweenPrograms(String line) {
        int start = Landmark.first(StringUtils.left(line, SEARCHED), formats);
        if (start >= 0 && line.substring(0, start).isBlank()) {
            prefix = null;
        } else if (start >= 0 && start <= LONGEST_PREFIX && !isKnown(line, start)) {
            Sighting sighting = new Sighting(line, start);
            unconfirmed = adopt(sighting, previous) ? null : sighting;
        }
        Line current = results.line();
        while (held.isFull()) {
            pass(held.takeFirst());
        }
        results.at(current);
        held.add(current.withText(line));
        if (unconfirmed == null
                && (start >= 0
                        || firstFormat().isPresent()
                        || ConsoleFormat.opening(withoutPrefix(line), formats) != null)) {
            release();
        }
    }

    private boolean isKnown(String line, int start) {
        return prefix != null && prefix.strip(line).stripLeading().length() == line.length() - start;
    }

    /** Takes the prefix that a neighbouring line shares, and says whether the question is settled. */
    private boolean adopt(Sighting sighting, String neighbour) {
        LinePrefix candidate = new LinePrefix(sighting.line(), sighting.start());
        if (!candidate.starts(neighbour)) {
            return false;
        }
        // One process's lines have one number, where a line counter's differ.
        String before = sighting.line().substring(0, sighting.start());
        if (!(seeksCtest && CTEST_NUMBER.matcher(before).matches() && neighbour.startsWith(before.stripTrailing()))) {
            // Its gap must be right before the first line is passed on.
            held.forEach(line -> candidate.strip(line.text()));
            prefix = candidate;
        }
        return true;
    }

    private void pass(Line line) {
        String text = withoutPrefix(line.text());
        results.at(line.withText(text));
        programs.read(text);
    }

    /** A line that lacks the prefix, or what was behind it, may have a known stamp. */
    private String withoutPrefix(String line) {
        return frames.strip(prefix == null ? line : prefix.strip(line));
    }
}
