package io.clpulse.ingest.expectations;

import io.clpulse.schemas.RunSink;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** What Mesa's {@code *-fails.txt}, {@code *-flakes.txt} and {@code *-skips.txt} files say about a suite. */
public final class Expectations {
    public static final Expectations NONE = read(List.of(), List.of(), List.of());

    private final Baseline baseline;
    private final PatternList flakes;
    private final PatternList skips;
    private final String digest;

    private Expectations(List<List<ListLine>> baselines, List<List<ListLine>> flakes, List<List<ListLine>> skips) {
        this.baseline = new Baseline(baselines);
        this.flakes = new PatternList(flakes);
        this.skips = new PatternList(skips);
        MessageDigest lines = DigestUtils.getSha256Digest();
        for (List<List<ListLine>> kind : List.of(baselines, flakes, skips)) {
            kind.stream().flatMap(List::stream).forEach(line -> DigestUtils.updateDigest(lines, line.text() + '\n'));
            DigestUtils.updateDigest(lines, "\n");
        }
        this.digest = HexFormat.of().formatHex(lines.digest());
    }

    /** Throws an InputException that names the file and line of anything wrong. */
    public static Expectations read(List<Path> baselines, List<Path> flakes, List<Path> skips) {
        return parse(textsOf(baselines), textsOf(flakes), textsOf(skips));
    }

    /** As {@link #read}, for files that are not on this machine's disk. */
    public static Expectations parse(
            List<ExpectationText> baselines, List<ExpectationText> flakes, List<ExpectationText> skips) {
        return new Expectations(linesOf(baselines), linesOf(flakes), linesOf(skips));
    }

    /** A digest of what the files list, wherever they lie. Empty when they list nothing. */
    public Optional<String> digest() {
        return listsNothing() ? Optional.empty() : Optional.of(digest);
    }

    public boolean hasSkips() {
        return !skips.isEmpty();
    }

    /** Whether an executor should leave this test out and report it as skipped. */
    public boolean skips(String test) {
        return skips.placeOf(test) != null;
    }

    /**
     * A sink for one run that rewrites its verdicts on their way to the given one. It needs a test's own verdict to
     * follow those of its subtests, and is as thread-safe as the given sink.
     */
    public RunSink apply(RunSink sink) {
        return listsNothing() ? sink : new ExpectingSink(baseline, flakes, skips, sink);
    }

    /**
     * A warning for each baseline of which no line has matched a verdict of any run so far.
     *
     * @param selection the filter or shard that narrowed the suite, if any
     */
    public List<String> warnings(@Nullable String selection) {
        return baseline.warnings(selection);
    }

    private boolean listsNothing() {
        return baseline.isEmpty() && flakes.isEmpty() && skips.isEmpty();
    }

    private static List<ExpectationText> textsOf(List<Path> files) {
        return files.stream().map(ExpectationText::read).toList();
    }

    private static List<List<ListLine>> linesOf(List<ExpectationText> files) {
        return files.stream().map(ListLine::readAll).toList();
    }
}
