package io.clpulse.cli.faults;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A receiver of notifications that remembers the ids under which each version of an alert came. */
final class Webhook implements AutoCloseable {
    private final HttpServer server = HttpServer.create(new InetSocketAddress(Ports.HOST, 0), 0);
    private final Set<Notification> notifications = ConcurrentHashMap.newKeySet();

    record Notification(String id, String alertId, String type, int version) {}

    Webhook() throws IOException {
        ObjectMapper json = new ObjectMapper();
        server.createContext("/", exchange -> {
            try (exchange) {
                JsonNode body = json.readTree(exchange.getRequestBody());
                notifications.add(new Notification(
                        body.get("id").asText(),
                        body.at("/data/alert_id").asText(),
                        body.get("type").asText(),
                        body.at("/data/version").asInt()));
                exchange.sendResponseHeaders(204, -1);
            }
        });
        server.start();
    }

    String config() {
        return """
                receivers:
                  harness: {type: webhook, url: "http://%s:%d/", secret: only-for-this-harness}
                routes:
                  - to: harness
                """.formatted(Ports.HOST, server.getAddress().getPort());
    }

    List<Notification> notifications() {
        return List.copyOf(notifications);
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
