package io.clpulse.server.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.clpulse.server.TestPipeline;
import java.io.UncheckedIOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Collects a stream's events in the background. */
final class Listener implements AutoCloseable {
    record Heard(String id, String type, JsonNode data) {}

    private final List<Heard> heard = Collections.synchronizedList(new ArrayList<>());
    private final Stream<String> lines;
    private final Thread reader = new Thread(this::read);

    Listener(ApiClient client, String route) {
        HttpResponse<Stream<String>> response = client.send(
                "GET", "/api/v1" + route, HttpRequest.BodyPublishers.noBody(), HttpResponse.BodyHandlers.ofLines());
        assertThat(response.statusCode()).isEqualTo(200);
        lines = response.body();
        reader.setDaemon(true);
        reader.start();
    }

    /** The whole events in a stream's text. */
    static void parse(Stream<String> lines, Consumer<Heard> action) {
        Map<String, String> fields = new HashMap<>();
        lines.forEach(line -> {
            if (!line.isEmpty()) {
                String[] field = line.split(": ?", 2);
                fields.put(field[0], field[field.length - 1]);
            } else if (fields.containsKey("data")) {
                action.accept(new Heard(fields.get("id"), fields.get("event"), ApiClient.parse(fields.remove("data"))));
            }
        });
    }

    List<Heard> of(String type) {
        return List.copyOf(heard).stream()
                .filter(event -> event.type().equals(type))
                .toList();
    }

    List<Heard> awaitAll(String type, int count) {
        return await().atMost(TestPipeline.PATIENCE).until(() -> of(type), events -> events.size() >= count);
    }

    Heard awaitFirst(String type) {
        return awaitAll(type, 1).get(0);
    }

    void awaitEnd() {
        await().atMost(TestPipeline.PATIENCE).until(() -> !reader.isAlive());
    }

    @Override
    public void close() {
        lines.close();
    }

    private void read() {
        try {
            parse(lines, heard::add);
        } catch (UncheckedIOException e) {
            heard.add(new Heard("", "broken", ApiClient.JSON.nullNode()));
        }
    }
}
