package io.clpulse.executor.run;

import io.clpulse.schemas.avro.Ending;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Hands out one run's tests, a round for each repeat, and numbers their executions. */
final class Agenda {
    private final Assignment assignment;
    private final List<Entry> order;
    private final boolean shuffle;
    private final Random random;
    private final long planned;
    private final Map<String, Integer> executions = new HashMap<>();
    private final Map<String, Lock> locks = new HashMap<>();
    private final Set<String> failed = new HashSet<>();
    private long taken;
    private long finished;
    private boolean ended;

    /** One execution of a test. */
    record Task(Assignment assignment, Entry entry, int iteration, boolean retry) {}

    Agenda(Assignment assignment, Controls controls) {
        this.assignment = assignment;
        this.order = new ArrayList<>(assignment.entries());
        this.shuffle = controls.shuffle();
        this.random = new Random(controls.settings().seed());
        this.planned = (long) order.size() * controls.repeat();
    }

    Assignment assignment() {
        return assignment;
    }

    synchronized Optional<Entry> take() {
        if (taken == planned) {
            return Optional.empty();
        }
        int position = (int) (taken % order.size());
        if (shuffle && position == 0) {
            Collections.shuffle(order, random);
        }
        taken++;
        return Optional.of(order.get(position));
    }

    /** The test's next execution. */
    synchronized Task task(Entry entry, boolean retry) {
        return new Task(assignment, entry, executions.merge(entry.test().name(), 1, Integer::sum), retry);
    }

    /** Keeps a test's other repeats from coming between a failure and its retries. */
    synchronized Lock lockOf(Entry entry) {
        return locks.computeIfAbsent(entry.test().name(), test -> new ReentrantLock());
    }

    synchronized void noteFailure(Entry entry) {
        failed.add(entry.test().name());
    }

    /** The tests that have failed at some point. */
    synchronized Set<String> failed() {
        return Set.copyOf(failed);
    }

    /** Counts a test that was taken as done, with its retries. Returns whether it was the last. */
    synchronized boolean finishOne() {
        return ++finished == planned;
    }

    /** Does nothing to a run that has ended. */
    synchronized void end(Ending ending) {
        if (!ended) {
            ended = true;
            assignment.target().finish(ending);
        }
    }
}
