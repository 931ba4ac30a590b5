package io.clpulse.processors.notify;

import static io.clpulse.processors.notify.Notification.describe;
import static io.clpulse.processors.notify.Notification.shorten;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.Alert;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A message for Slack's incoming webhooks. Names and messages go in plain_text objects, where markup does nothing. */
final class SlackPayload {
    private static final int HEADER_LIMIT = 150;
    private static final int SECTION_LIMIT = 3000;
    private static final int TESTS_SHOWN = 10;
    private static final int LANES_SHOWN = 12;

    private SlackPayload() {}

    static JsonNode of(Notification notification) {
        Alert alert = notification.alert();
        String headline = prefix(notification) + alert.getTitle();
        List<Lane> lanes = notification.lanes();
        String lane = lanes.size() == 1 ? names(lanes) : lanes.size() + " lanes: " + names(lanes);
        ObjectNode body = JsonNodeFactory.instance
                .objectNode()
                .put("text", escape(headline + " (" + lane + ")", SECTION_LIMIT))
                .put("mrkdwn", false)
                .put("unfurl_links", false);
        ArrayNode blocks = body.putArray("blocks");
        plainText(blocks.addObject().put("type", "header").putObject("text"), headline, HEADER_LIMIT);
        section(blocks, facts(alert, lane));
        notification.caveat().ifPresent(caveat -> section(blocks, "Why it ended: " + caveat));
        if (notification.event() != Notification.Event.RESOLVED) {
            section(blocks, alert.getDetail() == null ? null : shorten(alert.getDetail(), 600));
            section(blocks, notification.testLines(TESTS_SHOWN));
            section(
                    blocks,
                    notification.outstanding().isEmpty()
                            ? null
                            : "Not reported yet: " + names(notification.outstanding()));
        }
        ArrayNode context = blocks.addObject().put("type", "context").putArray("elements");
        plainText(context.addObject(), Names.of(alert.getKind()) + " alert " + alert.getAlertId(), SECTION_LIMIT);
        link(context, notification.link(), "Open in clpulse");
        link(context, notification.buildLink(), "The build");
        return body;
    }

    private static void link(ArrayNode context, @Nullable String address, String label) {
        if (address != null) {
            context.addObject()
                    .put("type", "mrkdwn")
                    .put("verbatim", true)
                    .put("text", "<" + escape(address, 2000) + "|" + label + ">");
        }
    }

    private static String names(List<Lane> lanes) {
        String first = lanes.stream()
                .limit(LANES_SHOWN)
                .map(lane -> shorten(lane.suite() + " on " + lane.device(), 200))
                .collect(Collectors.joining(", "));
        return lanes.size() > LANES_SHOWN ? first + " and " + (lanes.size() - LANES_SHOWN) + " more" : first;
    }

    private static String prefix(Notification notification) {
        if (notification.alert().getWithdrawn()) {
            return "Withdrawn: ";
        }
        return switch (notification.event()) {
            case RESOLVED -> notification.caveat().isPresent() ? "Closed: " : "Resolved: ";
            case UPDATED -> "More tests: ";
            default -> "";
        };
    }

    private static String facts(Alert alert, String lane) {
        StringBuilder facts = new StringBuilder(lane);
        if (alert.getLastGood() != null) {
            facts.append("\nLast good: ").append(describe(alert.getLastGood()));
        }
        facts.append("\nFirst bad: ").append(describe(alert.getFirstBad()));
        alert.getChanges().forEach(change -> facts.append("\nAlso changed: ").append(change));
        return facts.toString();
    }

    /** Slack refuses a whole message for one empty text. */
    private static void section(ArrayNode blocks, @Nullable String text) {
        if (text != null && !text.isBlank()) {
            plainText(blocks.addObject().put("type", "section").putObject("text"), text, SECTION_LIMIT);
        }
    }

    private static void plainText(ObjectNode object, String text, int limit) {
        object.put("type", "plain_text").put("text", escape(text, limit)).put("emoji", false);
    }

    /** Escapes Slack's three control characters, and cuts to the limit without splitting an entity. */
    private static String escape(String text, int limit) {
        String escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
        return shorten(escaped, limit).replaceFirst("&[a-z]*…$", "…");
    }
}
