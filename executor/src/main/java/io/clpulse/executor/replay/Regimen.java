package io.clpulse.executor.replay;

import java.io.Serializable;
import java.time.Duration;

/**
 * How a launch is replayed. Each repeat starts from the captured contents.
 *
 * @param guarded whether spare bytes follow each buffer, so that a write past its end shows and does no harm
 * @param soiled whether local and private memory are filled first, with two bytes in turn. Then every sample is kept;
 *     otherwise the first is, and the repeats end with one that differs from it.
 * @param time after which no more repeats start, unless it is soiled
 */
public record Regimen(boolean guarded, boolean soiled, int launches, Duration time) implements Serializable {

    public static final Regimen ONCE = new Regimen(true, false, 1, Duration.ZERO);
    public static final Regimen AS_CAPTURED = new Regimen(false, false, 1, Duration.ZERO);

    public static Regimen samples(int count) {
        return new Regimen(true, true, count, Duration.ZERO);
    }

    public static Regimen untilItVaries(int launches, Duration time) {
        return new Regimen(true, false, launches, time);
    }
}
