package io.clpulse.cli.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.clpulse.ingest.http.ServerReply;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiPredicate;

/** Reads a route's server-sent events. Each connection resumes where the one before it stopped. */
final class EventStream {
    private final ServerApi api;
    private final String path;
    private String lastEventId = "";
    private long received;

    EventStream(ServerApi api, String path) {
        this.api = api;
        this.path = path;
    }

    /** The blocks that all connections have brought, those without an event included. */
    long received() {
        return received;
    }

    /** Reads one connection until it ends, or the listener returns false. */
    void read(BiPredicate<String, JsonNode> listener) throws IOException {
        try (ServerReply reply = api.open(path, Map.of("Last-Event-ID", lastEventId))) {
            BufferedReader lines = new BufferedReader(new InputStreamReader(reply.body(), UTF_8));
            Map<String, String> fields = new HashMap<>();
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (!line.isEmpty()) {
                    String[] field = line.split(": ?", 2);
                    fields.put(field[0], field[field.length - 1]);
                    continue;
                }
                received++;
                lastEventId = fields.getOrDefault("id", lastEventId);
                String data = fields.get("data");
                if (data != null && !listener.test(fields.getOrDefault("event", ""), ServerApi.JSON.readTree(data))) {
                    return;
                }
                fields.clear();
            }
        }
    }
}
