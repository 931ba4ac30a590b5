package io.clpulse.processors.notify;

import io.clpulse.processors.notify.AlertSource.Version;
import io.clpulse.processors.notify.DeliveryJournal.Entry;
import io.clpulse.processors.notify.Notification.Event;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The difference between the stored alerts and what one receiver has been told. */
final class DeliveryPlan {
    private final NotifyConfig config;
    private final Receiver receiver;
    private final DeliveryJournal journal;
    private final boolean repeat;
    private final List<Step> steps = new ArrayList<>();
    private final Map<String, Entry> quiet = new HashMap<>();
    private final Map<String, Entry> afterSteps = new HashMap<>();

    /** A notification to send, and what the ledger holds once it is delivered. */
    record Step(Event event, Version version, Entry after) {}

    DeliveryPlan(NotifyConfig config, Receiver receiver, DeliveryJournal journal, boolean repeat) {
        this.config = config;
        this.receiver = receiver;
        this.journal = journal;
        this.repeat = repeat;
    }

    /** The latest version is weighed again each time, because a mute ends and routes change. */
    void add(Version version) {
        String id = version.alertId();
        Entry before = afterSteps.getOrDefault(id, quiet.getOrDefault(id, journal.get(id)));
        if (version.version() < before.version() || (version.version() == before.version() && !version.latest())) {
            return;
        }
        Event event = eventFor(version, before);
        Entry after = new Entry(version.version(), announcedTests(event, version, before));
        if (event != null) {
            steps.add(new Step(event, version, after));
            afterSteps.put(id, after);
        } else if (!after.equals(before) && !afterSteps.containsKey(id)) {
            quiet.put(id, after);
        }
    }

    List<Step> steps() {
        return steps;
    }

    /** Versions that need no notification and follow none that is still to be sent. */
    Map<String, Entry> quiet() {
        return quiet;
    }

    private @Nullable Event eventFor(Version version, Entry before) {
        if (!version.open()) {
            return before.isAnnounced() ? Event.RESOLVED : null;
        }
        if (version.silenced() || !config.sends(receiver, version.lane(), version.kind())) {
            return before.isAnnounced() && receiver.holdsState() && !version.over() ? Event.SILENCED : null;
        }
        if (!before.isAnnounced()) {
            // A receiver that was just added is told what is open, and spared the past.
            return journal.isNew() && !version.latest() ? null : Event.OPENED;
        }
        if (version.testCount() > before.announcedTests()) {
            return Event.UPDATED;
        }
        return receiver.holdsState() && version.latest() && (repeat || version.version() > before.version())
                ? Event.REPEATED
                : null;
    }

    private static int announcedTests(@Nullable Event event, Version version, Entry before) {
        if (event == Event.OPENED || event == Event.UPDATED) {
            return version.testCount();
        }
        return event == Event.RESOLVED || event == Event.SILENCED ? Entry.NOT_OPEN : before.announcedTests();
    }
}
