package io.clpulse.server.web;

import io.clpulse.server.web.http.Json;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Holds a server's port while it cannot start yet, and answers every request with 503 and the reason. */
public final class WaitingNotice implements AutoCloseable {
    private final Vertx vertx = Vertx.vertx();

    public WaitingNotice(WebSettings settings, Supplier<String> reason) {
        try {
            vertx.createHttpServer(WebRole.options(settings))
                    .requestHandler(request -> Json.send(
                            request.response().setStatusCode(503).putHeader(HttpHeaders.RETRY_AFTER, "1"),
                            Map.of("error", reason.get())))
                    .listen()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        } catch (CompletionException e) {
            close();
            throw WebRole.cannotListen(settings, e.getCause());
        }
    }

    @Override
    public void close() {
        vertx.close().await();
    }
}
