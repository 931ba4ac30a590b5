package io.clpulse.server.web.api;

import static java.util.Objects.requireNonNullElse;

import io.clpulse.query.archive.AlertDecisions;
import io.clpulse.query.questions.AlertDecision;
import io.clpulse.query.questions.Questions;
import io.clpulse.query.remote.AnswerBuffer;
import io.clpulse.query.remote.Question;
import io.clpulse.query.remote.QuestionWire;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.web.http.Cost;
import io.clpulse.server.web.http.Query;
import io.clpulse.server.web.http.QueryThreads;
import io.clpulse.server.web.http.Refusal;
import io.clpulse.server.web.http.ServerLimits;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Puts the questions of a command with --server to the archive. An answer is whole, whatever a page would hold. */
final class RelayedQuestions {
    private static final int SENT_AT_ONCE_BYTES = 1 << 20;
    private static final int LARGEST_DECISION_BYTES = 1 << 20;

    private static final Set<Class<?>> CHEAP = Set.of(
            Question.ListRuns.class,
            Question.ListLanes.class,
            Question.LaneNames.class,
            Question.Jobs.class,
            Question.FindRun.class,
            Question.RunWithId.class,
            Question.RunSummary.class,
            Question.ListAlerts.class,
            Question.AlertWithId.class,
            Question.FindAlert.class);

    private static final Set<Class<?>> COSTLY = Set.of(
            Question.PastResults.class,
            Question.Compare.class,
            Question.Classes.class,
            Question.ExpectationLines.class,
            Question.ListTrends.class);

    private final Questions questions;
    private final Questions costly;
    private final Pipeline pipeline;
    private final QueryThreads queries;
    private final ServerLimits limits;

    RelayedQuestions(
            Questions questions, Questions costly, Pipeline pipeline, QueryThreads queries, ServerLimits limits) {
        this.questions = questions;
        this.costly = costly;
        this.pipeline = pipeline;
        this.queries = queries;
        this.limits = limits;
    }

    /** A question is a GET, so that the read token may ask it. */
    void mount(Router router, String root) {
        router.get(root + QuestionWire.QUESTIONS + ":name").handler(this::answer);
        router.post(root + QuestionWire.ALERT_DECISIONS)
                .handler(BodyHandler.create(false).setBodyLimit(LARGEST_DECISION_BYTES))
                .handler(this::decide);
    }

    private void answer(RoutingContext context) {
        String name = context.pathParam("name");
        String json = Query.of(context, "with").required("with");
        Question<?> question = understood(() -> QuestionWire.question(name, json))
                .orElseThrow(() -> Refusal.notFound("this server knows no question '" + name + "'"));
        AnswerBuffer answer = new AnswerBuffer(pipeline.folder().root());
        context.addEndHandler(ended -> answer.close());
        queries.ask(context, costOf(question), () -> {
                    QuestionWire.writeAnswer(question, costOf(question) == Cost.CHEAP ? questions : costly, answer);
                    return answer.read();
                })
                .onFailure(context::fail)
                .onSuccess(bytes -> answer.inMemory()
                        .ifPresentOrElse(
                                whole -> context.response()
                                        .putHeader(HttpHeaders.CONTENT_TYPE, QuestionWire.ANSWER_TYPE)
                                        .end(Buffer.buffer(whole)),
                                () -> new Download(context, queries, limits)
                                        .send(new Download.Body(QuestionWire.ANSWER_TYPE, null, () -> next(bytes)))));
    }

    /** It changes nothing unless every id is right, and is never interrupted. */
    private void decide(RoutingContext context) {
        Query.of(context);
        AlertDecision decision = understood(
                () -> QuestionWire.decode(requireNonNullElse(context.body().asString(), ""), AlertDecision.class));
        context.vertx()
                .executeBlocking(
                        () -> {
                            for (String id : decision.alertIds()) {
                                if (questions.alert(id, 0).isEmpty()) {
                                    throw Refusal.badRequest("no alert has the id " + id);
                                }
                            }
                            AlertDecisions.store(pipeline.archive(), decision);
                            return decision;
                        },
                        false)
                .onFailure(context::fail)
                .onSuccess(stored -> context.response().setStatusCode(204).end());
    }

    /** A list that is longer than any page must not hold up the pages. */
    private static Cost costOf(Question<?> question) {
        if (COSTLY.contains(question.getClass())
                || (question instanceof Question.ListRuns runs && runs.slice().limit() > ServerLimits.PAGE_SIZE)
                || (question instanceof Question.ListAlerts alerts
                        && alerts.slice().limit() > ServerLimits.PAGE_SIZE)) {
            return Cost.COSTLY;
        }
        return CHEAP.contains(question.getClass()) ? Cost.CHEAP : Cost.ONE_RUN;
    }

    /** A 400 is the archive's own refusal, which a command repeats as it is. */
    private static <T> T understood(Supplier<T> request) {
        try {
            return request.get();
        } catch (InputException e) {
            throw new Refusal(422, "this server cannot read the request: " + e.getMessage());
        }
    }

    private static Optional<Buffer> next(InputStream answer) {
        try {
            return Optional.of(answer.readNBytes(SENT_AT_ONCE_BYTES))
                    .filter(part -> part.length > 0)
                    .map(Buffer::buffer);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
