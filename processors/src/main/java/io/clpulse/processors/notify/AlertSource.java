package io.clpulse.processors.notify;

import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertKind;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The stored alerts. They are the notifier's queue, so a backlog outlasts the topic's retention. */
public interface AlertSource {
    /**
     * What it takes to decide whether one version of an alert is news.
     *
     * @param group the same for the alerts of one cause, in any lane
     * @param test its first by name, when it opened
     * @param latest no later version exists
     * @param over the latest version is resolved
     * @param silenced the alert is acknowledged, withdrawn, or muted at present
     */
    record Version(
            String alertId,
            int version,
            AlertKind kind,
            Lane lane,
            String group,
            @Nullable String test,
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

    /** The other lanes of the alert's suite that have yet to be judged at the revision that raised it. */
    List<Outstanding> outstanding(Version version);

    /** A lane that may still show the same. */
    record Outstanding(Lane lane, boolean running) {}
}
