package io.clpulse.processors.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** An HTTP server on loopback that keeps what it is sent. It answers 200 once its scripted answers are used up. */
final class FakeReceiver implements AutoCloseable {
    static final int SILENCE = 0;
    static final WebhookSigner SIGNER = new WebhookSigner("a secret");

    record Request(String path, Headers headers, String text, JsonNode body, long nanoTime) {}

    private record Answer(int status, Map<String, String> headers) {}

    final List<Request> requests = new CopyOnWriteArrayList<>();
    private final Queue<Answer> answers = new ConcurrentLinkedQueue<>();
    private final HttpServer server;

    FakeReceiver() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::answer);
        server.start();
    }

    Receiver as(Receiver.Type type) {
        return as(type, Duration.ofSeconds(30));
    }

    Receiver as(Receiver.Type type, Duration timeout) {
        URI url =
                URI.create("http://user:p%40ss@127.0.0.1:" + server.getAddress().getPort() + "/hidden");
        return new Receiver("team", type, url, type == Receiver.Type.WEBHOOK ? SIGNER : null, null, timeout);
    }

    void willAnswer(int status, Map<String, String> headers) {
        answers.add(new Answer(status, headers));
    }

    List<String> ids() {
        return requests.stream()
                .map(request -> request.headers().getFirst("webhook-id"))
                .toList();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void answer(HttpExchange exchange) throws IOException {
        String text = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        requests.add(new Request(
                exchange.getRequestURI().getPath(),
                exchange.getRequestHeaders(),
                text,
                new ObjectMapper().readTree(text),
                System.nanoTime()));
        Answer answer = answers.isEmpty() ? new Answer(200, Map.of()) : answers.remove();
        if (answer.status() != SILENCE) {
            answer.headers().forEach(exchange.getResponseHeaders()::add);
            exchange.sendResponseHeaders(answer.status(), -1);
            exchange.close();
        }
    }
}
