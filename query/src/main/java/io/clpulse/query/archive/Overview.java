package io.clpulse.query.archive;

import static java.util.Comparator.comparing;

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
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Says how each lane stands after its latest build. */
final class Overview {
    private static final Sql ENDS = Sql.load(Overview.class, "lane-ends.sql");
    private static final Sql RERUNS = Sql.load(Overview.class, "reruns.sql");
    private static final List<Outcome> WORST_FIRST =
            List.of(Outcome.FAILED, Outcome.INCOMPLETE, Outcome.RUNNING, Outcome.PASSED);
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
        Set<String> replaced = replaced(builds);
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
                        runs.shown(worst(builds.get(at), replaced)),
                        unplaced.get(lanes.get(at).get(0).lane()),
                        cited))
                .toList();
    }

    /** A lane with no main run shows its branches, so that one whose main branch has another name is seen at all. */
    private static List<LaneRun> shown(List<LaneRun> lane) {
        List<LaneRun> main = lane.stream().filter(run -> !run.isChange()).toList();
        return main.isEmpty()
                ? lane.stream().filter(run -> run.info().getBase() == null).toList()
                : main;
    }

    private LaneRun worst(List<LaneRun> build, Set<String> replaced) {
        return build.stream()
                .filter(run -> !replaced.contains(run.runId()))
                .min(comparing((LaneRun run) -> WORST_FIRST.indexOf(outcome(run)))
                        .thenComparing(LaneRun.ORDER.reversed()))
                .orElseThrow();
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

    /** The runs that went wrong and were run again. One with no tests to go by is known by its source. */
    private Set<String> replaced(List<List<LaneRun>> builds) {
        List<List<LaneRun>> doubtful = builds.stream()
                .filter(build -> build.size() > 1 && build.stream().anyMatch(this::wentWrong))
                .toList();
        Map<String, List<String>> retried = retried(doubtful);
        Set<String> replaced = new HashSet<>();
        for (List<LaneRun> build : doubtful) {
            for (LaneRun run : build.stream().filter(this::wentWrong).toList()) {
                List<String> withItsTests = retried.get(run.runId());
                if (build.stream()
                        .filter(later -> mayReplace(later, run))
                        .anyMatch(later -> withItsTests == null
                                ? Objects.equals(
                                        later.info().getSource(), run.info().getSource())
                                : withItsTests.contains(later.runId()))) {
                    replaced.add(run.runId());
                }
            }
        }
        return replaced;
    }

    /** For each run that went wrong and has tests, the runs of its build that have a result for all that is in doubt. */
    private Map<String, List<String>> retried(List<List<LaneRun>> builds) {
        Map<String, List<String>> retried = new HashMap<>();
        if (builds.isEmpty()) {
            return retried;
        }
        List<LaneRun> members = new ArrayList<>();
        List<Long> numbers = new ArrayList<>();
        for (int at = 0; at < builds.size(); at++) {
            members.addAll(builds.get(at));
            numbers.addAll(Collections.nCopies(builds.get(at).size(), (long) at));
        }
        List<LaneRun> wrong = members.stream().filter(this::wentWrong).toList();
        database.ofRuns(StoredRuns.ids(members))
                .forEach(
                        RERUNS,
                        row -> retried.put(row.text("run_id"), AnswerRows.texts(row, "reruns")),
                        StoredRuns.ids(members),
                        numbers,
                        StoredRuns.ids(wrong),
                        StoredRuns.ids(wrong.stream()
                                .filter(run -> !run.completed() || run.failedOutsideTests())
                                .toList()));
        return retried;
    }

    private static boolean mayReplace(LaneRun later, LaneRun run) {
        return run.isBefore(later)
                && later.completed()
                && Objects.equals(later.selection(), run.selection())
                && later.hasArguments(run.info().getArguments());
    }

    private boolean wentWrong(LaneRun run) {
        return outcome(run) == Outcome.FAILED || outcome(run) == Outcome.INCOMPLETE;
    }

    private Outcome outcome(LaneRun run) {
        return outcome(runs.shown(run));
    }

    private static Outcome outcome(Run run) {
        return Names.parse(Outcome.class, run.outcome());
    }
}
