package io.clpulse.ingest.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.schemas.http.HttpLink;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Makes every request to a clpulse server. Its URL is safe in a message. It is thread-safe. */
public final class ServerClient {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
    private static final int PROXY_WANTS_PASSWORD = 407;
    private static final int LAST_PORT = 65_535;

    private final String url;
    private final @Nullable String token;
    private final HttpLink link;

    public ServerClient(URI server, @Nullable String token) {
        this(server, token, System.getenv());
    }

    ServerClient(URI server, @Nullable String token, Map<String, String> environment) {
        if (!List.of("http", "https").contains(String.valueOf(server.getScheme()))
                || server.getHost() == null
                || server.getPort() > LAST_PORT
                || server.getUserInfo() != null) {
            throw badUrl();
        }
        if (token != null && !token.matches("\\p{Graph}+")) {
            throw new InputException("the token holds a space or a character that is not ASCII");
        }
        this.url = server.toString().replaceFirst("/+$", "");
        this.token = token;
        this.link = new HttpLink(server, CONNECT_TIMEOUT, environment);
    }

    /** It quotes nothing, since the URL may hold a password. */
    public static InputException badUrl() {
        return new InputException("--server takes a URL such as https://clpulse.example:8443, with no password in it");
    }

    /** For a part of a path or of a query. */
    public static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** The path starts with a slash, and lies under /api/v1. */
    public HttpRequest.Builder request(String path) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + "/api/v1" + path));
        return token == null ? request : request.header("Authorization", "Bearer " + token);
    }

    /** Fails if the server sends nothing for the time of silence, before its answer or within it. */
    public ServerReply send(HttpRequest.Builder request, Duration silence) throws IOException {
        Future<HttpResponse<InputStream>> pending;
        try {
            pending = link.send(request.timeout(silence), head -> new ArrivingBody(silence));
        } catch (InputException e) {
            // A wrong proxy is like a server that is down: tests still run, and their results wait.
            throw new IOException(e);
        }
        try {
            HttpResponse<InputStream> response = pending.get();
            if (response.statusCode() == PROXY_WANTS_PASSWORD) {
                // A refused tunnel has no body.
                IOUtils.close(response.body());
                throw new IOException("a proxy wants a user and password, or other ones");
            }
            return new ServerReply(response);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
        } catch (InterruptedException e) {
            pending.cancel(true);
            Thread.currentThread().interrupt();
            throw new IOException(e);
        }
    }

    public EnvironmentException unreachable(IOException failure) {
        return unreachable(failure, "Check --server and that it is running.");
    }

    public EnvironmentException unreachable(IOException failure, String remedy) {
        String reason = failure instanceof ConnectException ? "no connection" : Problems.reason(failure);
        return new EnvironmentException(
                "cannot reach the server %s: %s%s. %s".formatted(url, reason, link.via(), remedy), failure);
    }

    /** Says who gave this status and reason. */
    public String answered(int status, String reason) {
        return "the server %s answered %d%s: %s".formatted(url, status, link.via(), reason);
    }

    /** The URL alone. */
    @Override
    public String toString() {
        return url;
    }
}
