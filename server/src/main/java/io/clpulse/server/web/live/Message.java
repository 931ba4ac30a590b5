package io.clpulse.server.web.live;

import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.server.web.http.Json;
import io.vertx.core.buffer.Buffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One server-sent event, encoded once for all its clients. */
final class Message {
    private final MessageType type;
    private final String runId;
    private final boolean finalSummary;
    private final byte[] bytes;

    Message(MessageType type, String runId, Cursor after, Map<String, ? extends @Nullable Object> data) {
        this.type = type;
        this.runId = runId;
        this.finalSummary = type == MessageType.RUN && data.get("outcome") != Outcome.RUNNING;
        this.bytes = Buffer.buffer("id: " + after.id() + "\nevent: " + Names.of(type) + "\ndata: ")
                .appendBytes(Json.encode(data))
                .appendString("\n\n")
                .getBytes();
    }

    static Message gap(Cursor after, String reason) {
        return new Message(MessageType.GAP, "", after, Map.of("reason", reason));
    }

    MessageType type() {
        return type;
    }

    String runId() {
        return runId;
    }

    boolean isFinalSummary() {
        return finalSummary;
    }

    int size() {
        return bytes.length;
    }

    void appendTo(Buffer buffer) {
        buffer.appendBytes(bytes);
    }
}
