package io.clpulse.cli.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.clpulse.ingest.delivery.ServerAddress;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A server's API. It uses HttpURLConnection for its time-out on each read, which tells a dead link from a quiet one. */
final class ServerApi {
    static final ObjectMapper JSON = new ObjectMapper();

    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);

    /** The server writes something every ten seconds. */
    private static final Duration SILENCE = Duration.ofSeconds(35);

    private static final int LONGEST_ERROR_BYTES = 4096;

    private final ServerAddress server;

    ServerApi(URI server, @Nullable String token) {
        this.server = new ServerAddress(server, token);
    }

    /** The id that a user's word stands for, fit for a URL. */
    String findRun(String word) {
        String encoded = URLEncoder.encode(word, UTF_8);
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
        return ids.isEmpty() ? encoded : URLEncoder.encode(ids.get(0), UTF_8);
    }

    JsonNode get(String path) {
        try (InputStream body = open(path, Map.of()).getInputStream()) {
            return JSON.readTree(body);
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    /** Throws an IOException only for what may pass. */
    HttpURLConnection open(String path, Map<String, String> headers) throws IOException {
        HttpURLConnection connection =
                (HttpURLConnection) server.api(path).toURL().openConnection();
        connection.setConnectTimeout((int) CONNECT_TIMEOUT.toMillis());
        connection.setReadTimeout((int) SILENCE.toMillis());
        connection.setInstanceFollowRedirects(false);
        headers.forEach(connection::setRequestProperty);
        server.headers().forEach(connection::setRequestProperty);
        int status = connection.getResponseCode();
        if (status == HttpURLConnection.HTTP_OK) {
            return connection;
        }
        String reason = "it answered %d%s".formatted(status, errorOf(connection));
        if (status == 429 || status >= HttpURLConnection.HTTP_INTERNAL_ERROR) {
            throw new IOException(reason);
        }
        String remedy = status == HttpURLConnection.HTTP_UNAUTHORIZED
                ? "Set CLPULSE_TOKEN."
                : "Check --server and the run's id.";
        throw new InputException("cannot watch %s: %s. %s".formatted(server, reason, remedy));
    }

    EnvironmentException unreachable(IOException failure) {
        return new EnvironmentException(
                "cannot reach the server %s: %s. Start clpulse serve, or check --server."
                        .formatted(server, Problems.reason(failure)),
                failure);
    }

    private static String errorOf(HttpURLConnection connection) throws IOException {
        try (InputStream body = connection.getErrorStream()) {
            return body == null || !"application/json".equals(connection.getContentType())
                    ? ""
                    : " ("
                            + JSON.readTree(body.readNBytes(LONGEST_ERROR_BYTES))
                                    .path("error")
                                    .asText() + ")";
        }
    }
}
