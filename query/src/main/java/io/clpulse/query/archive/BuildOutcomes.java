package io.clpulse.query.archive;

import static java.util.Comparator.comparing;

import io.clpulse.processors.history.LaneRun;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.storage.Database;
import io.clpulse.storage.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** How builds stand once a rerun has taken the place of each run that it makes up for. */
final class BuildOutcomes {
    private static final Sql RERUNS = Sql.load(BuildOutcomes.class, "reruns.sql");
    private static final List<Outcome> WORST_FIRST =
            List.of(Outcome.FAILED, Outcome.INCOMPLETE, Outcome.RUNNING, Outcome.PASSED);

    private final Database database;
    private final StoredRuns runs;
    private final Set<String> replaced;

    /** Each build is of one lane. */
    BuildOutcomes(Database database, StoredRuns runs, List<List<LaneRun>> builds) {
        this.database = database;
        this.runs = runs;
        this.replaced = replaced(builds);
    }

    boolean isReplaced(LaneRun run) {
        return replaced.contains(run.runId());
    }

    /** Of some of the builds' runs, the latest with the worst outcome. */
    LaneRun worst(List<LaneRun> some) {
        return some.stream()
                .filter(run -> !isReplaced(run))
                .min(comparing((LaneRun run) -> WORST_FIRST.indexOf(outcome(run)))
                        .thenComparing(LaneRun.ORDER.reversed()))
                .orElseThrow();
    }

    Outcome outcome(LaneRun run) {
        return Names.parse(Outcome.class, runs.shown(run).outcome());
    }

    /** The runs that went wrong and were run again. One with no tests to go by is known by its source. */
    private Set<String> replaced(List<List<LaneRun>> builds) {
        List<List<LaneRun>> doubtful = builds.stream()
                .filter(build -> build.size() > 1 && build.stream().anyMatch(this::wentWrong))
                .toList();
        Map<String, List<String>> retried = retried(doubtful);
        Set<String> found = new HashSet<>();
        for (List<LaneRun> build : doubtful) {
            for (LaneRun run : build.stream().filter(this::wentWrong).toList()) {
                List<String> withItsTests = retried.get(run.runId());
                if (build.stream()
                        .filter(later -> mayReplace(later, run))
                        .anyMatch(later -> withItsTests == null
                                ? Objects.equals(
                                        later.info().getSource(), run.info().getSource())
                                : withItsTests.contains(later.runId()))) {
                    found.add(run.runId());
                }
            }
        }
        return found;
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
}
