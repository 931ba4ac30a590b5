package io.clpulse.server.relay;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.ingest.kafka.KafkaDestination;
import io.clpulse.query.gate.IngestedRuns;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.web.http.Json;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Passes the spools of executors that use {@code --server} on to Kafka, and tells them when a run is safe. */
public final class RelayRoutes {
    private static final String RELAY = "/api/v1/relay/";
    private static final String RUN = RELAY + "runs/:id/";
    private static final int LARGEST_BODY_BYTES = 8 * 1024 * 1024;
    private static final int LARGEST_EVENT_BYTES = 2 * 1024 * 1024;
    private static final int NOT_YET = 202;
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Pipeline pipeline;
    private final KafkaDestination kafka;

    private RelayRoutes(Pipeline pipeline) {
        this.pipeline = pipeline;
        this.kafka = KafkaDestination.replicated(pipeline.kafka());
    }

    /** The router's own handlers check the token, and answer an InputException with 400 and any other with 5xx. */
    public static void mount(Router router, Pipeline pipeline) {
        RelayRoutes routes = new RelayRoutes(pipeline);
        router.post(RUN + "events")
                .handler(BodyHandler.create(false).setBodyLimit(LARGEST_BODY_BYTES))
                .respond(routes::relay);
        router.get(RUN + "receipt").respond(routes::receipt);
        router.get(RELAY + "topic").respond(routes::topic);
        router.get(RELAY + "fingerprints/:fingerprint").respond(routes::runWith);
    }

    private Future<JsonObject> topic(RoutingContext request) {
        return request.vertx().executeBlocking(() -> JsonObject.of("id", kafka.incarnation()), false);
    }

    private Future<JsonObject> runWith(RoutingContext request) {
        String fingerprint = request.pathParam("fingerprint");
        return request.vertx()
                .executeBlocking(() -> new IngestedRuns(pipeline.database()).find(fingerprint), false)
                .map(run -> run.map(RelayRoutes::json).orElseGet(() -> JsonObject.of("run_id", null)));
    }

    private Future<JsonObject> relay(RoutingContext request) {
        String runId = request.pathParam("id");
        Buffer body = request.body().buffer();
        return request.vertx()
                .executeBlocking(
                        () -> {
                            List<byte[]> events = events(runId, body);
                            kafka.send(runId, events).join();
                            return JsonObject.of("events", events.size());
                        },
                        false);
    }

    private Future<JsonObject> receipt(RoutingContext request) {
        String runId = request.pathParam("id");
        String lastSeq = String.valueOf(request.queryParams().get("last_seq"));
        if (!lastSeq.matches("\\d{1,18}")) {
            throw new InputException("last_seq must be the seq of the run's last event");
        }
        return request.vertx()
                .executeBlocking(() -> pipeline.receipt(runId, Long.parseLong(lastSeq)), false)
                .map(receipt -> answer(request, receipt));
    }

    private static JsonObject answer(RoutingContext request, Optional<Receipt> receipt) {
        if (receipt.isEmpty()) {
            request.response().setStatusCode(NOT_YET);
            return new JsonObject();
        }
        return json(receipt.get());
    }

    private static JsonObject json(Object answer) {
        return new JsonObject(Buffer.buffer(Json.encode(answer)));
    }

    private static List<byte[]> events(String runId, @Nullable Buffer body) {
        byte[][] events;
        try {
            events = body == null ? null : JSON.readValue(body.getBytes(), byte[][].class);
        } catch (IOException e) {
            events = null;
        }
        if (events == null || events.length == 0) {
            throw new InputException("the body must be a JSON array of one or more events in Base64");
        }
        Codec<Event> codec = Codec.events();
        for (byte[] event : events) {
            try {
                if (!codec.decode(event).getRunId().equals(runId) || event.length > LARGEST_EVENT_BYTES) {
                    throw new InputException("an event belongs to another run, or is larger than 2 MiB");
                }
            } catch (UndecodableException e) {
                throw new InputException(
                        "cannot read an event: %s. Is the executor newer than this server?".formatted(e.getMessage()),
                        e);
            }
        }
        return List.of(events);
    }
}
