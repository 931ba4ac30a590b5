package io.clpulse.processors.notify;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.AffectedTest;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.RunReference;
import org.jspecify.annotations.Nullable;

/** The body of a JSON webhook, in the envelope that Standard Webhooks recommends. */
final class WebhookPayload {
    private WebhookPayload() {}

    static JsonNode of(Notification notification) {
        Alert alert = notification.alert();
        ObjectNode body = JsonNodeFactory.instance
                .objectNode()
                .put("id", notification.id())
                .put("type", "alert." + Names.of(notification.event()))
                .put("timestamp", notification.time().toString());
        ObjectNode data = body.putObject("data")
                .put("alert_id", alert.getAlertId())
                .put("version", alert.getVersion())
                .put("kind", Names.of(alert.getKind()))
                .put("state", Names.of(alert.getState()))
                .put("withdrawn", alert.getWithdrawn())
                .put("suite", alert.getSuite())
                .put("device", alert.getDevice())
                .put("title", alert.getTitle())
                .put("detail", alert.getDetail())
                .put("arguments", alert.getArguments())
                .put("raised_at", alert.getRaisedAt().toString())
                .put("url", notification.link());
        data.set("last_good", run(alert.getLastGood()));
        data.set("first_bad", run(alert.getFirstBad()));
        data.set("raised", run(alert.getRaised()));
        alert.getChanges().forEach(data.putArray("changes")::add);
        ArrayNode tests = data.put("test_count", alert.getTestCount()).putArray("tests");
        for (AffectedTest test : alert.getTests()) {
            tests.addObject()
                    .put("test", test.getTest())
                    .put("subtest", test.getSubtest())
                    .put("series", test.getSeries())
                    .put("before", test.getBefore())
                    .put("after", test.getAfter())
                    .put("recovered", notification.hasRecovered(test))
                    .put("gone", test.getGone())
                    .put("kernel", test.getKernel())
                    .put("finding", test.getFinding());
        }
        return body;
    }

    private static JsonNode run(@Nullable RunReference run) {
        return run == null
                ? JsonNodeFactory.instance.nullNode()
                : JsonNodeFactory.instance
                        .objectNode()
                        .put("run_id", run.getRunId())
                        .put("position", run.getPosition())
                        .put("revision", run.getRevision());
    }
}
