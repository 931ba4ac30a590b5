package io.clpulse.server.web.http;

import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers every failed request with a status and {@code {"error": "..."}}. */
public final class Failures {
    private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

    private Failures() {}

    public static void install(Router router) {
        router.route().failureHandler(Failures::answer);
        for (int status : List.of(400, 404, 405)) {
            router.errorHandler(status, context -> send(context, new Refusal(status, describe(status, context))));
        }
    }

    private static void answer(RoutingContext context) {
        Throwable failure =
                context.failure() instanceof CompletionException wrapped ? wrapped.getCause() : context.failure();
        if (failure instanceof Refusal refusal) {
            send(context, refusal);
        } else if (failure instanceof InputException) {
            send(context, Refusal.badRequest(String.valueOf(failure.getMessage())));
        } else if (failure instanceof EnvironmentException) {
            send(context, new Refusal(503, String.valueOf(failure.getMessage())));
        } else if (context.statusCode() >= 400 && context.statusCode() < 500) {
            send(context, new Refusal(context.statusCode(), describe(context.statusCode(), context)));
        } else {
            LOG.error(
                    "{} {} failed",
                    context.request().method(),
                    context.request().path(),
                    failure);
            send(context, new Refusal(500, "the server failed; the cause is in its log"));
        }
    }

    private static String describe(int status, RoutingContext context) {
        return switch (status) {
            case 404 -> "no such route; /api/v1/openapi.yaml lists them";
            case 405 -> "this route does not take " + context.request().method() + "; see /api/v1/openapi.yaml";
            case 413 -> "the body is too large for this route";
            default -> "the request is malformed";
        };
    }

    private static void send(RoutingContext context, Refusal refusal) {
        HttpServerResponse response = context.response();
        if (response.headWritten() || response.closed()) {
            // Ending the response would pass half an answer off as whole.
            context.request().connection().close();
            return;
        }
        if (refusal.status() == 429 || refusal.status() == 503) {
            response.putHeader(HttpHeaders.RETRY_AFTER, "1");
        }
        Json.send(response.setStatusCode(refusal.status()), Map.of("error", String.valueOf(refusal.getMessage())));
    }
}
