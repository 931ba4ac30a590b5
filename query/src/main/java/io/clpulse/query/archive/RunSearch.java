package io.clpulse.query.archive;

import io.clpulse.processors.history.RunNames;
import io.clpulse.query.history.RunRows;
import io.clpulse.query.questions.ListedRun;
import io.clpulse.query.questions.Run;
import io.clpulse.query.questions.RunFilter;
import io.clpulse.query.questions.Scope;
import io.clpulse.query.questions.Slice;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.RunMemory;
import io.clpulse.storage.Sql;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds runs by their labels. It picks ids from a few columns first, and reads only those runs whole. */
final class RunSearch {
    private static final Sql LIKE = Sql.load(RunSearch.class, "runs-like.sql");

    /** To name more runs than this costs more than it saves. */
    private static final int MOST_IDS = 12_000;

    private static final int SPARE_IDS = 20;

    private final Database database;

    private record Listing(RunFilter filter, Slice slice) implements RunMemory.Question<ListedRun> {}

    private record Like(
            Scope scope, @Nullable String word, @Nullable String part) implements RunMemory.Question<String> {}

    RunSearch(Database database) {
        this.database = database;
    }

    List<ListedRun> list(RunFilter filter, Slice slice) {
        return database.memory().answer(new Listing(filter, slice), () -> search(filter, slice));
    }

    /** A run's earlier versions can match where its latest does not, but they are much cheaper to search. */
    private List<ListedRun> search(RunFilter filter, Slice slice) {
        long wanted = (long) slice.offset() + slice.limit() + SPARE_IDS;
        Database scope = StoredRuns.narrowed(database, filter.scope());
        if (wanted > MOST_IDS) {
            return page(scope, filter, slice);
        }
        List<String> ids = RunRows.ids(scope, filter, true, wanted);
        List<ListedRun> runs = page(database.ofRuns(ids), filter, slice);
        return ids.size() < wanted || runs.size() == slice.limit()
                ? runs
                : page(database.ofRuns(RunRows.ids(scope, filter, false, wanted)), filter, slice);
    }

    /** Takes an id, the start or the end of one, or {@code latest}. */
    Run find(String reference, Scope scope) {
        if (reference.equals("latest")) {
            return latest(scope);
        }
        StoredRuns runs = withWholeId(reference, scope).orElseGet(() -> like(scope, null, null, reference));
        return runs.shown(new RunNames(runs.all()).withId(reference).orElseThrow(() -> {
            requireARun(scope);
            return StoredRuns.noSuchRun(reference);
        }));
    }

    /** The last to arrive. Throws an InputException if there is none. */
    Run latest(Scope scope) {
        return lastId(scope).flatMap(id -> StoredRuns.withId(database, id)).orElseThrow(scope::withoutRuns);
    }

    void requireARun(Scope scope) {
        if (lastId(scope).isEmpty()) {
            throw scope.withoutRuns();
        }
    }

    /** Some runs that hold all that {@link RunNames} could choose for a word other than {@code latest}. */
    StoredRuns candidates(String word, Scope scope) {
        String value = word.substring(word.indexOf(':') + 1);
        String part = word.startsWith("run:") || word.startsWith("revision:") ? value : word;
        return withWholeId(part, scope)
                .orElseGet(() -> like(scope, word, value, word.length() < RunNames.SHORTEST_PREFIX ? null : part));
    }

    private Optional<StoredRuns> withWholeId(String runId, Scope scope) {
        return Optional.of(StoredRuns.among(database, List.of(runId), scope))
                .filter(runs -> !runs.all().isEmpty());
    }

    private StoredRuns like(Scope scope, @Nullable String word, @Nullable String value, @Nullable String part) {
        List<String> ids = database.memory()
                .answer(
                        new Like(scope, word, part),
                        () -> StoredRuns.narrowed(database, scope)
                                .list(LIKE, StoredRuns::id, MOST_IDS, word, value, part));
        return ids.size() < MOST_IDS ? StoredRuns.among(database, ids, scope) : StoredRuns.in(database, scope);
    }

    private Optional<String> lastId(Scope scope) {
        return list(RunFilter.of(scope), Slice.first(1)).stream()
                .map(ListedRun::runId)
                .findAny();
    }

    static List<ListedRun> page(Database runs, RunFilter filter, Slice slice) {
        return RunRows.list(runs, RunSearch::listed, filter, null, slice);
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
