package io.clpulse.executor.run;

import io.clpulse.executor.framework.TestSettings;
import io.clpulse.executor.schedule.Pace;
import java.time.Duration;

/**
 * How to run the selected tests.
 *
 * @param retries the most further executions after each failure
 * @param jobs the tests at a time on each device
 */
public record Controls(
        TestSettings settings,
        Duration timeout,
        int repeat,
        int retries,
        int jobs,
        boolean shuffle,
        boolean stopOnError,
        boolean missingAssetsFail) {
    public Pace pace() {
        return new Pace(jobs, repeat, retries, shuffle ? Long.valueOf(settings.seed()) : null, stopOnError);
    }
}
