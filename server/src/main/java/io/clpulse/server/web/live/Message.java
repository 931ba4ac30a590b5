package io.clpulse.server.web.live;

import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.server.web.http.Json;
import io.vertx.core.buffer.Buffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One server-sent event, and where it lies in its batch's text. */
record Message(MessageType type, String runId, boolean finalSummary, int start, int end) {
    static Message write(
            Buffer text, MessageType type, String runId, Cursor after, Map<String, ? extends @Nullable Object> data) {
        int start = text.length();
        text.appendString("id: " + after.id() + "\nevent: " + Names.of(type) + "\ndata: ")
                .appendBytes(Json.encode(data))
                .appendString("\n\n");
        boolean finalSummary = type == MessageType.RUN && data.get("outcome") != Outcome.RUNNING;
        return new Message(type, runId, finalSummary, start, text.length());
    }

    static Message writeGap(Buffer text, Cursor after, String reason) {
        return write(text, MessageType.GAP, "", after, Map.of("reason", reason));
    }
}
