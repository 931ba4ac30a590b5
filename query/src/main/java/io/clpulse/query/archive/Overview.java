package io.clpulse.query.archive;

import io.clpulse.processors.history.Branches;
import io.clpulse.processors.history.Build;
import io.clpulse.processors.history.LaneRun;
import io.clpulse.query.questions.LaneState;
import io.clpulse.query.questions.Run;
import io.clpulse.query.questions.Scope;
import io.clpulse.query.questions.Slice;
import io.clpulse.query.questions.StoredAlert;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.storage.Database;
import io.clpulse.storage.RunMemory;
import io.clpulse.storage.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Says how each lane stands after its latest build. */
final class Overview {
    private static final Sql ENDS = Sql.load(Overview.class, "lane-ends.sql");
    private static final int RUNS_SHOWN = 10;

    private final Database database;
    private final StoredRuns runs;

    private record Ends() implements RunMemory.Question<String> {}

    Overview(Database database) {
        this.database = database;
        List<String> ids = database.memory()
                .answer(
                        new Ends(),
                        () -> database.list(
                                ENDS, StoredRuns::id, String.join("|", Branches.DEFAULT_NAMES), RUNS_SHOWN));
        this.runs = StoredRuns.among(database, ids, Scope.ALL);
    }

    List<LaneState> lanes(Slice slice) {
        List<List<LaneRun>> lanes = StoredRuns.byLane(runs.all()).values().stream()
                .map(Overview::shown)
                .filter(lane -> !lane.isEmpty())
                .skip(slice.offset())
                .limit(slice.limit())
                .toList();
        List<List<LaneRun>> builds = lanes.stream().map(Build::latest).toList();
        BuildOutcomes outcomes = new BuildOutcomes(database, runs, builds);
        Map<Lane, StoredAlert> unplaced = new HashMap<>();
        new Alerts(database)
                .in(Scope.ALL, StoredAlert.UNRESOLVED, Set.of(AlertKind.UNPLACED_RUN), Slice.ALL)
                .listed()
                .forEach(alert -> unplaced.putIfAbsent(new Lane(alert.suite(), alert.device()), alert));
        List<String> raised =
                unplaced.values().stream().map(alert -> alert.raised().runId()).toList();
        StoredRuns cited = raised.isEmpty() ? runs : StoredRuns.among(database, raised, Scope.ALL);
        return IntStream.range(0, lanes.size())
                .mapToObj(at -> state(
                        lanes.get(at),
                        runs.shown(outcomes.worst(builds.get(at))),
                        unplaced.get(lanes.get(at).get(0).lane()),
                        cited))
                .toList();
    }

    /** A lane with no main run shows its branches, so that one whose main branch has another name is seen at all. */
    static List<LaneRun> shown(List<LaneRun> lane) {
        List<LaneRun> main = lane.stream().filter(run -> !run.isChange()).toList();
        return main.isEmpty()
                ? lane.stream().filter(run -> run.info().getBase() == null).toList()
                : main;
    }

    private LaneState state(List<LaneRun> lane, Run worst, @Nullable StoredAlert unplaced, StoredRuns raised) {
        Run cited = worst;
        Outcome outcome = outcome(worst);
        if (unplaced != null && outcome != Outcome.FAILED) {
            cited = raised.cited(unplaced.raised().runId()).map(raised::shown).orElse(worst);
            outcome = outcome(cited) == Outcome.FAILED ? Outcome.FAILED : Outcome.INCOMPLETE;
        }
        List<LaneState.Recent> recent = lane.stream()
                .sorted(LaneRun.ORDER.reversed())
                .limit(RUNS_SHOWN)
                .map(run -> new LaneState.Recent(
                        run.runId(),
                        run.revision(),
                        run.position(),
                        runs.shown(run).outcome()))
                .toList();
        return new LaneState(
                worst.lane().suite(),
                worst.lane().device(),
                outcome,
                cited.runId(),
                unplaced == null ? null : unplaced.alertId(),
                recent);
    }

    private static Outcome outcome(Run run) {
        return Names.parse(Outcome.class, run.outcome());
    }
}
