package io.clpulse.executor.run;

import io.clpulse.schemas.avro.Ending;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** Hands out one run's tests, a round for each repeat, and ends the run when the last has finished. */
final class Agenda {
    private final Assignment assignment;
    private final List<Entry> order;
    private final boolean shuffle;
    private final Random random;
    private final long planned;
    private long taken;
    private long finished;
    private boolean ended;

    /** One execution of a test. */
    record Task(Assignment assignment, Entry entry, int iteration) {}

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

    synchronized Optional<Task> take() {
        if (taken == planned) {
            return Optional.empty();
        }
        int position = (int) (taken % order.size());
        if (shuffle && position == 0) {
            Collections.shuffle(order, random);
        }
        return Optional.of(new Task(assignment, order.get(position), (int) (taken++ / order.size()) + 1));
    }

    synchronized void finishTask() {
        if (++finished == planned) {
            end(Ending.COMPLETED);
        }
    }

    /** Does nothing to a run that has ended. */
    synchronized void end(Ending ending) {
        if (!ended) {
            ended = true;
            assignment.target().finish(ending);
        }
    }
}
