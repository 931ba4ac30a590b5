package io.clpulse.server.web.live;

import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.web.http.Query;
import io.clpulse.server.web.http.Refusal;
import io.clpulse.server.web.http.ServerLimits;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.vertx.core.Context;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.ext.web.RoutingContext;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The server-sent events: one reader of the topics, and any number of clients behind it. */
public final class EventStreams implements AutoCloseable {
    private static final int CATCH_UP_THREADS = 16;
    private static final long KEEP_ALIVE_MS = 10_000;

    private final Vertx vertx;
    private final Subscriber.Feed feed;
    private final RecentRuns runs = new RecentRuns();
    private final Map<Subscriber, Context> subscribers = new ConcurrentHashMap<>();
    private final ExecutorService catchUps =
            Executors.newFixedThreadPool(CATCH_UP_THREADS, new DefaultThreadFactory("clpulse-web-catch-up", true));
    private final Follower follower;
    private final long keepAliveTimer;

    public EventStreams(Pipeline pipeline, ServerLimits limits) {
        MeterRegistry metrics = pipeline.metrics();
        RecentBatches recent = new RecentBatches(limits.recentEventBytes());
        vertx = pipeline.vertx();
        feed = new Subscriber.Feed(
                pipeline.kafka(), recent, catchUps, limits, metrics.counter("clpulse.web.streams.dropped"));
        metrics.gaugeMapSize("clpulse.web.streams", List.of(), subscribers);
        follower = new Follower(pipeline.kafka(), recent, runs, new Audience(), metrics);
        follower.start();
        keepAliveTimer = vertx.setPeriodic(
                Math.min(KEEP_ALIVE_MS, limits.stall().toMillis()), timer -> onEach(Subscriber::keepAlive));
    }

    public RecentRuns recentRuns() {
        return runs;
    }

    public boolean isFollowing() {
        return follower.isFollowing();
    }

    public void streamAll(RoutingContext context) {
        Query query = Query.of(context, "types");
        Optional<Cursor> resumed = lastEventId(context);
        Subscriber subscriber = subscribe(context, new Filter(types(query), null));
        resumed.ifPresentOrElse(subscriber::startAt, subscriber::startNow);
    }

    public void streamRun(RoutingContext context) {
        String runId = context.pathParam("id");
        Query query = Query.of(context, "types", "from");
        boolean fromNow = "now".equals(query.choice("from", List.of("start", "now")));
        Optional<Cursor> resumed = lastEventId(context);
        Subscriber subscriber = subscribe(context, new Filter(types(query), runId));
        resumed.ifPresentOrElse(
                subscriber::startAt, fromNow ? subscriber::startNow : () -> subscriber.startAtRun(runId));
    }

    @Override
    public void close() {
        vertx.cancelTimer(keepAliveTimer);
        follower.close();
        onEach(Subscriber::end);
        catchUps.shutdown();
    }

    private Subscriber subscribe(RoutingContext context, Filter filter) {
        if (catchUps.isShutdown()) {
            throw new Refusal(503, "the server is stopping");
        }
        if (subscribers.size() >= feed.limits().streams()) {
            throw Refusal.tooMany(feed.limits().streams(), "event streams");
        }
        Context eventLoop = vertx.getOrCreateContext();
        Subscriber subscriber = new Subscriber(feed, filter, context.request(), eventLoop);
        if (!context.response().closed()) {
            subscribers.put(subscriber, eventLoop);
            context.addEndHandler(ended -> subscribers.remove(subscriber));
        }
        return subscriber;
    }

    private static Set<MessageType> types(Query query) {
        return query.symbols("types", MessageType.class, EnumSet.allOf(MessageType.class));
    }

    private static Optional<Cursor> lastEventId(RoutingContext context) {
        return Optional.ofNullable(context.request().getHeader("Last-Event-ID"))
                .filter(id -> !id.isEmpty())
                .map(id -> Cursor.parse(id)
                        .orElseThrow(() -> Refusal.badRequest("Last-Event-ID is not the id of an event of ours")));
    }

    private void onEach(Handler<Subscriber> action) {
        subscribers.forEach((subscriber, eventLoop) -> eventLoop.runOnContext(now -> action.handle(subscriber)));
    }

    private final class Audience implements Follower.Audience {
        @Override
        public boolean wantsEventsTopic() {
            return subscribers.keySet().stream()
                    .anyMatch(subscriber -> subscriber.filter().wantsEventsTopic());
        }

        @Override
        public void wake() {
            onEach(Subscriber::pump);
        }
    }
}
