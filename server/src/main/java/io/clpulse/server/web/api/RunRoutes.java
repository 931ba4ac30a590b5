package io.clpulse.server.web.api;

import static java.util.Objects.requireNonNull;

import io.clpulse.processors.history.Branches;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.server.web.http.Query;
import io.clpulse.server.web.http.Refusal;
import io.clpulse.server.web.live.RecentRuns;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Database;
import io.vertx.ext.web.RoutingContext;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs, and the lanes and jobs that they make up. */
final class RunRoutes {
    private final Archive archive;
    private final RecentRuns recent;
    private final Statement list;
    private final Statement one;
    private final Statement exists;
    private final Statement lanes;
    private final Statement jobs;

    RunRoutes(Database database, Archive archive, RecentRuns recent) {
        this.archive = archive;
        this.recent = recent;
        this.list = new Statement(database, "runs.sql");
        this.one = new Statement(database, "run.sql");
        this.exists = new Statement(database, "run-exists.sql");
        this.lanes = new Statement(database, "lanes.sql");
        this.jobs = new Statement(database, "jobs.sql");
    }

    static Refusal noSuchRun(String runId) {
        return Refusal.notFound("no run has the id " + runId);
    }

    /** Whether the run is known to exist without asking the archive. */
    boolean isKnown(String runId) {
        return recent.knows(runId);
    }

    boolean isArchived(String runId) {
        boolean found = !exists.rows(runId).isEmpty();
        if (found) {
            recent.add(runId);
        }
        return found;
    }

    Object list(RoutingContext context) {
        Query query = Query.paged(context, "search", "suite", "device", "job", "outcome");
        return list.page(
                query.paging(),
                query.text("search"),
                query.text("suite"),
                query.text("device"),
                query.text("job"),
                query.choice("outcome", Query.namesOf(Outcome.values())));
    }

    /** The topic has a summary before the archive does, so the newer of the two is the answer. */
    Object one(RoutingContext context) {
        Query.of(context);
        String runId = context.pathParam("id");
        Optional<Map<String, @Nullable Object>> archived =
                one.rows(runId).stream().findAny();
        Map<String, @Nullable Object> run = new LinkedHashMap<>(recent.newerThan(
                        runId, archived.map(row -> number(row, "version")).orElse(-1L))
                .or(() -> archived)
                .orElseThrow(() -> noSuchRun(runId)));
        recent.add(runId);
        run.put("settled", run.get("ending") != null && archive.isSettled(runId, number(run, "last_seq")));
        return run;
    }

    Object lanes(RoutingContext context) {
        return lanes.page(Query.paged(context).paging(), Branches.MAIN);
    }

    Object jobs(RoutingContext context) {
        return jobs.page(Query.paged(context).paging());
    }

    private static long number(Map<String, @Nullable Object> row, String column) {
        return ((Number) requireNonNull(row.get(column))).longValue();
    }
}
