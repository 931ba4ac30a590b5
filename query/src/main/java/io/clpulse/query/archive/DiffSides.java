package io.clpulse.query.archive;

import io.clpulse.processors.history.Build;
import io.clpulse.processors.history.LaneRun;
import io.clpulse.processors.history.RunNames;
import io.clpulse.query.questions.Run;
import io.clpulse.query.questions.Scope;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.storage.Database;
import io.clpulse.storage.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Chooses the runs to compare. It holds the runs of one lane at a time. */
final class DiffSides {
    private static final Sql BASES = Sql.load(DiffSides.class, "bases.sql");
    private static final String REVISION = "revision:";
    /** How the page shows a run that has no revision. */
    private static final Pattern SHOWN_LABEL = Pattern.compile("#\\d+|run\\s+\\S+");

    private final Database database;
    private final Map<String, Run> chosen = new HashMap<>();
    private final Map<Lane, StoredRuns> held = new HashMap<>();

    DiffSides(Database database) {
        this.database = database;
    }

    /** The latest run stands for its build, but for those of its runs that the other side has. */
    List<LaneRun> named(String typed, Scope scope, List<LaneRun> otherSide) {
        String word = typed.strip();
        RunSearch search = new RunSearch(database);
        if (word.equals("latest")) {
            Run latest = search.latest(scope);
            StoredRuns runs = runsOf(latest.lane());
            return choose(
                    runs,
                    buildOf(runs.facts(latest.runId()), runs.ofLane(latest.lane())).stream()
                            .filter(run -> run.runId().equals(latest.runId()) || !otherSide.contains(run))
                            .toList());
        }
        List<LaneRun> named = select(search, word, scope);
        if (named.isEmpty() && SHOWN_LABEL.matcher(word).matches()) {
            named = select(search, word.replaceFirst("^#", "position:").replaceFirst("^run\\s+", "run:"), scope);
        }
        if (named.isEmpty()) {
            search.requireARun(scope);
            throw new InputException(word
                    + " is no run, revision, device, job, position or branch in the archive; clpulse runs lists them");
        }
        return named;
    }

    private List<LaneRun> select(RunSearch search, String word, Scope scope) {
        StoredRuns runs = search.candidates(word, scope);
        RunNames names = new RunNames(runs.all());
        List<LaneRun> named = names.select(word);
        boolean shortHash = word.startsWith(REVISION) && word.length() >= REVISION.length() + RunNames.SHORTEST_PREFIX;
        return choose(
                runs,
                named.isEmpty() && shortHash ? names.withRevisionPrefix(word.substring(REVISION.length())) : named);
    }

    /** For each lane among these runs, a change's base or else the build before. Empty if no lane has one. */
    List<LaneRun> before(List<LaneRun> later) {
        Map<String, String> bases = judgedBases(later);
        List<LaneRun> earlier = new ArrayList<>();
        StoredRuns.byLane(later).forEach((lane, named) -> {
            StoredRuns runs = runsOf(lane);
            List<LaneRun> ofLane = runs.ofLane(lane);
            List<LaneRun> own =
                    named.stream().map(run -> runs.facts(run.runId())).toList();
            // A revision can name both a change and the build that merged it.
            List<LaneRun> main = own.stream().filter(run -> !run.isChange()).toList();
            LaneRun last = last(own);
            List<LaneRun> build = main.isEmpty()
                    ? baseOf(last, runs.cited(bases.get(last.runId())), ofLane)
                    : buildBefore(main.get(0), ofLane);
            earlier.addAll(choose(runs, own.containsAll(buildOf(last, ofLane)) ? build : counterparts(own, build)));
        });
        return earlier;
    }

    /** For a run that was chosen here. */
    Run shown(LaneRun run) {
        return Objects.requireNonNull(chosen.get(run.runId()));
    }

    StoredRuns runsOf(Lane lane) {
        held.keySet().retainAll(List.of(lane));
        return held.computeIfAbsent(lane, absent -> StoredRuns.in(database, Scope.of(lane)));
    }

    private List<LaneRun> choose(StoredRuns runs, List<LaneRun> side) {
        side.forEach(run -> chosen.put(run.runId(), runs.shown(run)));
        return side;
    }

    private Map<String, String> judgedBases(List<LaneRun> later) {
        List<LaneRun> changes = later.stream().filter(LaneRun::isChange).toList();
        Map<String, String> bases = new HashMap<>();
        if (!changes.isEmpty()) {
            List<String> ids = StoredRuns.ids(changes);
            database.ofRuns(ids).forEach(BASES, row -> bases.put(row.text("run_id"), row.text("base_run_id")), ids);
        }
        return bases;
    }

    /** A branch's run whose judgement names no base follows its position or, with none, all that had started. */
    private static List<LaneRun> baseOf(LaneRun change, Optional<LaneRun> base, List<LaneRun> lane) {
        if (base.isPresent()) {
            return Build.of(base.get(), history(lane, run -> true));
        }
        if (change.info().getBase() != null) {
            return List.of();
        }
        return latestBuild(history(
                lane,
                run -> change.position() == null
                        ? !run.startedAt().isAfter(change.startedAt())
                        : run.isBefore(change)));
    }

    private static List<LaneRun> buildBefore(LaneRun run, List<LaneRun> lane) {
        LaneRun first = Build.of(run, lane.subList(0, lane.indexOf(run) + 1)).get(0);
        return latestBuild(history(lane, other -> other.isBefore(first)));
    }

    /** Changes on other branches or bases can have the same position. */
    private static List<LaneRun> buildOf(LaneRun run, List<LaneRun> lane) {
        return Build.of(run, lane).stream()
                .filter(other -> !run.isChange()
                        || (Objects.equals(other.info().getBranch(), run.info().getBranch())
                                && Objects.equals(
                                        other.info().getBase(), run.info().getBase())))
                .toList();
    }

    /** A part of a build is set against the same part, where there is one, or the other parts' tests would be missing. */
    private static List<LaneRun> counterparts(List<LaneRun> part, List<LaneRun> build) {
        return narrowed(
                narrowed(narrowed(build, part, RunInfo::getSelection), part, RunInfo::getArguments),
                part,
                RunInfo::getSource);
    }

    private static List<LaneRun> narrowed(
            List<LaneRun> build, List<LaneRun> part, Function<RunInfo, @Nullable String> label) {
        List<@Nullable String> wanted =
                part.stream().map(LaneRun::info).map(label).toList();
        List<LaneRun> alike = build.stream()
                .filter(run -> wanted.contains(label.apply(run.info())))
                .toList();
        return alike.isEmpty() ? build : alike;
    }

    private static List<LaneRun> history(List<LaneRun> lane, Predicate<LaneRun> wanted) {
        return lane.stream().filter(LaneRun::isHistory).filter(wanted).toList();
    }

    private static List<LaneRun> latestBuild(List<LaneRun> history) {
        return history.isEmpty() ? history : Build.latest(history);
    }

    private static LaneRun last(List<LaneRun> ordered) {
        return ordered.get(ordered.size() - 1);
    }
}
