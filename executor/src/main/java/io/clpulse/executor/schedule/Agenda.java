package io.clpulse.executor.schedule;

import io.clpulse.schemas.avro.Ending;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** What one run has yet to start, a round of all its works for each repeat. The dispatcher's lock guards it. */
final class Agenda {
    private static final Duration UNKNOWN = Duration.ofSeconds(Long.MAX_VALUE);

    private final Workload workload;
    private final Pace pace;
    private final Precedence precedence;
    private final List<Work> order;
    private final @Nullable Random random;
    private final Map<Work, List<Work>> followers = new HashMap<>();
    private final Map<Work, Integer> awaited = new HashMap<>();
    private final Set<Work> waiting = new LinkedHashSet<>();
    private final Set<Work> unsound = new HashSet<>();
    private final Set<String> failedTests = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean ended = new AtomicBoolean();
    private int dealt;
    private long unfinished;

    Agenda(Workload workload, Pace pace) {
        this.workload = workload;
        this.pace = pace;
        this.precedence = new Precedence(workload.works());
        this.order = new ArrayList<>(workload.works());
        this.random = pace.shuffleSeed() == null ? null : new Random(pace.shuffleSeed());
        if (pace.jobs() > 1) {
            order.sort(Comparator.comparing((Work work) -> work.expected().orElse(UNKNOWN))
                    .reversed());
        }
        order.sort(Comparator.comparingDouble(work -> -work.ordering().cost()));
        for (Work work : order) {
            precedence
                    .before(work)
                    .forEach(earlier -> followers
                            .computeIfAbsent(earlier, key -> new ArrayList<>())
                            .add(work));
        }
    }

    Workload workload() {
        return workload;
    }

    Precedence precedence() {
        return precedence;
    }

    /** In the order of their claim to a job. Where works wait for others, a repeat waits for the one before it. */
    Collection<Work> waiting() {
        if (waiting.isEmpty() && hasRepeatsLeft() && (unfinished == 0 || followers.isEmpty())) {
            deal();
        }
        return waiting;
    }

    boolean hasUnstarted() {
        return !waiting.isEmpty() || hasRepeatsLeft();
    }

    boolean isReady(Work work) {
        return !awaited.containsKey(work);
    }

    /** Returns the set-up that keeps the work from running, if any. */
    Optional<Work> start(Work work) {
        waiting.remove(work);
        return precedence.setUpsOf(work).stream().filter(unsound::contains).findFirst();
    }

    /** Returns whether it was the run's last. */
    boolean finish(Work work, boolean sound) {
        if (!sound) {
            unsound.add(work);
        }
        for (Work follower : followers.getOrDefault(work, List.of())) {
            awaited.computeIfPresent(follower, (key, count) -> count == 1 ? null : count - 1);
        }
        return --unfinished == 0 && !hasRepeatsLeft();
    }

    /** For a run that was stopped: the works that clean a fixture which has been set up or used, in order. */
    List<Work> cleaningOwed() {
        return precedence.inOrder(waiting.stream()
                .filter(work -> !work.ordering().fixtures().cleans().isEmpty())
                .filter(work -> !waiting.containsAll(precedence.before(work)))
                .toList());
    }

    /** The tests that have failed at some point. Any thread may add to it. */
    Set<String> failedTests() {
        return failedTests;
    }

    /** Does nothing to a run that has ended. */
    void end(Ending ending) {
        if (!ended.getAndSet(true)) {
            workload.run().finish(ending);
        }
    }

    private boolean hasRepeatsLeft() {
        return dealt < pace.repeat() && !order.isEmpty();
    }

    private void deal() {
        if (random != null) {
            Collections.shuffle(order, random);
        }
        dealt++;
        unfinished += order.size();
        waiting.addAll(order);
        unsound.clear();
        followers.values().forEach(works -> works.forEach(work -> awaited.merge(work, 1, Integer::sum)));
    }
}
