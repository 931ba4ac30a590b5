package io.clpulse.processors.notify;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.clpulse.processors.notify.AlertSource.Outstanding;
import io.clpulse.processors.notify.AlertSource.Version;
import io.clpulse.processors.notify.DeliveryPlan.Step;
import io.clpulse.processors.notify.Notification.Event;
import io.clpulse.schemas.Lane;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * Makes one message of each cause. A first message waits while another device runs the same revision, and briefly for
 * one that has yet to start. Nothing is lost by waiting: what was not sent is planned again. One thread calls it.
 */
final class Gathering {
    /** Devices that take turns, or upload one after another, leave such gaps. */
    private static final Duration LONGEST_GAP = Duration.ofSeconds(30);

    private final AlertSource source;
    private final DeliveryJournal journal;
    private final Duration longestWait;
    private Map<String, Wait> waits = Map.of();

    /** @param outstanding as it was at the last look, which last differed at {@code movedAt} */
    private record Wait(Instant since, Instant movedAt, List<Outstanding> outstanding) {}

    Gathering(AlertSource source, DeliveryJournal journal, Duration longestWait) {
        this.source = source;
        this.journal = journal;
        this.longestWait = longestWait;
    }

    /**
     * The messages that are due, in an order that keeps that of each alert's steps.
     *
     * @param versions all from which the steps were planned
     * @param routed whether the receiver hears of an alert at all
     */
    List<Bulletin> due(
            List<Step> steps, List<Version> versions, Predicate<Version> routed, Instant now, boolean hurry) {
        Map<String, List<Version>> groups =
                versions.stream().filter(Version::latest).filter(routed).collect(groupingBy(Version::group));
        Map<String, Wait> next = new HashMap<>();
        List<Bulletin> due = new ArrayList<>();
        steps.stream()
                .collect(groupingBy(step -> step.version().group(), LinkedHashMap::new, toList()))
                .forEach((group, own) -> {
                    List<Version> members = groups.getOrDefault(group, List.of());
                    boolean first = !longestWait.isZero()
                            && members.stream()
                                    .noneMatch(member ->
                                            journal.get(member.alertId()).isAnnounced());
                    List<Outstanding> outstanding =
                            first ? outstanding(own.get(0).version(), members) : List.of();
                    Wait wait = waitOf(group, outstanding, now);
                    // A lane that was judged since the versions were read is neither outstanding nor among them.
                    if (first
                            && !hurry
                            && (mayGoOn(wait, now)
                                    || (isInTime(wait, now)
                                            && !source.versions().equals(versions)))) {
                        next.put(group, wait);
                    } else {
                        due.addAll(bulletins(
                                own,
                                members,
                                outstanding.stream().map(Outstanding::lane).toList()));
                    }
                });
        waits = next;
        return due;
    }

    boolean isWaiting() {
        return !waits.isEmpty();
    }

    private List<Outstanding> outstanding(Version version, List<Version> members) {
        return source.outstanding(version).stream()
                .filter(other ->
                        members.stream().noneMatch(member -> member.lane().equals(other.lane())))
                .toList();
    }

    private Wait waitOf(String group, List<Outstanding> outstanding, Instant now) {
        Wait wait = waits.getOrDefault(group, new Wait(now, now, outstanding));
        return wait.outstanding().equals(outstanding) ? wait : new Wait(wait.since(), now, outstanding);
    }

    private boolean mayGoOn(Wait wait, Instant now) {
        return !wait.outstanding().isEmpty()
                && isInTime(wait, now)
                && (wait.outstanding().stream().anyMatch(Outstanding::running)
                        || now.isBefore(wait.movedAt().plus(LONGEST_GAP)));
    }

    private boolean isInTime(Wait wait, Instant now) {
        return now.isBefore(wait.since().plus(longestWait));
    }

    /** Each round takes the next step of every alert, and tells what opens before what ends. */
    private static List<Bulletin> bulletins(List<Step> steps, List<Version> members, List<Lane> outstanding) {
        Map<String, Integer> taken = new HashMap<>();
        Map<Integer, List<Step>> rounds = new TreeMap<>();
        for (Step step : steps) {
            int turn = 2 * taken.merge(step.version().alertId(), 1, Integer::sum)
                    + (step.event() == Event.RESOLVED ? 1 : 0);
            rounds.computeIfAbsent(turn, absent -> new ArrayList<>()).add(step);
        }
        return rounds.values().stream()
                .map(round -> {
                    Set<String> own =
                            round.stream().map(step -> step.version().alertId()).collect(toSet());
                    return new Bulletin(
                            round,
                            members.stream()
                                    .filter(member -> !own.contains(member.alertId()))
                                    .toList(),
                            outstanding);
                })
                .toList();
    }
}
