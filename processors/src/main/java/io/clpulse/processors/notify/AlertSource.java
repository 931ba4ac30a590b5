package io.clpulse.processors.notify;

import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertKind;
import java.time.Instant;
import java.util.List;

/** The stored alerts. They are the notifier's queue, so a backlog outlasts the topic's retention. */
public interface AlertSource {
    /**
     * What it takes to decide whether one version of an alert is news.
     *
     * @param latest no later version exists
     * @param over the latest version is resolved
     * @param silenced the alert is acknowledged, withdrawn, or muted at present
     */
    record Version(
            String alertId,
            int version,
            AlertKind kind,
            Lane lane,
            boolean open,
            int testCount,
            boolean latest,
            boolean over,
            boolean silenced) {}

    /** One version in full, though with its first tests only, and the time of the run that caused it. */
    record Content(Alert alert, Instant time) {}

    /**
     * Every version of every alert but the speed-ups: older alerts first, and each one's versions in order. While nothing
     * changes, asking is cheap and gives the very same list.
     */
    List<Version> versions();

    /** The content of these versions, in any order. */
    List<Content> contents(List<Version> versions);
}
