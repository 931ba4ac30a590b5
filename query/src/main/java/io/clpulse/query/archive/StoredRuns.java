package io.clpulse.query.archive;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.clpulse.processors.history.LaneRun;
import io.clpulse.processors.history.RunNames;
import io.clpulse.query.history.RunRows;
import io.clpulse.query.history.StoredRun;
import io.clpulse.query.history.WindowReader;
import io.clpulse.query.questions.ListedRun;
import io.clpulse.query.questions.Run;
import io.clpulse.query.questions.RunFilter;
import io.clpulse.query.questions.Scope;
import io.clpulse.query.questions.Slice;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The runs of some lanes, each with the facts that place it and as an answer shows it. */
final class StoredRuns {

    private final Database database;
    private final Map<String, Entry> byId = new TreeMap<>();

    private record Entry(LaneRun facts, Run run) {
        static Entry of(StoredRun stored) {
            LaneRun facts = stored.facts();
            RunInfo info = facts.info();
            long verdicts = Stream.of(
                            stored.summary().getTestCounts(), stored.summary().getSubtestCounts())
                    .flatMap(counts -> counts.values().stream())
                    .mapToLong(Long::longValue)
                    .sum();
            return new Entry(
                    facts,
                    new Run(
                            facts.runId(),
                            facts.lane().suite(),
                            facts.lane().device(),
                            info.getSource(),
                            info.getJob(),
                            facts.revision(),
                            facts.position(),
                            info.getBranch(),
                            info.getDriverVersion(),
                            info.getSuiteVersion(),
                            facts.startedAt(),
                            Names.of(stored.summary().getOutcome()),
                            facts.ending() == null ? null : Names.of(facts.ending()),
                            verdicts));
        }
    }

    private StoredRuns(Database database, List<StoredRun> runs) {
        this.database = database;
        runs.forEach(run -> byId.put(run.facts().runId(), Entry.of(run)));
    }

    static StoredRuns in(Database database, Scope scope) {
        return new StoredRuns(database, StoredRun.in(database, scope.suite(), scope.device()));
    }

    /** As {@link #in}, but an InputException says why when there is none. */
    static StoredRuns atLeastOne(Database database, Scope scope) {
        StoredRuns runs = in(database, scope);
        if (runs.byId.isEmpty()) {
            throw scope.withoutRuns();
        }
        return runs;
    }

    static Optional<Run> withId(Database database, String runId) {
        return StoredRun.byId(database, runId).map(Entry::of).map(Entry::run);
    }

    static List<ListedRun> list(Database database, RunFilter filter, Slice slice) {
        return RunRows.list(database, StoredRuns::listed, filter, null, slice);
    }

    static List<String> ids(List<LaneRun> runs) {
        return runs.stream().map(LaneRun::runId).toList();
    }

    /** In the order they reached clpulse, which is that of their ids. */
    List<LaneRun> all() {
        return byId.values().stream().map(Entry::facts).toList();
    }

    /** Each lane's runs in its order; the lanes by suite and device. */
    Map<Lane, List<LaneRun>> byLane() {
        return all().stream()
                .sorted(LaneRun.ORDER)
                .collect(groupingBy(LaneRun::lane, () -> new TreeMap<>(comparing(Lane::key)), toList()));
    }

    /** In its order. */
    List<LaneRun> ofLane(Lane lane) {
        return all().stream()
                .filter(run -> run.lane().equals(lane))
                .sorted(LaneRun.ORDER)
                .toList();
    }

    /** The runs in the window of each lane that has a history, oldest first. */
    List<List<LaneRun>> windows() {
        return windows(lane -> true);
    }

    /** Each window costs a query. */
    List<List<LaneRun>> windows(Predicate<Lane> wanted) {
        return byLane().values().stream()
                .filter(runs -> wanted.test(runs.get(0).lane()))
                .map(new WindowReader(database)::latest)
                .filter(window -> !window.isEmpty())
                .toList();
    }

    /** The main runs of its lane, itself, and the other changes on its branch; oldest first. */
    List<LaneRun> mainAndBranchOf(Run run) {
        boolean onBranch = facts(run).isChange() && run.branch() != null;
        return ofLane(run.lane()).stream()
                .filter(other -> !other.isChange()
                        || other.runId().equals(run.runId())
                        || (onBranch
                                && Objects.equals(run.branch(), other.info().getBranch())))
                .toList();
    }

    /** Takes an id, the start or the end of one, or {@code latest}. */
    Run find(String reference) {
        RunNames names = new RunNames(all());
        Optional<LaneRun> found =
                reference.equals("latest") ? names.select(reference).stream().findAny() : names.withId(reference);
        return shown(found.orElseThrow(() -> noSuchRun(reference)));
    }

    /** Empty for a run that was removed, or moved to another lane, after it was cited. */
    Optional<LaneRun> cited(@Nullable String runId) {
        return Optional.ofNullable(runId).map(byId::get).map(Entry::facts);
    }

    LaneRun facts(Run run) {
        return require(run.runId()).facts();
    }

    Run shown(LaneRun run) {
        return require(run.runId()).run();
    }

    private Entry require(String runId) {
        Entry entry = byId.get(runId);
        if (entry == null) {
            throw noSuchRun(runId);
        }
        return entry;
    }

    private static InputException noSuchRun(String reference) {
        return new InputException("no run has the id " + reference + "; clpulse runs lists them");
    }

    private static ListedRun listed(Row row) {
        return new ListedRun(
                row.text("run_id"),
                row.textOrNull("source"),
                row.textOrNull("job"),
                row.text("suite"),
                row.textOrNull("host"),
                row.text("device"),
                row.textOrNull("driver_version"),
                row.textOrNull("revision"),
                row.numberOrNull("position"),
                row.textOrNull("branch"),
                row.textOrNull("base"),
                row.textOrNull("selection"),
                row.instantOrNull("started_at"),
                row.instant("last_event_at"),
                row.text("outcome"),
                row.textOrNull("ending"),
                row.numberOrNull("planned_tests"),
                AnswerRows.counts(row, "test_counts"),
                row.number("flaky_tests"),
                row.numberOrNull("traced_launches"));
    }
}
