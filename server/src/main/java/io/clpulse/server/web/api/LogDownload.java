package io.clpulse.server.web.api;

import io.clpulse.query.questions.LogPiece;
import io.clpulse.server.web.http.Connections;
import io.clpulse.server.web.http.Query;
import io.clpulse.server.web.http.ServerLimits;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Sends a run's whole log, a piece at a time and no faster than the client takes it. */
final class LogDownload {
    private final RoutingContext context;
    private final LogRoutes logs;
    private final WorkerExecutor queries;
    private final ServerLimits limits;
    private final Deque<LogPiece> pieces = new ArrayDeque<>();
    private long sentSeq = -1;

    LogDownload(RoutingContext context, LogRoutes logs, WorkerExecutor queries, ServerLimits limits) {
        this.context = context;
        this.logs = logs;
        this.queries = queries;
        this.limits = limits;
    }

    void start() {
        Query.of(context);
        context.response().setChunked(true).putHeader(HttpHeaders.CONTENT_TYPE, "text/plain; charset=utf-8");
        sendNext();
    }

    private void sendNext() {
        queries.executeBlocking(this::nextText, false).onFailure(context::fail).onSuccess(text -> {
            if (text.isEmpty()) {
                context.response().end();
                return;
            }
            context.response()
                    .write(text.get())
                    .timeout(limits.stall().toMillis(), TimeUnit.MILLISECONDS)
                    .onSuccess(written -> sendNext())
                    .onFailure(stalled -> Connections.cut(context.request().connection()));
        });
    }

    private Optional<Buffer> nextText() {
        if (pieces.isEmpty()) {
            pieces.addAll(logs.after(context.pathParam("id"), sentSeq));
        }
        return Optional.ofNullable(pieces.poll()).map(piece -> {
            sentSeq = piece.seq();
            return Buffer.buffer(piece.text());
        });
    }
}
