package io.clpulse.executor.schedule;

import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Status;
import java.util.Set;

/**
 * What came of a round, a retry or a rerun. A test may have neither passed nor failed.
 *
 * @param failed the tests that failed against expectations, which are worth a retry
 * @param sound whether what depends on it may run. A failure that a baseline expects sets up no fixture.
 * @param finished false if it was cancelled before its end
 */
public record RoundResult(Set<String> passed, Set<String> failed, boolean sound, boolean finished) {
    public static final RoundResult STOPPED = new RoundResult(Set.of(), Set.of(), false, false);

    /** For a work that is one test. */
    public static RoundResult of(String test, Status status) {
        return new RoundResult(
                Statuses.isGood(status) ? Set.of(test) : Set.of(),
                Statuses.isUnexpectedFailure(status) ? Set.of(test) : Set.of(),
                !Statuses.isFailure(status) && !Statuses.isUnfinished(status),
                true);
    }
}
