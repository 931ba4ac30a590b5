package io.clpulse.server.web;

import io.clpulse.processors.links.LinkTemplates;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.relay.RelayRoutes;
import io.clpulse.server.web.amend.AmendRoutes;
import io.clpulse.server.web.api.ArchiveApi;
import io.clpulse.server.web.http.Json;
import io.clpulse.server.web.http.Query;
import io.clpulse.server.web.http.QueryThreads;
import io.clpulse.server.web.http.ServerLimits;
import io.clpulse.server.web.live.EventStreams;
import io.clpulse.server.web.upload.Uploads;
import io.vertx.ext.web.Router;
import java.util.Optional;

/** The routes of the web role, and the services behind them. */
final class Routes implements Service {
    private final Pipeline pipeline;
    private final EventStreams streams;
    private final Uploads uploads;
    private final AmendRoutes amendments;
    private final QueryThreads queries;
    private final ArchiveApi api;
    private final LinkTemplates links;

    Routes(Pipeline pipeline, ServerLimits limits, LinkTemplates links) {
        this.links = links;
        this.pipeline = pipeline;
        this.streams = new EventStreams(pipeline, limits);
        this.uploads = new Uploads(pipeline, limits);
        this.amendments = new AmendRoutes(pipeline, limits);
        this.queries = new QueryThreads(pipeline.database(), limits, pipeline.metrics());
        this.api = new ArchiveApi(pipeline, streams.recentRuns(), limits, queries);
    }

    @Override
    public void mount(Router router) {
        router.post("/api/v1/ingest").handler(uploads);
        amendments.mount(router);
        router.get("/api/v1/events").handler(streams::streamAll);
        router.get("/api/v1/runs/:id/events").handler(api::requireRun).handler(streams::streamRun);
        router.get("/api/v1/links").handler(context -> {
            Query.of(context);
            Json.send(context.response(), links);
        });
        api.mount(router);
        RelayRoutes.mount(router, pipeline);
        new Assets().mount(router);
    }

    @Override
    public void close() {
        queries.close();
        uploads.close();
        streams.close();
    }

    @Override
    public Optional<String> notReady() {
        return pipeline.notReady()
                .or(() -> streams.isFollowing()
                        ? Optional.empty()
                        : Optional.of("the server is not following the topics yet"));
    }
}
