package io.clpulse.query.archive;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import io.clpulse.processors.history.Build;
import io.clpulse.processors.history.LaneRun;
import io.clpulse.query.questions.Run;
import io.clpulse.query.questions.Scope;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.storage.Database;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The runs that a word stands for as one build across lanes.
 *
 * @param lanes the build of each lane that has reported
 * @param behind the lanes whose latest runs under this label are of a build that other lanes have left behind
 * @param others the label's runs that are of other builds
 */
record BuildRuns(
        StoredRuns stored,
        LaneRun anchor,
        boolean byJob,
        Map<Lane, List<LaneRun>> lanes,
        Set<Lane> behind,
        List<LaneRun> others) {

    /** Takes a side of a diff. A run stands for its revision, else its position, else its job. */
    static BuildRuns of(Database database, String word) {
        List<LaneRun> named = new DiffSides(database).named(word, Scope.ALL, List.of());
        LaneRun anchor = Collections.max(
                named, comparing((LaneRun run) -> !run.isChange()).thenComparing(LaneRun::runId));
        String job = anchor.info().getJob();
        boolean byJob = job != null && (word.strip().equals("job:" + job) || !isPlaced(anchor));
        String label = byJob ? "job:" + job : labelOf(anchor);
        StoredRuns stored = new RunSearch(database).candidates(label, Scope.ALL);
        List<LaneRun> labelled = stored.all().stream()
                .filter(run -> byJob
                        ? Objects.equals(job, run.info().getJob())
                        : labelOf(run).equals(label))
                .toList();
        Map<Lane, List<LaneRun>> lanes = new TreeMap<>(comparing(Lane::key));
        Set<Place> passed = new HashSet<>();
        StoredRuns.byLane(labelled.stream()
                        .filter(run -> byJob || proposesTheSame(run, anchor))
                        .toList())
                .forEach((lane, runs) -> {
                    List<LaneRun> build = Build.of(
                            last(runs, byJob ? run -> true : run -> Objects.equals(run.position(), anchor.position())),
                            runs);
                    lanes.put(lane, build);
                    runs.stream()
                            .filter(run -> isPlaced(run) && run.isBefore(build.get(0)))
                            .map(Place::of)
                            .forEach(passed::add);
                });
        Set<Lane> behind = new LinkedHashSet<>(lanes.keySet());
        behind.removeIf(lane -> lanes.getOrDefault(lane, List.of()).stream()
                .anyMatch(run -> run.runId().equals(anchor.runId()) || !passed.contains(Place.of(run))));
        lanes.keySet().removeAll(behind);
        Set<String> shown = lanes.values().stream()
                .flatMap(List::stream)
                .map(LaneRun::runId)
                .collect(toSet());
        return new BuildRuns(
                stored,
                anchor,
                byJob,
                lanes,
                behind,
                labelled.stream().filter(run -> !shown.contains(run.runId())).toList());
    }

    List<LaneRun> all() {
        return lanes.values().stream().flatMap(List::stream).toList();
    }

    BuildOutcomes outcomes(Database database) {
        return new BuildOutcomes(database, stored, List.copyOf(lanes.values()));
    }

    /** The latest run of each of the latest other builds. */
    List<Run> otherBuilds(int most) {
        Set<Place> seen = all().stream().map(Place::of).collect(Collectors.toCollection(HashSet::new));
        return others.stream()
                .sorted(comparing(LaneRun::runId).reversed())
                .filter(run -> seen.add(Place.of(run)))
                .limit(most)
                .map(stored::shown)
                .toList();
    }

    /** What tells the builds of one label apart. */
    private record Place(@Nullable Long position, @Nullable String revision, List<String> proposal) {
        static Place of(LaneRun run) {
            RunInfo info = run.info();
            return new Place(
                    run.position(),
                    run.revision(),
                    run.isChange()
                            ? List.of(String.valueOf(info.getBranch()), String.valueOf(info.getBase()))
                            : List.of());
        }
    }

    private static boolean proposesTheSame(LaneRun one, LaneRun other) {
        return Place.of(one).proposal().equals(Place.of(other).proposal());
    }

    private static LaneRun last(List<LaneRun> ordered, Predicate<LaneRun> preferred) {
        return ordered.stream().filter(preferred).max(LaneRun.ORDER).orElse(ordered.get(ordered.size() - 1));
    }

    private static boolean isPlaced(LaneRun run) {
        return run.revision() != null || run.position() != null;
    }

    /** As a side of a diff. */
    static String labelOf(LaneRun run) {
        if (run.revision() != null) {
            return "revision:" + run.revision();
        }
        return run.position() == null ? "run:" + run.runId() : "position:" + run.position();
    }
}
