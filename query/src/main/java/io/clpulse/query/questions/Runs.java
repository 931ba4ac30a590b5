package io.clpulse.query.questions;

import io.clpulse.schemas.problem.InputException;
import io.clpulse.storage.Database;
import io.clpulse.storage.Sql;
import java.util.List;
import java.util.Optional;

/** Finds runs. */
public final class Runs {
    private static final Sql RUNS = Sql.load(Runs.class, "runs.sql");

    private final Database database;

    public Runs(Database database) {
        this.database = database;
    }

    /** In the order they reached clpulse, which is that of their ids. */
    public List<Run> in(Scope scope) {
        return database.list(RUNS, Run::of, scope.suite(), scope.device(), null);
    }

    public Optional<Run> byId(String runId) {
        return database.list(RUNS, Run::of, null, null, runId).stream().findAny();
    }

    /** Takes an id, the start or the end of one, or {@code latest}. Throws an InputException unless that is one run. */
    public Run find(String reference, Scope scope) {
        List<Run> runs = atLeastOne(scope);
        if (reference.equals("latest")) {
            return runs.get(runs.size() - 1);
        }
        return withId(reference, runs)
                .orElseThrow(() -> new InputException("no run has the id " + reference + "; clpulse runs lists them"));
    }

    static Optional<Run> withId(String reference, List<Run> runs) {
        List<Run> matches = runs.stream()
                .filter(run -> run.runId().startsWith(reference) || run.runId().endsWith(reference))
                .toList();
        if (matches.size() > 1) {
            throw new InputException(reference + " fits the ids of " + matches.size() + " runs; give more of the id");
        }
        return matches.stream().findAny();
    }

    /** As {@link #in}, but an InputException says why when there is none. */
    public List<Run> atLeastOne(Scope scope) {
        List<Run> runs = in(scope);
        if (runs.isEmpty()) {
            throw new InputException(
                    scope.equals(Scope.ALL)
                            ? "the archive holds no runs; add one with clpulse run, exec or ingest, or check --data"
                            : "no run has that suite and device; clpulse runs lists them");
        }
        return runs;
    }
}
