package io.clpulse.server.web.api;

import static java.util.Objects.requireNonNull;

import io.clpulse.query.questions.Questions;
import io.clpulse.query.questions.RunFilter;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.server.web.http.Paging;
import io.clpulse.server.web.http.Query;
import io.clpulse.server.web.http.Refusal;
import io.clpulse.server.web.live.RecentRuns;
import io.clpulse.storage.Archive;
import io.vertx.ext.web.RoutingContext;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs, and the lanes and jobs that they make up. */
final class RunRoutes {
    private final Archive archive;
    private final RecentRuns recent;
    private final Questions questions;

    RunRoutes(Questions questions, Archive archive, RecentRuns recent) {
        this.archive = archive;
        this.recent = recent;
        this.questions = questions;
    }

    private static Refusal noSuchRun(String runId) {
        return Refusal.notFound("no run has the id " + runId);
    }

    /** Whether the run has been seen, though it may have been removed since. */
    boolean isKnown(String runId) {
        return recent.knows(runId);
    }

    /** Gives the id back if its run exists: "no failures" must never be the answer for a mistyped one. */
    String require(String runId) {
        refuseRemoved(runId);
        if (!isKnown(runId) && questions.run(runId).isEmpty()) {
            throw noSuchRun(runId);
        }
        recent.add(runId);
        return runId;
    }

    Object list(RoutingContext context) {
        Query query = Query.paged(context, "search", "suite", "device", "job", "outcome");
        Paging paging = query.paging();
        String outcome = query.choice("outcome", Query.namesOf(Outcome.values()));
        RunFilter filter = new RunFilter(
                QuestionRoutes.scope(query),
                query.text("job"),
                null,
                null,
                outcome == null ? null : Names.parse(Outcome.class, outcome),
                query.text("search"));
        return paging.of(questions.runs(filter, paging.slice()));
    }

    /** The topic has a summary before the archive does, so the newer of the two is the answer. */
    Object one(RoutingContext context) {
        Query.of(context);
        String runId = context.pathParam("id");
        refuseRemoved(runId);
        Optional<Map<String, @Nullable Object>> archived =
                questions.summary(runId).objects().stream().findAny();
        Map<String, @Nullable Object> run = new LinkedHashMap<>(recent.newerThan(
                        runId, archived.map(row -> number(row, "version")).orElse(-1L))
                .or(() -> archived)
                .orElseThrow(() -> noSuchRun(runId)));
        recent.add(runId);
        run.put("settled", run.get("ending") != null && archive.isSettled(runId, number(run, "last_seq")));
        return run;
    }

    Object lanes(RoutingContext context) {
        Paging paging = Query.paged(context).paging();
        return paging.of(questions.lanes(paging.slice()));
    }

    Object jobs(RoutingContext context) {
        Paging paging = Query.paged(context).paging();
        return paging.of(questions.jobs(paging.slice()));
    }

    /** Runs are also known from the topics, where a removed one stays. */
    private void refuseRemoved(String runId) {
        if (archive.amendments().isRemoved(runId)) {
            throw Refusal.notFound("the run " + runId + " has been removed");
        }
    }

    private static long number(Map<String, @Nullable Object> row, String column) {
        return ((Number) requireNonNull(row.get(column))).longValue();
    }
}
