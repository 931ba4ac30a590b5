package io.clpulse.server.web.api;

import static io.clpulse.server.web.http.Cost.CHEAP;
import static io.clpulse.server.web.http.Cost.COSTLY;
import static io.clpulse.server.web.http.Cost.ONE_RUN;

import io.clpulse.query.archive.AlertEntries;
import io.clpulse.query.archive.ArchiveQuestions;
import io.clpulse.query.archive.TriageViews;
import io.clpulse.query.questions.Questions;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.web.http.Cost;
import io.clpulse.server.web.http.Json;
import io.clpulse.server.web.http.QueryThreads;
import io.clpulse.server.web.http.ServerLimits;
import io.clpulse.server.web.live.RecentRuns;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.function.Function;

/** The routes that the archive answers. Each says what it may cost. */
public final class ArchiveApi {
    private static final String ROOT = "/api/v1";

    private final QueryThreads queries;
    private final ServerLimits limits;
    private final RunRoutes runs;
    private final TestRoutes tests;
    private final TriageRoutes triage;
    private final LogRoutes logs;
    private final EvidenceRoutes evidence;
    private final QuestionRoutes questions;
    private final AlertRoutes alerts;
    private final RelayedQuestions relayed;

    public ArchiveApi(Pipeline pipeline, RecentRuns recent, ServerLimits limits, QueryThreads queries) {
        Questions archived = new ArchiveQuestions(pipeline.database());
        Questions costly = new ArchiveQuestions(pipeline.database().costly());
        this.queries = queries;
        this.limits = limits;
        this.runs = new RunRoutes(archived, pipeline.archive(), recent);
        this.tests = new TestRoutes(costly, pipeline.database().costly());
        this.triage = new TriageRoutes(new TriageViews(pipeline.database().costly()));
        this.logs = new LogRoutes(costly);
        this.evidence = new EvidenceRoutes(costly);
        this.questions = new QuestionRoutes(costly);
        this.alerts = new AlertRoutes(archived, new AlertEntries(pipeline.database()), pipeline.archive());
        this.relayed = new RelayedQuestions(archived, costly, pipeline, queries, limits);
    }

    public void mount(Router router) {
        router.get(ROOT + "/runs").handler(json(CHEAP, runs::list));
        router.get(ROOT + "/lanes").handler(json(CHEAP, runs::lanes));
        router.get(ROOT + "/jobs").handler(json(CHEAP, runs::jobs));
        router.get(ROOT + "/runs/:id").handler(json(CHEAP, runs::one));
        partOfRun(router, "failures", ONE_RUN, questions::failures);
        partOfRun(router, "failed-tests", ONE_RUN, tests::testsOfCause);
        partOfRun(router, "open-tests", ONE_RUN, tests::openTests);
        partOfRun(router, "outline", ONE_RUN, tests::outline);
        partOfRun(router, "judgement", ONE_RUN, questions::judgement);
        partOfRun(router, "tests", ONE_RUN, tests::summaries);
        partOfRun(router, "test", ONE_RUN, tests::execution);
        partOfRun(router, "verdicts", ONE_RUN, tests::verdicts);
        partOfRun(router, "grid", ONE_RUN, tests::grid);
        partOfRun(router, "history", COSTLY, tests::history);
        partOfRun(router, "launches", ONE_RUN, tests::launches);
        partOfRun(router, "timings", ONE_RUN, tests::timings);
        partOfRun(router, "log", ONE_RUN, logs::passage);
        fileOfRun(router, "log.txt", logs::whole);
        partOfRun(router, "findings", ONE_RUN, evidence::findings);
        partOfRun(router, "builds", ONE_RUN, evidence::builds);
        partOfRun(router, "api-errors", ONE_RUN, evidence::apiErrors);
        partOfRun(router, "stacks", ONE_RUN, evidence::stacks);
        fileOfRun(router, "evidence/:hash", evidence::content);
        router.get(ROOT + "/flaky").handler(json(COSTLY, questions::flaky));
        router.get(ROOT + "/trends").handler(json(COSTLY, questions::trends));
        router.get(ROOT + "/diff").handler(json(COSTLY, questions::diff));
        mountTriage(router);
        mountAlerts(router);
        relayed.mount(router, ROOT);
    }

    /** These read a little of many runs, so they must not wait behind the questions about whole lanes. */
    private void mountTriage(Router router) {
        router.get(ROOT + "/build").handler(json(ONE_RUN, triage::build));
        router.get(ROOT + "/build/causes").handler(json(ONE_RUN, triage::causes));
        router.get(ROOT + "/build/failed-tests").handler(json(ONE_RUN, triage::testsOfCause));
        router.get(ROOT + "/test/suites").handler(json(ONE_RUN, triage::suites));
        router.get(ROOT + "/test/results").handler(json(ONE_RUN, triage::results));
        router.get(ROOT + "/test/times").handler(json(ONE_RUN, triage::times));
        router.get(ROOT + "/kernel/tests").handler(json(ONE_RUN, triage::kernelTests));
        router.get(ROOT + "/kernel/programs").handler(json(ONE_RUN, triage::kernelPrograms));
        router.get(ROOT + "/kernel/findings").handler(json(ONE_RUN, triage::kernelFindings));
        router.get(ROOT + "/search").handler(json(ONE_RUN, triage::search));
    }

    private void mountAlerts(Router router) {
        router.get(ROOT + "/alert-entries").handler(json(CHEAP, alerts::entries));
        router.get(ROOT + "/delivery-faults").handler(json(CHEAP, alerts::deliveryFaults));
        router.get(ROOT + "/alerts/:id/entry").handler(json(CHEAP, alerts::entry));
        router.get(ROOT + "/alerts/:id/history").handler(json(CHEAP, alerts::history));
        router.post(ROOT + "/alerts/:id/note").handler(change(alerts::note));
        router.get(ROOT + "/alerts").handler(json(CHEAP, alerts::list));
        router.get(ROOT + "/alerts/:id").handler(json(CHEAP, alerts::one));
        router.get(ROOT + "/alerts/:id/tests").handler(json(ONE_RUN, alerts::tests));
        router.get(ROOT + "/alerts/:id/findings").handler(json(ONE_RUN, alerts::findings));
        router.post(ROOT + "/alerts/:id/ack").handler(change(alerts::acknowledge));
        router.post(ROOT + "/alerts/:id/mute").handler(change(alerts::mute));
        router.post(ROOT + "/alerts/:id/clear").handler(change(alerts::clear));
    }

    /** Lets a request pass only if its run exists. */
    public void requireRun(RoutingContext context) {
        String runId = context.pathParam("id");
        // A known run takes no query, so many streams can reconnect at once without being refused.
        Future<String> exists = runs.isKnown(runId)
                ? context.vertx().executeBlocking(() -> runs.require(runId), false)
                : queries.askRepeatable(context, CHEAP, () -> runs.require(runId));
        exists.onFailure(context::fail).onSuccess(found -> context.next());
    }

    /** The check and the answer are one read, so that both are done while a bucket is asked for news. */
    private void partOfRun(Router router, String part, Cost cost, Function<RoutingContext, Object> answer) {
        router.get(ROOT + "/runs/:id/" + part).handler(json(cost, context -> {
            runs.require(context.pathParam("id"));
            return answer.apply(context);
        }));
    }

    private void fileOfRun(Router router, String part, Function<RoutingContext, Download.Body> answer) {
        router.get(ROOT + "/runs/:id/" + part)
                .handler(this::requireRun)
                .handler(context -> new Download(context, queries, limits).start(answer));
    }

    private Handler<RoutingContext> json(Cost cost, Function<RoutingContext, Object> answer) {
        return context -> queries.askRepeatable(context, cost, () -> Json.encode(answer.apply(context)))
                .onSuccess(json -> Json.sendEncoded(context.response(), json))
                .onFailure(context::fail);
    }

    /** A change to the archive is never interrupted. */
    private static Handler<RoutingContext> change(Function<RoutingContext, Object> answer) {
        return context -> context.vertx()
                .executeBlocking(() -> answer.apply(context), false)
                .onSuccess(value -> Json.send(context.response(), value))
                .onFailure(context::fail);
    }
}
