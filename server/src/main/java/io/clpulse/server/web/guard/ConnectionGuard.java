package io.clpulse.server.web.guard;

import static java.util.Objects.requireNonNull;

import io.clpulse.server.web.http.Connections;
import io.clpulse.server.web.http.Refusal;
import io.clpulse.server.web.http.ServerLimits;
import io.vertx.core.Context;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import java.util.HashMap;
import java.util.Map;

/** Bounds the number of connections, and closes those that no request uses. One event loop calls it. */
public final class ConnectionGuard implements Handler<RoutingContext> {
    /** Time for a surplus connection to send its request and learn why it is refused. */
    private static final long SURPLUS_GRACE_MS = 1000;

    private final Vertx vertx;
    private final ServerLimits limits;
    private final Map<HttpConnection, Long> idleTimers = new HashMap<>();

    public ConnectionGuard(Vertx vertx, ServerLimits limits) {
        this.vertx = vertx;
        this.limits = limits;
    }

    public void admit(HttpConnection connection) {
        if (idleTimers.size() >= limits.connections()) {
            vertx.setTimer(SURPLUS_GRACE_MS, timer -> connection.close());
            return;
        }
        idleTimers.put(connection, closeWhenIdle(connection));
        connection.closeHandler(closed -> vertx.cancelTimer(requireNonNull(idleTimers.remove(connection))));
    }

    @Override
    public void handle(RoutingContext context) {
        HttpConnection connection = context.request().connection();
        Long idleTimer = idleTimers.get(connection);
        if (idleTimer == null) {
            context.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
            throw Refusal.tooMany(limits.connections(), "connections");
        }
        vertx.cancelTimer(idleTimer);
        Context eventLoop = vertx.getOrCreateContext();
        context.addEndHandler(ended -> {
            if (eventLoop.equals(Vertx.currentContext()) && Context.isOnEventLoopThread()) {
                becomeIdle(connection);
            } else {
                eventLoop.runOnContext(now -> becomeIdle(connection));
            }
        });
        context.next();
    }

    private void becomeIdle(HttpConnection connection) {
        idleTimers.computeIfPresent(connection, (open, spent) -> closeWhenIdle(open));
    }

    private long closeWhenIdle(HttpConnection connection) {
        return vertx.setTimer(limits.stall().toMillis(), timer -> Connections.cut(connection));
    }
}
