package io.clpulse.query.archive;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.clpulse.processors.history.LaneRun;
import io.clpulse.query.history.Histories;
import io.clpulse.query.history.StoredRun;
import io.clpulse.query.history.WindowReader;
import io.clpulse.query.questions.Run;
import io.clpulse.query.questions.Scope;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.FailureMark;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.RunMemory;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The runs of some lanes, each with the facts that place it and as an answer shows it. */
final class StoredRuns {

    private final Database database;
    private final Map<String, Entry> byId = new TreeMap<>();

    private record Entry(StoredRun stored, Run run) {
        LaneRun facts() {
            return stored.facts();
        }

        static Entry of(StoredRun stored) {
            LaneRun facts = stored.facts();
            RunInfo info = facts.info();
            long verdicts = Stream.of(
                            stored.summary().getTestCounts(), stored.summary().getSubtestCounts())
                    .flatMap(counts -> counts.values().stream())
                    .mapToLong(Long::longValue)
                    .sum();
            return new Entry(
                    stored,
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

    private record OfLane(Lane lane) implements RunMemory.Question<Entry> {}

    private record WithIds(List<String> runIds) implements RunMemory.Question<Entry> {}

    private StoredRuns(Database database, List<Entry> runs) {
        this.database = database;
        runs.forEach(run -> byId.put(run.facts().runId(), run));
    }

    /** The database with only the scope's lane, if it has just one. */
    static Database narrowed(Database database, Scope scope) {
        return scope.lane()
                .map(lane -> database.ofLane(lane.suite(), lane.device()))
                .orElse(database);
    }

    static StoredRuns in(Database database, Scope scope) {
        Supplier<List<Entry>> read = () -> entries(narrowed(database, scope), scope);
        return new StoredRuns(
                database,
                scope.lane()
                        .map(lane -> database.memory().answer(new OfLane(lane), read))
                        .orElseGet(read));
    }

    /** Those of these runs that are in the scope. */
    static StoredRuns among(Database database, List<String> runIds, Scope scope) {
        return new StoredRuns(
                database,
                withIds(database, runIds).stream()
                        .filter(run -> scope.holds(run.facts().lane()))
                        .toList());
    }

    static Optional<Run> withId(Database database, String runId) {
        return withIds(database, List.of(runId)).stream().map(Entry::run).findAny();
    }

    /** The run's marks; none if there is no such run. */
    static List<FailureMark> marksOf(Database database, String runId) {
        return withIds(database, List.of(runId)).stream()
                .findAny()
                .map(run -> new Histories(database).marks(run.stored()))
                .orElse(List.of());
    }

    private static List<Entry> withIds(Database database, List<String> runIds) {
        return runIds.isEmpty()
                ? List.of()
                : database.memory().answer(new WithIds(runIds), () -> entries(database.ofRuns(runIds), Scope.ALL));
    }

    private static List<Entry> entries(Database database, Scope scope) {
        return StoredRun.in(database, scope.suite(), scope.device()).stream()
                .map(Entry::of)
                .toList();
    }

    static String id(Row row) {
        return row.text("run_id");
    }

    static List<String> ids(List<LaneRun> runs) {
        return runs.stream().map(LaneRun::runId).toList();
    }

    /** In the order they reached clpulse, which is that of their ids. */
    List<LaneRun> all() {
        return byId.values().stream().map(Entry::facts).toList();
    }

    /** Each lane's runs in its order; the lanes by suite and device. */
    static Map<Lane, List<LaneRun>> byLane(List<LaneRun> runs) {
        return runs.stream()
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

    /** The runs in a lane's window, oldest first. */
    List<LaneRun> window(Lane lane) {
        return new WindowReader(database).latest(ofLane(lane));
    }

    /** The main runs of its lane, itself, and the other changes on its branch; oldest first. */
    List<LaneRun> mainAndBranchOf(Run run) {
        boolean onBranch = facts(run.runId()).isChange() && run.branch() != null;
        return ofLane(run.lane()).stream()
                .filter(other -> !other.isChange()
                        || other.runId().equals(run.runId())
                        || (onBranch
                                && Objects.equals(run.branch(), other.info().getBranch())))
                .toList();
    }

    /** Empty for a run that was removed, or moved to another lane, after it was cited. */
    Optional<LaneRun> cited(@Nullable String runId) {
        return Optional.ofNullable(runId).map(byId::get).map(Entry::facts);
    }

    LaneRun facts(String runId) {
        return require(runId).facts();
    }

    /** The notices that decide its outcome. */
    List<Notice> notices(LaneRun run) {
        return require(run.runId()).stored().summary().getNotices();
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

    static InputException noSuchRun(String reference) {
        return new InputException("no run has the id " + reference + "; clpulse runs lists them");
    }
}
