package io.clpulse.server.web.http;

import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.impl.ConnectionBase;

/** What Vert.x's public interface cannot do to a connection. */
public final class Connections {
    private Connections() {}

    /** Closes at once. An ordinary close first waits for the peer to read, which a stalled one never does. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public static void cut(HttpConnection connection) {
        ((ConnectionBase) connection).channelHandlerContext().close();
    }
}
