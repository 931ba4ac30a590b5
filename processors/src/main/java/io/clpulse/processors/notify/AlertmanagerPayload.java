package io.clpulse.processors.notify;

import static io.clpulse.processors.notify.Notification.describe;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.Alert;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;

/** A request to Alertmanager's API v2. The labels are an alert's identity there, so they hold nothing that changes. */
final class AlertmanagerPayload {
    private static final String ALERTS_PATH = "/api/v2/alerts";

    /** Without a server, nothing repeats an alert between one run and the next, which may be a week away. */
    private static final Duration LIFETIME = Duration.ofDays(8);

    private static final Duration SAMPLE_LIFETIME = Duration.ofMinutes(5);

    /**
     * Alertmanager takes an end time that is still ahead on its own clock for a firing alert's, and then keeps the later
     * end that it has. So an ending is dated this far back.
     */
    private static final Duration CLOCK_SLACK = Duration.ofMinutes(1);

    private static final int TESTS_SHOWN = 20;

    private AlertmanagerPayload() {}

    /** Takes Alertmanager's own address, or the full one of its alerts API. */
    static URI endpoint(URI url) {
        String path = url.getRawPath().replaceFirst("/*$", "");
        return url.resolve((path.endsWith(ALERTS_PATH) ? path : path + ALERTS_PATH)
                + (url.getRawQuery() == null ? "" : "?" + url.getRawQuery()));
    }

    /** Whether an Alertmanager whose clock showed that time may have misread a request that was made at ours. */
    static boolean mayBeMisread(Notification notification, Instant ours, Instant its) {
        return switch (notification.event()) {
            case RESOLVED, SILENCED -> its.isBefore(ours.minus(CLOCK_SLACK.dividedBy(2)));
            case TEST -> its.isAfter(ours.plus(SAMPLE_LIFETIME.dividedBy(2)));
            case OPENED, UPDATED, REPEATED -> false;
        };
    }

    static JsonNode of(Notification notification, Instant now) {
        Alert alert = notification.alert();
        ArrayNode body = JsonNodeFactory.instance.arrayNode();
        ObjectNode entry = body.addObject();
        entry.putObject("labels")
                .put("alertname", "clpulse_" + Names.of(alert.getKind()))
                .put("alert_id", alert.getAlertId())
                .put("kind", Names.of(alert.getKind()))
                .put("suite", alert.getSuite())
                .put("device", alert.getDevice());
        annotate(entry.putObject("annotations"), notification);
        Instant endsAt =
                switch (notification.event()) {
                    case RESOLVED, SILENCED -> now.minus(CLOCK_SLACK);
                    case TEST -> now.plus(SAMPLE_LIFETIME);
                    case OPENED, UPDATED, REPEATED -> now.plus(LIFETIME);
                };
        // Alertmanager refuses an alert that ends before it starts, and an executor's clock may be ahead of ours.
        Instant latestStart = endsAt.isBefore(now) ? endsAt : now;
        Instant startsAt = alert.getRaisedAt().isBefore(latestStart) ? alert.getRaisedAt() : latestStart;
        entry.put("startsAt", startsAt.toString()).put("endsAt", endsAt.toString());
        if (notification.link() != null) {
            entry.put("generatorURL", notification.link());
        }
        return body;
    }

    private static void annotate(ObjectNode annotations, Notification notification) {
        Alert alert = notification.alert();
        annotations
                .put("summary", alert.getTitle())
                .put("tests", notification.testLines(TESTS_SHOWN))
                .put("first_bad", describe(alert.getFirstBad()));
        if (alert.getDetail() != null) {
            annotations.put("description", alert.getDetail());
        }
        if (alert.getLastGood() != null) {
            annotations.put("last_good", describe(alert.getLastGood()));
        }
        if (!alert.getChanges().isEmpty()) {
            annotations.put("changes", String.join("\n", alert.getChanges()));
        }
        notification.caveat().ifPresent(caveat -> annotations.put("ended_by", caveat));
    }
}
