package io.clpulse.processors.history;

import io.clpulse.schemas.avro.KernelUse;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The latest runs of a lane's main branch or of its changes, with every subject's track through them. Which runs it holds depends only on
 * the set that it was offered, never on their order, so one that is loaded equals one that was built run by run.
 */
public final class Window {
    /** Room for this many shards or filtered runs, or for a fifth as many whole ones. */
    public static final int MOST_RUNS = 1000;

    private static final int WHOLE_RUN_WEIGHT = 5;
    private static final long MOST_RESULTS = 4_000_000;
    private static final long MOST_RESULTS_OF_CHANGES = 1_000_000;
    private static final int BYTES_PER_RUN = 500;
    private static final int BYTES_PER_SUBJECT = 250;
    private static final int BYTES_PER_RESULT = 16;
    private static final Track NO_TRACK = new Track();

    private final Map<Subject, Track> tracks = new HashMap<>();
    private final long mostResults;
    private List<LaneRun> runs;

    /** Keeps the latest of these runs. The caller then fills their tracks. */
    public Window(Collection<LaneRun> candidates) {
        this(candidates, MOST_RESULTS);
    }

    private Window(Collection<LaneRun> candidates, long mostResults) {
        this.mostResults = mostResults;
        this.runs = latest(candidates, mostResults);
        runs.forEach(this::trackOutsideTests);
    }

    /** A smaller window for a lane's changes, in the order of their start. */
    public static Window ofChanges(Collection<LaneRun> candidates) {
        return new Window(candidates.stream().map(LaneRun::withoutPosition).toList(), MOST_RESULTS_OF_CHANGES);
    }

    /** The class of each test and subtest that has passed or failed. Under several arguments it has its worst. */
    public List<TestStanding> standings() {
        return tracks.entrySet().stream()
                .filter(track -> track.getKey().test() != null && track.getKey().series() == null)
                .flatMap(track -> TestStanding.of(track.getKey(), track.getValue()).stream())
                .toList();
    }

    /** Oldest first. */
    public List<LaneRun> runs() {
        return runs;
    }

    public Track trackToFill(Subject subject) {
        return tracks.computeIfAbsent(subject, absent -> new Track());
    }

    /** @param filled the runs whose results it holds */
    long approximateBytes(Predicate<LaneRun> filled) {
        return (long) BYTES_PER_SUBJECT * tracks.size()
                + runs.stream()
                        .mapToLong(run -> BYTES_PER_RUN + (filled.test(run) ? BYTES_PER_RESULT * run.results() : 0))
                        .sum();
    }

    Track track(Subject subject) {
        return tracks.getOrDefault(subject, NO_TRACK);
    }

    /** In no order that a judgement may rely on. */
    Collection<Subject> subjects() {
        return tracks.keySet();
    }

    Optional<LaneRun> find(String runId) {
        return runs.stream().filter(run -> run.runId().equals(runId)).findAny();
    }

    /** The first run of the latest builds that ran the whole suite; empty while there are no more than that. */
    Optional<LaneRun> startOfLatestBuilds(int count) {
        LaneRun start = null;
        int builds = 0;
        for (int index = runs.size() - 1; index >= 0; index--) {
            LaneRun run = runs.get(index);
            if (run.isWholeSuite() && (start == null || !Build.isSame(start, run)) && ++builds > count) {
                return Optional.ofNullable(start);
            }
            start = run.isWholeSuite() ? run : start;
        }
        return Optional.empty();
    }

    /** Whether runs with these arguments have had the subject at all from this run on, or ever when it is null. */
    boolean holds(Subject subject, @Nullable String arguments, @Nullable LaneRun since) {
        Track track = track(subject.isDuration() ? subject.parent() : subject);
        return IntStream.range(since == null ? 0 : track.countBefore(since), track.size())
                .anyMatch(index -> track.run(index).hasArguments(arguments));
    }

    /** False for a run that is too old. */
    boolean hasRoomFor(LaneRun run) {
        return !run.isBefore(latest(with(run), mostResults).get(0));
    }

    /** Takes a run's results under these facts. */
    void add(LaneRun run, FinishedRun finished) {
        trackOutsideTests(run);
        for (JudgedTest test : finished.tests()) {
            Track track = trackToFill(test.subject());
            track.put(run, test.cell());
            if (test.failure() != null) {
                track.putFailure(run, test.failure());
            }
            KernelUse use = test.passingUse();
            if (use != null) {
                track.putUse(run, use);
            }
        }
        finished.timings().forEach(timing -> trackToFill(timing.subject()).putValue(run, timing.value()));
        List<LaneRun> candidates = with(run);
        runs = latest(candidates, mostResults);
        if (runs.size() < candidates.size()) {
            tracks.values().forEach(track -> track.dropBefore(runs.get(0)));
            tracks.values().removeIf(track -> track.size() == 0);
        }
    }

    private List<LaneRun> with(LaneRun run) {
        List<LaneRun> all = new ArrayList<>(runs);
        all.add(run);
        return all;
    }

    private void trackOutsideTests(LaneRun run) {
        if (run.completed() || run.failedOutsideTests()) {
            trackToFill(Subject.OUTSIDE_TESTS)
                    .put(run, Result.once(run.failedOutsideTests()).cell());
        }
    }

    /** A run stays while those after it leave room. */
    private static List<LaneRun> latest(Collection<LaneRun> candidates, long mostResults) {
        List<LaneRun> ordered = candidates.stream().sorted(LaneRun.ORDER).toList();
        int first = ordered.size();
        int weight = 0;
        long results = 0;
        while (first > 0 && weight < MOST_RUNS && results < mostResults) {
            LaneRun run = ordered.get(--first);
            weight += run.selection() == null ? WHOLE_RUN_WEIGHT : 1;
            results += run.results();
        }
        return List.copyOf(ordered.subList(first, ordered.size()));
    }
}
