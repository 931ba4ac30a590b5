package io.clpulse.server.web.upload;

import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.ingest.read.Format;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.web.http.Json;
import io.clpulse.server.web.http.Query;
import io.clpulse.server.web.http.Refusal;
import io.clpulse.server.web.http.ServerLimits;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Takes logs or reports as a request's body, and makes runs of them while they arrive. Each has a thread. */
public final class Uploads implements Handler<RoutingContext>, AutoCloseable {
    private static final Duration CLOSING_WAIT = Duration.ofSeconds(10);
    private static final String REPLAYED = "Idempotent-Replayed";

    private final Pipeline pipeline;
    private final ServerLimits limits;
    private final KeyClaims claims;
    private final UploadMemory memory;
    private final Set<BodyStream> reading = ConcurrentHashMap.newKeySet();
    private final ExecutorService readers =
            Executors.newCachedThreadPool(new DefaultThreadFactory("clpulse-upload", true));

    public Uploads(Pipeline pipeline, ServerLimits limits) {
        this.pipeline = pipeline;
        this.limits = limits;
        this.claims = new KeyClaims(pipeline, limits);
        this.memory = new UploadMemory(
                limits,
                run -> pipeline.archive().isSettled(run.runId(), run.summary().getLastSeq()));
        pipeline.metrics().gaugeCollectionSize("clpulse.web.uploads", List.of(), reading);
    }

    @Override
    public synchronized void handle(RoutingContext context) {
        Query query = Query.of(
                context, "suite", "device", "revision", "position", "job", "branch", "base", "source", "from", "wait");
        String from = query.text("from");
        Upload.Request request = new Upload.Request(
                labels(query),
                from == null ? null : Format.parse(from),
                UploadKey.parse(context.request().headers().getAll(UploadKey.HEADER)),
                formType(context.request()));
        boolean wait = query.flag("wait");
        admit(context.request());
        Context eventLoop = context.vertx().getOrCreateContext();
        BodyStream body = new BodyStream(context.request(), eventLoop, limits);
        reading.add(body);
        if (context.request().headers().contains(HttpHeaders.EXPECT, HttpHeaders.CONTINUE, true)) {
            context.response().writeContinue();
        }
        CompletableFuture<Upload.Result> read = CompletableFuture.supplyAsync(
                () -> {
                    try (body) {
                        return new Upload(pipeline, claims, memory, request, body).read();
                    } finally {
                        reading.remove(body);
                    }
                },
                readers);
        Future.fromCompletionStage(read, eventLoop)
                .onSuccess(result -> answerOnceSafe(context, eventLoop, result, wait))
                .onFailure(context::fail);
    }

    /** Ends the runs that are still arriving, so that the pipeline drains them with what they have. */
    @Override
    public void close() {
        synchronized (this) {
            readers.shutdown();
        }
        reading.forEach(body -> body.cut(new Refusal(503, "the server stopped before the body ended")));
        try {
            readers.awaitTermination(CLOSING_WAIT.toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void admit(HttpServerRequest request) {
        String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        if (length != null && Long.parseLong(length) > limits.uploadBytes()) {
            throw BodyStream.tooLarge(limits);
        }
        if (reading.size() >= limits.uploads()) {
            throw Refusal.tooMany(limits.uploads(), "uploads");
        }
        Optional<String> notReady =
                readers.isShutdown() ? Optional.of("the server is stopping") : pipeline.takesNoRuns();
        if (notReady.isPresent()) {
            throw new Refusal(503, notReady.get());
        }
    }

    private void answerOnceSafe(RoutingContext context, Context eventLoop, Upload.Result result, boolean wait) {
        boolean keyed = context.request().headers().contains(UploadKey.HEADER);
        Refusal cut = result.cut();
        if (cut != null) {
            refuse(
                    context,
                    cut.status(),
                    cut.getMessage() + "; what was read is kept, with a run that cannot pass",
                    result);
            return;
        }
        List<CompletableFuture<Receipt>> receipts = new ArrayList<>();
        List<CompletableFuture<?>> safe = new ArrayList<>();
        for (UploadedRun run : result.runs()) {
            if (wait) {
                receipts.add(pipeline.judged(run.runId(), run.summary().getLastSeq()));
            } else {
                safe.add(pipeline.acknowledged(run.runId()));
            }
        }
        safe.addAll(receipts);
        CompletableFuture<Void> all = CompletableFuture.allOf(safe.stream()
                .map(each -> each.orTimeout(limits.answerWait().toMillis(), TimeUnit.MILLISECONDS))
                .toArray(CompletableFuture<?>[]::new));
        if (result.repeated()) {
            context.response().putHeader(REPLAYED, "true");
        }
        Future.fromCompletionStage(all, eventLoop)
                .onSuccess(done -> Json.send(
                        context.response(),
                        UploadAnswer.of(
                                result,
                                receipts.stream().map(CompletableFuture::join).toList())))
                .onFailure(failure -> refuse(
                        context,
                        504,
                        "the run is not %s yet; the server keeps it and will go on, so %s"
                                .formatted(
                                        wait ? "judged" : "in Kafka",
                                        keyed ? "repeat the request for the answer" : "do not send it again"),
                        result));
    }

    private static void refuse(RoutingContext context, int status, String message, Upload.Result result) {
        String lastRun = result.runs().get(result.runs().size() - 1).runId();
        List<UploadAnswer.OfLog> runs = UploadAnswer.of(result, List.of()).runs();
        Json.send(
                context.response().setStatusCode(status),
                Map.of("error", message, "run_id", lastRun, "runs", runs, "passed_over", result.passedOver()));
    }

    private static @Nullable String formType(HttpServerRequest request) {
        String type = String.valueOf(request.getHeader(HttpHeaders.CONTENT_TYPE));
        String lowerCase = type.toLowerCase(Locale.ROOT);
        if (lowerCase.startsWith("multipart/form-data")) {
            return type;
        }
        if (lowerCase.startsWith("multipart/")) {
            throw new Refusal(415, "send the file itself as the body, or multipart/form-data: curl -F log=@FILE URL");
        }
        return null;
    }

    private static RunInfo labels(Query query) {
        RunInfo labels = new RunInfo();
        labels.setSuite(query.text("suite"));
        labels.setDevice(query.text("device"));
        labels.setRevision(query.text("revision"));
        labels.setPosition(query.integer("position"));
        labels.setJob(query.text("job"));
        labels.setBranch(query.text("branch"));
        labels.setBase(query.text("base"));
        labels.setSource(query.text("source"));
        return labels;
    }
}
