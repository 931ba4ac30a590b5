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
import io.vertx.ext.web.Route;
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
        ofRun(router, "failures").handler(json(ONE_RUN, questions::failures));
        ofRun(router, "failed-tests").handler(json(ONE_RUN, tests::testsOfCause));
        ofRun(router, "open-tests").handler(json(ONE_RUN, tests::openTests));
        ofRun(router, "outline").handler(json(ONE_RUN, tests::outline));
        ofRun(router, "judgement").handler(json(ONE_RUN, questions::judgement));
        ofRun(router, "tests").handler(json(ONE_RUN, tests::summaries));
        ofRun(router, "test").handler(json(ONE_RUN, tests::execution));
        ofRun(router, "verdicts").handler(json(ONE_RUN, tests::verdicts));
        ofRun(router, "grid").handler(json(ONE_RUN, tests::grid));
        ofRun(router, "history").handler(json(COSTLY, tests::history));
        ofRun(router, "launches").handler(json(ONE_RUN, tests::launches));
        ofRun(router, "timings").handler(json(ONE_RUN, tests::timings));
        ofRun(router, "log").handler(json(ONE_RUN, logs::passage));
        ofRun(router, "log.txt").handler(download(logs::whole));
        ofRun(router, "findings").handler(json(ONE_RUN, evidence::findings));
        ofRun(router, "builds").handler(json(ONE_RUN, evidence::builds));
        ofRun(router, "api-errors").handler(json(ONE_RUN, evidence::apiErrors));
        ofRun(router, "stacks").handler(json(ONE_RUN, evidence::stacks));
        ofRun(router, "evidence/:hash").handler(download(evidence::content));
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

    /** Lets a request pass only if its run exists: "no failures" must never be the answer for a mistyped id. */
    public void requireRun(RoutingContext context) {
        String runId = context.pathParam("id");
        Future<Boolean> exists = runs.isKnown(runId)
                ? Future.succeededFuture(true)
                : queries.askRepeatable(context, CHEAP, () -> runs.isArchived(runId));
        exists.onFailure(context::fail).onSuccess(found -> {
            if (found) {
                context.next();
            } else {
                context.fail(RunRoutes.noSuchRun(runId));
            }
        });
    }

    private Route ofRun(Router router, String part) {
        return router.get(ROOT + "/runs/:id/" + part).handler(this::requireRun);
    }

    private Handler<RoutingContext> download(Function<RoutingContext, Download.Body> answer) {
        return context -> new Download(context, queries, limits).start(answer);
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
