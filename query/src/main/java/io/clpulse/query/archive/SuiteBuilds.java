package io.clpulse.query.archive;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import io.clpulse.processors.history.LaneRun;
import io.clpulse.query.questions.RunLabel;
import io.clpulse.query.questions.Scope;
import io.clpulse.query.questions.Slice;
import io.clpulse.storage.Database;
import io.clpulse.storage.RunMemory;
import io.clpulse.storage.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Some builds of a suite across its devices, with the runs that the overview would show.
 *
 * @param builds oldest first, each with its runs
 * @param hasEarlier there are builds before these
 */
record SuiteBuilds(StoredRuns stored, List<List<LaneRun>> builds, boolean hasEarlier) {
    private static final Sql RUNS = Sql.load(SuiteBuilds.class, "suite-runs.sql");

    private record Latest(String suite, long builds) implements RunMemory.Question<String> {}

    /** The slice counts back from the latest build. */
    static SuiteBuilds of(Database database, String suite, Slice slice) {
        long wanted = slice.offset() + slice.limit() + 1L;
        List<String> ids = database.memory()
                .answer(new Latest(suite, wanted), () -> database.list(RUNS, StoredRuns::id, suite, wanted));
        StoredRuns stored = StoredRuns.among(database, ids, new Scope(suite, null));
        List<List<LaneRun>> all = StoredRuns.byLane(stored.all()).values().stream()
                .flatMap(lane -> Overview.shown(lane).stream())
                .sorted(LaneRun.ORDER)
                .collect(groupingBy(BuildRuns::labelOf))
                .values()
                .stream()
                .sorted(comparing(runs -> runs.get(runs.size() - 1), LaneRun.ORDER))
                .toList();
        int end = Math.max(0, all.size() - slice.offset());
        int start = Math.max(0, end - slice.limit());
        return new SuiteBuilds(stored, all.subList(start, end), start > 0);
    }

    List<LaneRun> runs() {
        return builds.stream().flatMap(List::stream).toList();
    }

    List<RunLabel> labels() {
        return builds.stream()
                .map(runs -> runs.get(0))
                .map(run -> new RunLabel(run.runId(), run.position(), run.revision()))
                .toList();
    }

    /** For each run's id, its build's place from 0. */
    Map<String, Integer> places() {
        Map<String, Integer> places = new HashMap<>();
        IntStream.range(0, builds.size())
                .forEach(place -> builds.get(place).forEach(run -> places.put(run.runId(), place)));
        return places;
    }
}
