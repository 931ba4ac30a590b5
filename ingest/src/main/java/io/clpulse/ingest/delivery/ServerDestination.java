package io.clpulse.ingest.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.clpulse.ingest.delivery.Receipt.MarkedFailure;
import io.clpulse.ingest.http.ServerClient;
import io.clpulse.ingest.http.ServerReply;
import io.clpulse.ingest.publish.SpoolAddress;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.WriterSchemas;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A clpulse server's relay routes, for executors that cannot reach Kafka. */
public final class ServerDestination implements Destination {
    /** The most that the parts of a question about reruns may take, before Base64. */
    public static final int LARGEST_QUESTION_BYTES = 24 * 1024 * 1024;

    private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(40);
    private static final int OK = 200;
    private static final int NOT_YET = 202;
    private static final Set<Integer> REFUSING_THE_RUN = Set.of(400, 413);
    private static final int LONGEST_QUOTE = 200;

    private final ServerClient server;
    private final ObjectMapper json = RelayJson.MAPPER;
    private volatile boolean announces;

    private record Said(int statusCode, String body) {}

    public ServerDestination(URI server, @Nullable String token) {
        this.server = new ServerClient(server, token);
    }

    @Override
    public CompletableFuture<Void> send(String runId, List<byte[]> events) {
        try {
            post(request(runId, "events"), events);
            return CompletableFuture.completedFuture(null);
        } catch (IOException e) {
            throw server.unreachable(e);
        }
    }

    public SpoolAddress address() {
        return SpoolAddress.server(URI.create(identity()));
    }

    /** The server's URL. */
    public String identity() {
        return server.toString();
    }

    @Override
    public String incarnation() {
        try {
            return json.readTree(exchange(request("topic")).body()).path("id").asText();
        } catch (IOException e) {
            throw server.unreachable(e);
        }
    }

    /** The ended run with this fingerprint, if the server's archive has one. A server of 0.1.0 tells no outcome. */
    public Optional<IngestedRun> runWith(String fingerprint) {
        try {
            JsonNode answer = json.readTree(exchange(request("fingerprints/" + URLEncoder.encode(fingerprint, UTF_8)))
                    .body());
            Outcome outcome =
                    requireNonNullElse(json.convertValue(answer.get("outcome"), Outcome.class), Outcome.INCOMPLETE);
            return Optional.ofNullable(answer.path("run_id").textValue()).map(runId -> new IngestedRun(runId, outcome));
        } catch (IOException e) {
            throw server.unreachable(e);
        }
    }

    /** What an open run should execute again, given the encoded parts of its summary. */
    public <T> T reruns(List<byte[]> parts, Class<T> answer) {
        try {
            return json.readValue(post(request("reruns"), parts).body(), answer);
        } catch (IOException e) {
            throw server.unreachable(e);
        }
    }

    @Override
    public boolean isSafe(String runId, long lastSeq) {
        return receipt(runId, lastSeq).isPresent();
    }

    /** A server of 0.1.0 never says so. */
    @Override
    public boolean hasLost(String runId, long lastSeq, Duration waited) {
        String route = "receipt?last_seq=" + lastSeq + "&waited_ms=" + waited.toMillis();
        try {
            return json.readTree(exchange(request(runId, route)).body())
                    .path("lost")
                    .asBoolean();
        } catch (IOException e) {
            throw server.unreachable(e);
        }
    }

    /** Empty until the server has judged and archived the run. */
    public Optional<Receipt> receipt(String runId, long lastSeq) {
        try {
            Said answer = exchange(request(runId, "receipt?last_seq=" + lastSeq));
            return answer.statusCode() == NOT_YET ? Optional.empty() : Optional.of(Receipt.parse(answer.body()));
        } catch (IOException e) {
            throw server.unreachable(e);
        }
    }

    /** A page of a judged run's marks. It is empty past the last. */
    public List<MarkedFailure> marks(String runId, long offset) {
        try {
            JsonNode page = json.readTree(
                    exchange(request(runId, "marks?offset=" + offset)).body());
            return List.of(json.treeToValue(page.withArray("marks"), MarkedFailure[].class));
        } catch (IOException e) {
            throw server.unreachable(e);
        }
    }

    /** The records' schema goes along only to a server that has refused records, as an older one does. */
    private Said post(HttpRequest.Builder request, List<byte[]> records) throws IOException {
        request.header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(json.writeValueAsBytes(records)));
        if (!announces) {
            try {
                return exchange(request);
            } catch (InputException refused) {
                announces = true;
            }
        }
        records.stream()
                .findFirst()
                .flatMap(first -> WriterSchemas.announcement(Codec.fingerprintOf(first)))
                .ifPresent(schema ->
                        request.header(WriterSchemas.HEADER, Base64.getEncoder().encodeToString(schema)));
        return exchange(request);
    }

    private HttpRequest.Builder request(String runId, String route) {
        return request("runs/" + URLEncoder.encode(runId, UTF_8) + "/" + route);
    }

    private HttpRequest.Builder request(String route) {
        return server.request("/relay/" + route);
    }

    private Said exchange(HttpRequest.Builder request) throws IOException {
        try (ServerReply reply = server.send(request, ANSWER_TIMEOUT)) {
            String body = new String(reply.body().readAllBytes(), UTF_8);
            if (reply.status() != OK && reply.status() != NOT_YET) {
                String said = body.strip().replaceAll("\\s+", " ");
                String refusal =
                        server.answered(reply.status(), said.substring(0, Math.min(said.length(), LONGEST_QUOTE)));
                throw REFUSING_THE_RUN.contains(reply.status())
                        ? new InputException(refusal)
                        : new EnvironmentException(refusal + ". Check --server and --token.");
            }
            return new Said(reply.status(), body);
        }
    }
}
