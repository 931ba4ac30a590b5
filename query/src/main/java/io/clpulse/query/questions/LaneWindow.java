package io.clpulse.query.questions;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.clpulse.processors.history.Branches;
import io.clpulse.schemas.Lane;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;

/** The latest runs of a lane's history, oldest first: as many as can be read while a person waits. */
record LaneWindow(Lane lane, List<Run> runs) {
    static final Comparator<Run> ORDER = comparing(Run::position, nullsFirst(naturalOrder()))
            .thenComparing(Run::startedAt)
            .thenComparing(Run::runId);

    private static final int MOST_RUNS = 200;
    private static final int FEWEST_RUNS = 10;
    private static final long MOST_VERDICTS = 4_000_000;

    /** A window for each lane among these runs. */
    static List<LaneWindow> of(List<Run> runs) {
        return runs.stream()
                .filter(Run::isHistory)
                .collect(groupingBy(Run::lane, () -> new TreeMap<>(comparing(Lane::key)), toList()))
                .entrySet()
                .stream()
                .map(lane -> latest(lane.getKey(), lane.getValue()))
                .toList();
    }

    /** What came before a run. A branch's run with no position follows all that had started by its time. */
    static LaneWindow before(Run run, List<Run> laneRuns) {
        boolean byTime = run.position() == null && !Branches.isMain(run.branch());
        return latest(
                run.lane(),
                laneRuns.stream()
                        .filter(Run::isHistory)
                        .filter(other ->
                                byTime ? !other.startedAt().isAfter(run.startedAt()) : ORDER.compare(other, run) < 0)
                        .toList());
    }

    List<String> runIds() {
        return runs.stream().map(Run::runId).toList();
    }

    private static LaneWindow latest(Lane lane, List<Run> history) {
        List<Run> ordered = history.stream().sorted(ORDER).toList();
        int size = 0;
        long verdicts = 0;
        while (size < Math.min(ordered.size(), MOST_RUNS) && (size < FEWEST_RUNS || verdicts < MOST_VERDICTS)) {
            verdicts += ordered.get(ordered.size() - ++size).verdicts();
        }
        return new LaneWindow(lane, ordered.subList(ordered.size() - size, ordered.size()));
    }
}
