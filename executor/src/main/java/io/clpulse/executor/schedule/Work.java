package io.clpulse.executor.schedule;

import io.clpulse.executor.source.Ordering;
import java.time.Duration;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;

/** What the scheduler starts as one, and what holds its locks: a test in a worker, or a program with many tests. */
public interface Work {
    String name();

    Ordering ordering();

    /** How long a round took before. */
    default Optional<Duration> expected() {
        return Optional.empty();
    }

    /** Whether a repeat may start before the last has ended. */
    default boolean overlapsItself() {
        return false;
    }

    default boolean owns(String test) {
        return test.equals(name());
    }

    /** Starts nothing yet. */
    Round begin();

    /** Takes the place of a round that cannot run. */
    void leaveOut(String reason);

    /** Whether {@link #again} can run one of these tests without the others. */
    default boolean selects(Job job, Collection<String> tests) {
        return true;
    }

    /**
     * Executes these tests once more, in a fresh process.
     *
     * @param retried those whose verdicts are retries
     */
    RoundResult again(Job job, Collection<String> tests, Set<String> retried);

    /** False if some of its tests may have got no verdict. */
    default boolean isComplete() {
        return true;
    }
}
