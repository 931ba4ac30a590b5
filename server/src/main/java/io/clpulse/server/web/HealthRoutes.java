package io.clpulse.server.web;

import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.web.http.Json;
import io.clpulse.server.web.http.Refusal;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import java.util.Map;

/** What a load balancer and Prometheus ask of any process. */
final class HealthRoutes {
    private HealthRoutes() {}

    static void mount(Router router, Pipeline pipeline, Service service) {
        router.get("/health/ready").handler(context -> {
            service.notReady().ifPresent(reason -> {
                throw new Refusal(503, reason);
            });
            Json.send(context.response(), Map.of("ready", true));
        });
        router.get("/metrics")
                .respond(context -> context.vertx()
                        .executeBlocking(pipeline::scrape, false)
                        .compose(text -> context.response()
                                .putHeader(HttpHeaders.CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")
                                .end(text)));
    }
}
