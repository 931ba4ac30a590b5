package io.clpulse.ingest.expectations;

import io.clpulse.schemas.RunSink;
import java.nio.file.Path;
import java.util.List;

/** What Mesa's {@code *-fails.txt}, {@code *-flakes.txt} and {@code *-skips.txt} files say about a suite. */
public final class Expectations {
    public static final Expectations NONE = read(List.of(), List.of(), List.of());

    private final Baseline baseline;
    private final PatternList flakes;
    private final PatternList skips;

    private Expectations(Baseline baseline, PatternList flakes, PatternList skips) {
        this.baseline = baseline;
        this.flakes = flakes;
        this.skips = skips;
    }

    /** Throws an InputException that names the file and line of anything wrong. */
    public static Expectations read(List<Path> baselines, List<Path> flakes, List<Path> skips) {
        return new Expectations(new Baseline(baselines), new PatternList(flakes), new PatternList(skips));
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
        boolean nothingListed = baseline.isEmpty() && flakes.isEmpty() && skips.isEmpty();
        return nothingListed ? sink : new ExpectingSink(baseline, flakes, skips, sink);
    }
}
