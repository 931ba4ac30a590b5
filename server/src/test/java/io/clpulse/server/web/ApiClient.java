package io.clpulse.server.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.clpulse.server.TestPipeline;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A client of a server under test. It holds every JSON answer against the OpenAPI document. */
record ApiClient(URI server, HttpClient http, List<String> headers) {
    static final ObjectMapper JSON = new ObjectMapper();

    record Answer(int status, JsonNode json) {
        String error() {
            return json.path("error").asText();
        }

        JsonNode ok() {
            assertThat(status).as(json.toString()).isEqualTo(200);
            return json;
        }
    }

    /** Waits until the server is ready. */
    static ApiClient of(WebRole web) {
        await().atMost(TestPipeline.PATIENCE)
                .pollInterval(Duration.ofMillis(10))
                .until(web::notReady, Optional::isEmpty);
        return new ApiClient(
                web.url(),
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build(),
                List.of());
    }

    /** One field of each item, as text. */
    static List<String> column(JsonNode items, String field) {
        return items.valueStream().map(item -> item.path(field).asText()).toList();
    }

    ApiClient with(String header, String value) {
        return new ApiClient(
                server,
                http,
                Stream.concat(headers.stream(), Stream.of(header, value)).toList());
    }

    JsonNode get(String route) {
        return call("GET", route, "").ok();
    }

    JsonNode items(String route) {
        return get(route).get("items");
    }

    /** The route is what follows /api/v1. */
    Answer call(String method, String route, String body) {
        return call(method, route, body.getBytes(UTF_8));
    }

    Answer call(String method, String route, byte[] body) {
        HttpResponse<String> response =
                send(method, "/api/v1" + route, BodyPublishers.ofByteArray(body), BodyHandlers.ofString());
        JsonNode json = parse(response.body());
        OpenApi.check(method, response.uri().getRawPath(), response.statusCode(), json);
        return new Answer(response.statusCode(), json);
    }

    HttpResponse<String> fetch(String method, String path) {
        return send(method, path, BodyPublishers.noBody(), BodyHandlers.ofString());
    }

    <T> HttpResponse<T> send(
            String method, String path, HttpRequest.BodyPublisher body, HttpResponse.BodyHandler<T> reader) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(server + path))
                .method(method, body)
                .timeout(TestPipeline.PATIENCE);
        if (!headers.isEmpty()) {
            request.headers(headers.toArray(String[]::new));
        }
        return http.sendAsync(request.build(), reader).join();
    }

    /** A bare connection that has sent this text, for what HttpClient will not do. It buffers little. */
    Socket connect(String request) throws IOException {
        Socket socket = new Socket();
        socket.setReceiveBufferSize(4096);
        socket.setSoTimeout((int) TestPipeline.PATIENCE.toMillis());
        socket.connect(new InetSocketAddress(server.getHost(), server.getPort()));
        socket.getOutputStream().write(request.replace("\n", "\r\n").getBytes(UTF_8));
        return socket;
    }

    static JsonNode parse(String text) {
        try {
            return JSON.readTree(text);
        } catch (IOException e) {
            throw new UncheckedIOException(text, e);
        }
    }
}
