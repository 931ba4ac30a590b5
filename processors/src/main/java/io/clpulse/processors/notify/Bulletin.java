package io.clpulse.processors.notify;

import static java.util.Comparator.comparing;

import io.clpulse.processors.notify.AlertSource.Version;
import io.clpulse.processors.notify.DeliveryPlan.Step;
import io.clpulse.processors.notify.Notification.Event;
import io.clpulse.schemas.Lane;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What one message is to say.
 *
 * @param steps at most one for each alert; all open, or all end
 * @param kin the latest versions of the other alerts of their cause, for a receiver that hears of each cause once
 * @param outstanding the lanes that it could not wait for
 */
record Bulletin(List<Step> steps, List<Version> kin, List<Lane> outstanding) {
    static Bulletin of(Step step) {
        return new Bulletin(List.of(step), List.of(), List.of());
    }

    /** The step whose alert gives the message its content. */
    Step lead() {
        return Collections.max(steps, comparing(step -> step.version().testCount()));
    }

    /** Empty if it is no news: the cause is known with these tests, or still stands in another lane. */
    Optional<Event> event(DeliveryJournal journal) {
        Step lead = lead();
        List<Version> known = kin.stream()
                .filter(other -> journal.get(other.alertId()).isAnnounced())
                .toList();
        if (known.isEmpty()) {
            return Optional.of(lead.event());
        }
        boolean told = lead.event() == Event.RESOLVED
                || steps.stream()
                        .map(Step::version)
                        .allMatch(version -> known.stream()
                                .anyMatch(other -> Objects.equals(other.test(), version.test())
                                        && journal.get(other.alertId()).announcedTests() >= version.testCount()));
        return told ? Optional.empty() : Optional.of(Event.UPDATED);
    }

    /** Those that it is about: at an end, all that had the cause. */
    List<Lane> lanes() {
        boolean ends = lead().event() == Event.RESOLVED;
        return Stream.concat(steps.stream().map(Step::version), kin.stream().filter(other -> other.over() == ends))
                .map(Version::lane)
                .distinct()
                .sorted(comparing(Lane::key))
                .toList();
    }
}
