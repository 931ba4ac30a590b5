package io.clpulse.processors.history;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The latest runs of a lane's main branch, with every subject's track through them. Which runs it holds depends only on
 * the set that it was offered, never on their order, so one that is loaded equals one that was built run by run.
 */
public final class Window {
    /** Room for this many shards or filtered runs, or for a fifth as many whole ones. */
    public static final int MOST_RUNS = 1000;

    private static final int WHOLE_RUN_WEIGHT = 5;
    private static final long MOST_RESULTS = 4_000_000;
    private static final Track NO_TRACK = new Track();

    private final Map<Subject, Track> tracks = new HashMap<>();
    private List<LaneRun> runs;

    /** Keeps the latest of these runs. The caller then fills their tracks. */
    public Window(Collection<LaneRun> candidates) {
        runs = latest(candidates);
        runs.forEach(this::trackOutsideTests);
    }

    /** Oldest first. */
    public List<LaneRun> runs() {
        return runs;
    }

    public Track trackToFill(Subject subject) {
        return tracks.computeIfAbsent(subject, absent -> new Track());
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

    /** Whether the subject passed, failed or was timed from this run on, or at all when it is null. */
    boolean hasResult(Subject subject, @Nullable LaneRun since) {
        boolean timed = subject.series() != null && !subject.isDuration();
        Track track = track(subject.isDuration() ? subject.parent() : subject);
        return IntStream.range(since == null ? 0 : track.countBefore(since), track.size())
                .anyMatch(index -> timed || track.result(index).isConclusive());
    }

    /** False for a run that is too old. */
    boolean hasRoomFor(LaneRun run) {
        return !run.isBefore(latest(with(run)).get(0));
    }

    void add(FinishedRun finished) {
        LaneRun run = finished.facts();
        trackOutsideTests(run);
        finished.tests().forEach(test -> trackToFill(test.subject()).put(run, test.cell()));
        finished.timings().forEach(timing -> trackToFill(timing.subject()).putValue(run, timing.value()));
        List<LaneRun> candidates = with(run);
        runs = latest(candidates);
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
    private static List<LaneRun> latest(Collection<LaneRun> candidates) {
        List<LaneRun> ordered = candidates.stream().sorted(LaneRun.ORDER).toList();
        int first = ordered.size();
        int weight = 0;
        long results = 0;
        while (first > 0 && weight < MOST_RUNS && results < MOST_RESULTS) {
            LaneRun run = ordered.get(--first);
            weight += run.selection() == null ? WHOLE_RUN_WEIGHT : 1;
            results += run.results();
        }
        return List.copyOf(ordered.subList(first, ordered.size()));
    }
}
