package io.clpulse.processors.notify;

import io.clpulse.processors.links.PageLinks;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.AffectedTest;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.AlertState;
import io.clpulse.schemas.avro.RunReference;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One thing to tell a receiver about an alert, and the wording that all receivers share.
 *
 * @param lanes all that have its cause, where a receiver hears of each cause once
 * @param outstanding those that may still show it
 */
record Notification(
        Event event, Alert alert, Instant time, @Nullable URI pageUrl, List<Lane> lanes, List<Lane> outstanding) {
    Notification(Event event, Alert alert, Instant time, @Nullable URI pageUrl) {
        this(event, alert, time, pageUrl, List.of(new Lane(alert.getSuite(), alert.getDevice())), List.of());
    }

    enum Event {
        OPENED,
        /** More tests joined it. */
        UPDATED,
        RESOLVED,
        /** Acknowledged or muted; only for a receiver that holds state. */
        SILENCED,
        /** Still open; only for a receiver that holds state. */
        REPEATED,
        TEST
    }

    static Notification sample(Instant now, @Nullable URI pageUrl) {
        RunReference bad = new RunReference("sample-run-2", 2L, "bbbbbbb");
        Alert alert = Alert.newBuilder()
                .setAlertId("test-" + now.toEpochMilli())
                .setVersion(1)
                .setPart(0)
                .setKind(AlertKind.NEW_FAILURE)
                .setState(AlertState.OPEN)
                .setSuite("sample suite")
                .setDevice("sample device")
                .setTitle("A sample alert from clpulse alerts test")
                .setDetail("Nothing is wrong.")
                .setLastGood(new RunReference("sample-run-1", 1L, "aaaaaaa"))
                .setFirstBad(bad)
                .setRaised(bad)
                .setRaisedAt(now)
                .setChanges(List.of())
                .setTestCount(1)
                .setTests(List.of(new AffectedTest("sample-test", null, null, null, null, false)))
                .build();
        return new Notification(Event.TEST, alert, now, pageUrl);
    }

    /** The same on every attempt and after a restart. It holds no full stop, which would blur the signed text. */
    String id() {
        return alert.getAlertId() + "-v" + alert.getVersion() + "-" + Names.of(event);
    }

    @Nullable
    String link() {
        return pageUrl == null ? null : PageLinks.alert(pageUrl, alert.getAlertId());
    }

    @Nullable
    String buildLink() {
        return pageUrl == null || event == Event.TEST
                ? null
                : PageLinks.buildOf(pageUrl, alert.getRaised().getRunId());
    }

    boolean hasRecovered(AffectedTest test) {
        return test.getRecovered() && !test.getGone() && !alert.getWithdrawn();
    }

    /** Why the alert has ended here, when that is not because all its tests recovered. */
    Optional<String> caveat() {
        if (event == Event.SILENCED) {
            return Optional.of("acknowledged or muted in clpulse; not fixed");
        }
        if (alert.getWithdrawn()) {
            return Optional.of("a run behind it was removed or relabelled; not fixed");
        }
        return event == Event.RESOLVED && alert.getTests().stream().anyMatch(AffectedTest::getGone)
                ? Optional.of("tests that it covers no longer run; not fixed")
                : Optional.empty();
    }

    static String describe(RunReference run) {
        if (run.getRevision() != null) {
            return run.getRevision() + (run.getPosition() == null ? "" : " (position " + run.getPosition() + ")");
        }
        return run.getPosition() == null ? "run " + run.getRunId() : "position " + run.getPosition();
    }

    /** A line for each of the first tests, and one for the rest. */
    String testLines(int limit) {
        String lines = alert.getTests().stream()
                .limit(limit)
                .map(test -> shorten(describe(test), 250))
                .collect(Collectors.joining("\n"));
        int more = alert.getTestCount() - Math.min(limit, alert.getTests().size());
        return more > 0 ? lines + "\nand " + more + " more" : lines;
    }

    static String shorten(String text, int maxCodePoints) {
        return text.codePointCount(0, text.length()) <= maxCodePoints
                ? text
                : text.substring(0, text.offsetByCodePoints(0, maxCodePoints - 1)) + "…";
    }

    private String describe(AffectedTest test) {
        StringBuilder line = new StringBuilder(test.getTest() == null ? "(outside tests)" : test.getTest());
        if (test.getSubtest() != null) {
            line.append(" / ").append(test.getSubtest());
        }
        if (test.getSeries() != null) {
            line.append(": ").append(test.getSeries());
        }
        if (test.getFinding() != null) {
            line.append(": finding ").append(test.getFinding());
        }
        if (test.getKernel() != null) {
            line.append(test.getFinding() == null ? ": without " : " in kernel ")
                    .append(test.getKernel());
        }
        if (test.getBefore() != null && test.getAfter() != null && test.getBefore() > 0) {
            line.append(String.format(Locale.ROOT, " %+.1f%%", 100 * (test.getAfter() / test.getBefore() - 1)));
        }
        if (test.getGone()) {
            return line + " (no longer runs)";
        }
        return hasRecovered(test) ? line + " (recovered)" : line.toString();
    }
}
