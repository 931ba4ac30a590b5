package io.clpulse.cli.watch;

import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.clpulse.ingest.http.ServerClient;
import io.clpulse.ingest.http.ServerReply;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The routes that watch reads. */
final class ServerApi {
    static final ObjectMapper JSON = new ObjectMapper();

    /** The server writes something every ten seconds. */
    private static final Duration SILENCE = Duration.ofSeconds(35);

    private final ServerClient server;

    ServerApi(URI server, @Nullable String token) {
        this.server = new ServerClient(server, token);
    }

    /** The id that a user's word stands for, fit for a URL. */
    String findRun(String word) {
        String encoded = ServerClient.encode(word);
        boolean latest = word.equals("latest");
        List<String> ids =
                get(latest ? "/runs?limit=1" : "/runs?limit=1000&search=" + encoded).findValuesAsText("run_id").stream()
                        .filter(id -> latest || id.startsWith(word) || id.endsWith(word))
                        .toList();
        if (ids.size() > 1) {
            throw new InputException(word + " fits the ids of several runs; give more of the id");
        }
        if (ids.isEmpty() && latest) {
            throw new InputException("the server has no runs yet; leave out the run to wait for any");
        }
        return ids.isEmpty() ? encoded : ServerClient.encode(ids.get(0));
    }

    JsonNode get(String path) {
        try (ServerReply reply = open(path, Map.of())) {
            return JSON.readTree(reply.body());
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    /** Throws an IOException only for what may pass. */
    ServerReply open(String path, Map<String, String> headers) throws IOException {
        HttpRequest.Builder request = server.request(path);
        headers.forEach(request::header);
        ServerReply reply = server.send(request, SILENCE);
        int status = reply.status();
        if (status == HTTP_OK) {
            return reply;
        }
        try (reply) {
            String reason = "it answered " + status
                    + reply.error().map(error -> " (" + error + ")").orElse("");
            if (status == 429 || status >= HTTP_INTERNAL_ERROR) {
                throw new IOException(reason);
            }
            String remedy = status == HTTP_UNAUTHORIZED ? "Set CLPULSE_TOKEN." : "Check --server and the run's id.";
            throw new InputException("cannot watch %s: %s. %s".formatted(server, reason, remedy));
        }
    }

    EnvironmentException unreachable(IOException failure) {
        return server.unreachable(failure, "Start clpulse serve, or check --server.");
    }
}
