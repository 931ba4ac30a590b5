package io.clpulse.server.web.http;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.clpulse.schemas.Names;
import io.clpulse.storage.Database;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.vertx.core.Future;
import io.vertx.ext.web.RoutingContext;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;

/** Runs what requests ask of the archive, and interrupts it when the client leaves or the time is up. */
public final class QueryThreads implements AutoCloseable {
    private static final long IDLE_SECONDS = 60;
    private static final String ASKED_NS = "askedNs";

    private final Database database;
    private final ServerLimits limits;
    private final Map<Cost, ThreadPoolExecutor> pools = new EnumMap<>(Cost.class);
    private final Set<CompletableFuture<?>> unanswered = ConcurrentHashMap.newKeySet();
    private final Counter abandoned;
    private final Counter timedOut;
    private final Counter refused;

    public QueryThreads(Database database, ServerLimits limits, MeterRegistry metrics) {
        this.database = database;
        this.limits = limits;
        for (Cost cost : Cost.values()) {
            ThreadPoolExecutor pool = new ThreadPoolExecutor(
                    cost.threads,
                    cost.threads,
                    IDLE_SECONDS,
                    SECONDS,
                    new LinkedBlockingQueue<>(),
                    new DefaultThreadFactory("clpulse-query-" + Names.of(cost), true, cost.priority));
            pool.allowCoreThreadTimeOut(true);
            pools.put(cost, pool);
            Tags tags = Tags.of("cost", Names.of(cost));
            metrics.gauge("clpulse.web.queries.running", tags, pool, ThreadPoolExecutor::getActiveCount);
            metrics.gaugeCollectionSize("clpulse.web.queries.waiting", tags, pool.getQueue());
        }
        abandoned = metrics.counter("clpulse.web.queries.dropped", "reason", "abandoned");
        timedOut = metrics.counter("clpulse.web.queries.dropped", "reason", "timeout");
        refused = metrics.counter("clpulse.web.queries.dropped", "reason", "refused");
    }

    /** Call on the request's event loop. The work may be interrupted at any point, so it must only read. */
    @SuppressWarnings("CollectionUndefinedEquality") // An answer is removed by its identity.
    public <T> Future<T> ask(RoutingContext request, Cost cost, Callable<T> work) {
        ThreadPoolExecutor pool = requireNonNull(pools.get(cost));
        if (request.response().closed()) {
            return Future.failedFuture(left());
        }
        // A download that has begun can no longer be told to try again.
        if (pool.getQueue().size() >= limits.waitingQueries()
                && !request.response().headWritten()) {
            refused.increment();
            return Future.failedFuture(Refusal.tooMany(limits.waitingQueries(), "waiting queries of this kind"));
        }
        CompletableFuture<T> answer = new CompletableFuture<>();
        long askedNs = (Long) request.data().computeIfAbsent(ASKED_NS, first -> System.nanoTime());
        FutureTask<Boolean> task = new FutureTask<>(() -> database.asOneRead(askedNs, () -> answer(answer, work)));
        try {
            pool.execute(task);
        } catch (RejectedExecutionException e) {
            return Future.failedFuture(stopping());
        }
        unanswered.add(answer);
        int onEnd = request.addEndHandler(ended -> drop(answer, left(), abandoned));
        long timer = request.vertx().setTimer(limits.queryTime().toMillis(), due -> drop(answer, tooSlow(), timedOut));
        return Future.fromCompletionStage(answer, request.vertx().getOrCreateContext())
                .andThen(result -> {
                    unanswered.remove(answer);
                    request.vertx().cancelTimer(timer);
                    request.removeEndHandler(onEnd);
                    if (result.failed()) {
                        task.cancel(true);
                        pool.remove(task);
                    }
                });
    }

    /** As {@link #ask}, for work that may be done twice. */
    public <T> Future<T> askRepeatable(RoutingContext request, Cost cost, Supplier<T> work) {
        return ask(request, cost, () -> database.whileLooking(work));
    }

    @Override
    public void close() {
        unanswered.forEach(answer -> answer.completeExceptionally(stopping()));
        pools.values().forEach(ThreadPoolExecutor::shutdownNow);
    }

    private static <T> boolean answer(CompletableFuture<T> answer, Callable<T> work) {
        try {
            return answer.complete(work.call());
        } catch (Exception | Error e) {
            return answer.completeExceptionally(e);
        }
    }

    private static void drop(CompletableFuture<?> answer, Refusal why, Counter count) {
        if (answer.completeExceptionally(why)) {
            count.increment();
        }
    }

    private Refusal tooSlow() {
        return new Refusal(
                504,
                "the query was stopped at the server's limit of %d s; ask for less, or raise its --query-timeout"
                        .formatted(limits.queryTime().toSeconds()));
    }

    private static Refusal left() {
        return Refusal.badRequest("the connection ended before the answer");
    }

    private static Refusal stopping() {
        return new Refusal(503, "the server is stopping");
    }
}
