package io.clpulse.server.web.api;

import io.clpulse.query.archive.ArchiveQuestions;
import io.clpulse.query.questions.Questions;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.web.http.Json;
import io.clpulse.server.web.http.ServerLimits;
import io.clpulse.server.web.live.RecentRuns;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.WorkerExecutor;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.Map;
import java.util.function.Function;

/** The routes that the archive answers. A few threads run their queries, so that they cannot starve the pipeline. */
public final class ArchiveApi implements AutoCloseable {
    private static final String ROOT = "/api/v1";
    private static final int QUERY_THREADS = 4;

    private final WorkerExecutor queries;
    private final ServerLimits limits;
    private final RunRoutes runs;
    private final TestRoutes tests;
    private final LogRoutes logs;
    private final EvidenceRoutes evidence;
    private final QuestionRoutes questions;
    private final AlertRoutes alerts;

    public ArchiveApi(Pipeline pipeline, RecentRuns recent, ServerLimits limits) {
        Questions archived = new ArchiveQuestions(pipeline.database());
        this.queries = pipeline.vertx().createSharedWorkerExecutor("clpulse-web-query", QUERY_THREADS);
        this.limits = limits;
        this.runs = new RunRoutes(archived, pipeline.archive(), recent);
        this.tests = new TestRoutes(archived);
        this.logs = new LogRoutes(archived);
        this.evidence = new EvidenceRoutes(archived);
        this.questions = new QuestionRoutes(archived);
        this.alerts = new AlertRoutes(archived, pipeline.archive());
    }

    public void mount(Router router) {
        router.get(ROOT + "/runs").handler(json(runs::list));
        router.get(ROOT + "/lanes").handler(json(runs::lanes));
        router.get(ROOT + "/jobs").handler(json(runs::jobs));
        router.get(ROOT + "/runs/:id").handler(json(runs::one));
        ofRun(router, "failures").handler(json(questions::failures));
        ofRun(router, "judgement").handler(json(questions::judgement));
        ofRun(router, "tests").handler(json(tests::summaries));
        ofRun(router, "test").handler(json(tests::execution));
        ofRun(router, "verdicts").handler(json(tests::verdicts));
        ofRun(router, "grid").handler(json(tests::grid));
        ofRun(router, "history").handler(json(tests::history));
        ofRun(router, "launches").handler(json(tests::launches));
        ofRun(router, "timings").handler(json(tests::timings));
        ofRun(router, "log").handler(json(logs::tail));
        ofRun(router, "log.txt").handler(download(logs::whole));
        ofRun(router, "findings").handler(json(evidence::findings));
        ofRun(router, "builds").handler(json(evidence::builds));
        ofRun(router, "api-errors").handler(json(evidence::apiErrors));
        ofRun(router, "stacks").handler(json(evidence::stacks));
        ofRun(router, "evidence/:hash").handler(download(evidence::content));
        router.get(ROOT + "/flaky").handler(json(questions::flaky));
        router.get(ROOT + "/trends").handler(json(questions::trends));
        router.get(ROOT + "/diff").handler(json(questions::diff));
        router.get(ROOT + "/alerts").handler(json(alerts::list));
        router.get(ROOT + "/alerts/:id").handler(json(alerts::one));
        router.get(ROOT + "/alerts/:id/tests").handler(json(alerts::tests));
        router.get(ROOT + "/alerts/:id/findings").handler(json(alerts::findings));
        router.post(ROOT + "/alerts/:id/ack").handler(json(alerts::acknowledge));
        router.post(ROOT + "/alerts/:id/mute").handler(json(alerts::mute));
        router.post(ROOT + "/alerts/:id/clear").handler(json(alerts::clear));
    }

    /** Lets a request pass only if its run exists: "no failures" must never be the answer for a mistyped id. */
    public void requireRun(RoutingContext context) {
        String runId = context.pathParam("id");
        Future<Boolean> exists = runs.isKnown(runId)
                ? Future.succeededFuture(true)
                : queries.executeBlocking(() -> runs.isArchived(runId), false);
        exists.onFailure(context::fail).onSuccess(found -> {
            if (found) {
                context.next();
            } else {
                context.fail(RunRoutes.noSuchRun(runId));
            }
        });
    }

    @Override
    public void close() {
        queries.close();
    }

    private Route ofRun(Router router, String part) {
        return router.get(ROOT + "/runs/:id/" + part).handler(this::requireRun);
    }

    private Handler<RoutingContext> download(Function<RoutingContext, Download.Body> answer) {
        return context -> new Download(context, queries, limits).start(answer);
    }

    private Handler<RoutingContext> json(Function<RoutingContext, Object> answer) {
        return context -> queries.executeBlocking(
                        () -> context.response().closed() ? Map.of() : answer.apply(context), false)
                .onSuccess(value -> Json.send(context.response(), value))
                .onFailure(context::fail);
    }
}
