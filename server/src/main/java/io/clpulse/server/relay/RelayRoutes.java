package io.clpulse.server.relay;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.ingest.delivery.ServerDestination;
import io.clpulse.ingest.kafka.KafkaDestination;
import io.clpulse.query.gate.IngestedRuns;
import io.clpulse.query.gate.Receipts;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.WriterSchemas;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.web.http.Json;
import io.vertx.core.Future;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Passes the spools of executors that use {@code --server} on to Kafka, and tells them what to rerun and when a run is safe. */
public final class RelayRoutes {
    private static final String RELAY = "/api/v1/relay/";
    private static final String RUN = RELAY + "runs/:id/";
    private static final int LARGEST_BODY_BYTES = 8 * 1024 * 1024;
    private static final int LARGEST_EVENT_BYTES = 2 * 1024 * 1024;
    /** Room for Base64, and for the JSON around each part. */
    private static final int LARGEST_QUESTION_BODY_BYTES = ServerDestination.LARGEST_QUESTION_BYTES / 2 * 3;
    /** Each holds a lane's history in memory. */
    private static final int QUESTIONS_AT_ONCE = 4;

    private static final int NOT_YET = 202;
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Pipeline pipeline;
    private final KafkaDestination kafka;
    private final WorkerExecutor questions;

    private RelayRoutes(Pipeline pipeline) {
        this.pipeline = pipeline;
        this.kafka = new KafkaDestination(pipeline::kafka);
        this.questions = pipeline.vertx().createSharedWorkerExecutor("clpulse-reruns", QUESTIONS_AT_ONCE);
    }

    /** The router's own handlers check the token, and answer an InputException with 400 and any other with 5xx. */
    public static void mount(Router router, Pipeline pipeline) {
        RelayRoutes routes = new RelayRoutes(pipeline);
        router.post(RUN + "events")
                .handler(BodyHandler.create(false).setBodyLimit(LARGEST_BODY_BYTES))
                .respond(routes::relay);
        router.get(RUN + "receipt").respond(routes::receipt);
        router.get(RUN + "marks").respond(routes::marks);
        router.post(RELAY + "reruns")
                .handler(BodyHandler.create(false).setBodyLimit(LARGEST_QUESTION_BODY_BYTES))
                .respond(routes::reruns);
        router.get(RELAY + "topic").respond(routes::topic);
        router.get(RELAY + "fingerprints/:fingerprint").respond(routes::runWith);
    }

    private Future<JsonObject> topic(RoutingContext request) {
        return request.vertx().executeBlocking(() -> JsonObject.of("id", kafka.incarnation()), false);
    }

    private Future<JsonObject> runWith(RoutingContext request) {
        String fingerprint = request.pathParam("fingerprint");
        return request.vertx()
                .executeBlocking(() -> read(() -> new IngestedRuns(pipeline.database()).find(fingerprint)), false)
                .map(run -> run.map(RelayRoutes::json).orElseGet(() -> JsonObject.of("run_id", null)));
    }

    private Future<JsonObject> relay(RoutingContext request) {
        String runId = request.pathParam("id");
        Buffer body = request.body().buffer();
        String schema = request.request().getHeader(WriterSchemas.HEADER);
        return request.vertx()
                .executeBlocking(
                        () -> {
                            List<byte[]> events = events(runId, records(body, schema, "events"));
                            kafka.send(runId, events).join();
                            return JsonObject.of("events", events.size());
                        },
                        false);
    }

    private Future<JsonObject> reruns(RoutingContext request) {
        Buffer body = request.body().buffer();
        String schema = request.request().getHeader(WriterSchemas.HEADER);
        return questions.executeBlocking(
                () -> {
                    Codec<Summary> codec = Codec.summaries();
                    List<Summary> parts = records(body, schema, "summary parts").stream()
                            .map(part -> decode(codec, part, "a summary"))
                            .toList();
                    return json(read(() -> pipeline.rerunAdvice().of(parts)));
                },
                false);
    }

    private Future<JsonObject> receipt(RoutingContext request) {
        String runId = request.pathParam("id");
        String lastSeq = String.valueOf(request.queryParams().get("last_seq"));
        if (!lastSeq.matches("\\d{1,18}")) {
            throw new InputException("last_seq must be the seq of the run's last event");
        }
        String waitedMs = request.queryParams().get("waited_ms");
        if (waitedMs != null && !waitedMs.matches("\\d{1,18}")) {
            throw new InputException("waited_ms must be the milliseconds since the run's last event was taken");
        }
        return request.vertx().executeBlocking(() -> receipt(request, runId, Long.parseLong(lastSeq), waitedMs), false);
    }

    private Future<JsonObject> marks(RoutingContext request) {
        String runId = request.pathParam("id");
        String offset = Objects.requireNonNullElse(request.queryParams().get("offset"), "0");
        if (!offset.matches("\\d{1,18}")) {
            throw new InputException("offset must be the number of marks to pass over");
        }
        return questions.executeBlocking(
                () -> json(Map.of(
                        "marks", read(() -> new Receipts(pipeline.database()).marks(runId, Long.parseLong(offset))))),
                false);
    }

    private JsonObject receipt(RoutingContext request, String runId, long lastSeq, @Nullable String waitedMs) {
        Optional<Receipt> receipt = pipeline.receipt(runId, lastSeq);
        if (receipt.isPresent()) {
            return json(receipt.get());
        }
        request.response().setStatusCode(NOT_YET);
        return waitedMs == null
                ? new JsonObject()
                : JsonObject.of("lost", pipeline.hasLost(runId, lastSeq, Duration.ofMillis(Long.parseLong(waitedMs))));
    }

    private <T> T read(Supplier<T> question) {
        return pipeline.database().asOneRead(question);
    }

    private static JsonObject json(Object answer) {
        return new JsonObject(Buffer.buffer(Json.encode(answer)));
    }

    private static List<byte[]> events(String runId, List<byte[]> events) {
        Codec<Event> codec = Codec.events();
        for (byte[] event : events) {
            if (!decode(codec, event, "an event").getRunId().equals(runId) || event.length > LARGEST_EVENT_BYTES) {
                throw new InputException("an event belongs to another run, or is larger than 2 MiB");
            }
        }
        return events;
    }

    private static List<byte[]> records(@Nullable Buffer body, @Nullable String schema, String what) {
        byte[][] records;
        try {
            records = body == null ? null : JSON.readValue(body.getBytes(), byte[][].class);
        } catch (IOException e) {
            records = null;
        }
        if (records == null || records.length == 0) {
            throw new InputException("the body must be a JSON array of one or more " + what + " in Base64");
        }
        if (schema != null && !WriterSchemas.isKnown(Codec.fingerprintOf(records[0]))) {
            WriterSchemas.learn(announcement(schema));
        }
        return Arrays.asList(records);
    }

    private static byte[] announcement(String header) {
        try {
            return Base64.getDecoder().decode(header);
        } catch (IllegalArgumentException e) {
            throw new InputException("the header " + WriterSchemas.HEADER + " must be in Base64", e);
        }
    }

    private static <T extends SpecificRecord> T decode(Codec<T> codec, byte[] record, String what) {
        try {
            return codec.decode(record);
        } catch (UndecodableException e) {
            throw new InputException(
                    "cannot read %s: %s. Is the executor newer than this server?".formatted(what, e.getMessage()), e);
        }
    }
}
