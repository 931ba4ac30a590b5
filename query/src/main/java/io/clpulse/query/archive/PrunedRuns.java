package io.clpulse.query.archive;

import io.clpulse.schemas.problem.InputException;
import io.clpulse.storage.Database;
import io.clpulse.storage.Sql;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Keeps a run whose verdicts were pruned from looking like one without failures. A run is marked before its rows go, so
 * the mark is read again after an answer from its verdicts.
 */
final class PrunedRuns {
    private static final Sql FROM_SUMMARIES = Sql.load(PrunedRuns.class, "pruned-failures.sql");
    private static final String NOTE = "This run's verdicts were pruned. Its counts and failures come from its"
            + " summaries, which keep no output, stacks or single executions.";

    private PrunedRuns() {}

    /** Asks a query that reads only the verdicts that went wrong, for which the summaries can stand in. */
    static <T> T aboutFailures(Database database, List<String> runIds, Sql sql, Function<Sql, T> ask) {
        return either(
                database,
                runIds,
                () -> ask.apply(sql),
                () -> ask.apply(Sql.of(FROM_SUMMARIES.text().formatted(sql.text()))));
    }

    /** For a question that only the verdicts themselves can answer. */
    static <T> T unlessPruned(Database database, String runId, Supplier<T> answer) {
        return either(database, List.of(runId), answer, () -> {
            throw new InputException(
                    "the verdicts of run %s were pruned; its tests and failures are still listed".formatted(runId));
        });
    }

    static <T> T either(Database database, List<String> runIds, Supplier<T> whole, Supplier<T> pruned) {
        if (runIds.stream().anyMatch(database.prunings()::tookVerdictsOf)) {
            return pruned.get();
        }
        T answer = whole.get();
        return runIds.stream().anyMatch(database.prunings()::tookVerdictsOf) ? pruned.get() : answer;
    }

    static List<String> withNote(Database database, String runId, List<String> notes) {
        return database.prunings().tookVerdictsOf(runId)
                ? Stream.concat(Stream.of(NOTE), notes.stream()).toList()
                : notes;
    }
}
