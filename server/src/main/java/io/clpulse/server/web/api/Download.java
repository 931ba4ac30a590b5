package io.clpulse.server.web.api;

import io.clpulse.server.web.http.Connections;
import io.clpulse.server.web.http.Cost;
import io.clpulse.server.web.http.QueryThreads;
import io.clpulse.server.web.http.ServerLimits;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sends a long answer a part at a time, and no faster than the client takes it. */
final class Download {
    static final String TEXT = "text/plain; charset=utf-8";

    private final RoutingContext context;
    private final QueryThreads queries;
    private final ServerLimits limits;

    interface Parts {
        /** Empty at the end. It may block. */
        Optional<Buffer> next();
    }

    /** @param fileName the name to save it under, which no user chose; null to show it */
    record Body(String contentType, @Nullable String fileName, Parts parts) {}

    Download(RoutingContext context, QueryThreads queries, ServerLimits limits) {
        this.context = context;
        this.queries = queries;
        this.limits = limits;
    }

    void start(Function<RoutingContext, Body> answer) {
        queries.ask(context, Cost.ONE_RUN, () -> answer.apply(context))
                .onFailure(context::fail)
                .onSuccess(this::send);
    }

    void send(Body body) {
        context.response().setChunked(true).putHeader(HttpHeaders.CONTENT_TYPE, body.contentType());
        if (body.fileName() != null) {
            context.response()
                    .putHeader(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=\"" + body.fileName() + '"');
        }
        sendNext(body.parts());
    }

    private void sendNext(Parts parts) {
        queries.ask(context, Cost.ONE_RUN, parts::next).onFailure(context::fail).onSuccess(part -> {
            if (part.isEmpty()) {
                context.response().end();
                return;
            }
            context.response()
                    .write(part.get())
                    .timeout(limits.stall().toMillis(), TimeUnit.MILLISECONDS)
                    .onSuccess(written -> sendNext(parts))
                    .onFailure(stalled -> Connections.cut(context.request().connection()));
        });
    }
}
