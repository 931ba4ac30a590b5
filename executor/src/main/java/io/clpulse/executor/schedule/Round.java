package io.clpulse.executor.schedule;

import io.clpulse.executor.source.Ordering;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;

/** One repeat of a work, in pieces that several jobs may share. It is over when it has none and none is running. */
public interface Round {
    /**
     * The next piece, if there is one now. Called under the scheduler's lock, so it only decides.
     *
     * @param waiting how many other works have yet to start
     */
    Optional<Consumer<Job>> next(int waiting);

    /** Called once, after the last piece. */
    RoundResult result();

    /** Outside the dispatcher, for a fixture while nothing else runs. */
    default RoundResult runAlone(Job job, BooleanSupplier cancelled) {
        for (Optional<Consumer<Job>> piece = next(0); piece.isPresent() && !cancelled.getAsBoolean(); piece = next(0)) {
            piece.get().accept(job);
        }
        return result();
    }

    /** Pieces side by side would break a lock, take too many processors, or not be alone. */
    static boolean mayBeShared(Ordering ordering) {
        return !ordering.serial() && ordering.locks().isEmpty() && ordering.processors() <= 1;
    }

    /** A round of one piece. */
    static Round of(Function<Job, RoundResult> body) {
        return new Round() {
            private boolean taken;
            private RoundResult result = RoundResult.STOPPED;

            @Override
            public Optional<Consumer<Job>> next(int waiting) {
                if (taken) {
                    return Optional.empty();
                }
                taken = true;
                return Optional.of(job -> result = body.apply(job));
            }

            @Override
            public RoundResult result() {
                return result;
            }
        };
    }
}
