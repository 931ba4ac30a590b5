package io.clpulse.query.amend;

import io.clpulse.processors.history.LaneRun;
import io.clpulse.processors.history.RunNames;
import io.clpulse.processors.run.LabelRules;
import io.clpulse.query.history.RunRows;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import io.clpulse.storage.tables.AmendmentLog;
import io.clpulse.storage.tables.AmendmentLog.AmendedRun;
import io.clpulse.storage.tables.RowRecords;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Removes and relabels an archive's runs, all that are named or none. The views follow at once. Alerts, marks and
 * judgements follow when the history stage has replayed the lanes.
 */
public final class Amender {
    private static final Sql NAMED = Sql.load(Amender.class, "named-runs.sql");
    private static final Sql ON_DEVICES = Sql.load(Amender.class, "runs-on-devices.sql");
    private static final Sql REMOVED = Sql.load(Amender.class, "removed-run.sql");
    private static final String LATEST = "latest";
    private static final int SHORTEST_PART = 4;

    private final Archive archive;
    private final AmendmentLog log;
    private final Database database;
    private final LabelRules rules;

    public Amender(Archive archive, Database database, LabelRules rules) {
        this.archive = archive;
        this.log = archive.amendments();
        this.database = database;
        this.rules = rules;
    }

    /** Each word is a run's id, the start or the end of one, or latest. */
    public Amended remove(List<String> words) {
        return amend(() -> named(words).stream()
                .map(run -> {
                    RunInfo labels = labelsOf(run);
                    return new AmendedRun(run.text("run_id"), Lane.of(labels), labels, true);
                })
                .toList());
    }

    public Amended relabel(List<String> words, Relabelling change) {
        return amend(() -> relabelled(named(words), labels -> change.applyTo(labels, rules)));
    }

    /** Moves the runs that are stored under a name that has an alias. Those still on their way wait for the next call. */
    public Amended applyAliases() {
        return amend(() -> rules.deviceAliases().isEmpty()
                ? List.of()
                : relabelled(
                        database
                                .list(
                                        ON_DEVICES,
                                        row -> row,
                                        rules.deviceAliases().keySet())
                                .stream()
                                .filter(this::isJudged)
                                .toList(),
                        rules::withAlias));
    }

    /** Whether alerts, marks and judgements have followed. Cheap to poll. */
    public boolean isReplayed(Amended amended) {
        return amended.lanes().stream().allMatch(lane -> log.isReplayed(lane, amended.amendment()));
    }

    private Amended amend(Supplier<List<AmendedRun>> plan) {
        while (true) {
            long latest = log.latest();
            List<AmendedRun> runs = plan.get();
            if (runs.isEmpty()) {
                return new Amended(latest, List.of(), List.of());
            }
            if (log.append(latest + 1, runs)) {
                return new Amended(
                        latest + 1,
                        runs.stream().map(AmendedRun::runId).toList(),
                        runs.stream()
                                .flatMap(run -> Stream.of(run.from(), Lane.of(run.labels())))
                                .distinct()
                                .toList());
            }
        }
    }

    private static List<AmendedRun> relabelled(List<Row> runs, UnaryOperator<RunInfo> change) {
        List<AmendedRun> changed = new ArrayList<>();
        for (Row run : runs) {
            RunInfo before = labelsOf(run);
            RunInfo after = change.apply(before);
            if (!after.equals(before)) {
                changed.add(new AmendedRun(run.text("run_id"), Lane.of(before), after, false));
            }
        }
        return changed;
    }

    private List<Row> named(List<String> words) {
        Map<String, Row> candidates = new LinkedHashMap<>();
        database.forEach(NAMED, row -> candidates.put(row.text("run_id"), row), words);
        RunNames names =
                new RunNames(candidates.values().stream().map(RunRows::facts).toList());
        List<String> runIds = words.stream()
                .map(word ->
                        find(names, word).orElseThrow(() -> noSuchRun(word)).runId())
                .toList();
        List<Row> runs = candidates.values().stream()
                .filter(run -> runIds.contains(run.text("run_id")))
                .toList();
        runs.forEach(this::requireJudged);
        return runs;
    }

    private static Optional<LaneRun> find(RunNames names, String word) {
        if (word.length() < SHORTEST_PART) {
            throw new InputException("'%s' is too short for a run's id; give at least %d characters of it"
                    .formatted(word, SHORTEST_PART));
        }
        return word.equals(LATEST) ? names.select(word).stream().findAny() : names.withId(word);
    }

    private NoSuchRunException noSuchRun(String word) {
        return new NoSuchRunException(database.list(REMOVED, row -> row.text("run_id"), word).stream()
                .findAny()
                .map(runId -> "the run " + runId + " has been removed")
                .orElse("no run has the id " + word + "; 'clpulse runs' lists them"));
    }

    private void requireJudged(Row run) {
        if (!isJudged(run)) {
            throw new InputException(
                    "the run %s is still %s; wait for it, or send what a crash left with 'clpulse flush'"
                            .formatted(run.text("run_id"), run.get("ending") == null ? "running" : "being judged"));
        }
    }

    private boolean isJudged(Row run) {
        return archive.isJudged(run.text("run_id"), run.number("version"));
    }

    private static RunInfo labelsOf(Row run) {
        return RowRecords.read(run::get, new RunInfo());
    }
}
