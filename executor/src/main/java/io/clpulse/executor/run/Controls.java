package io.clpulse.executor.run;

import io.clpulse.executor.framework.TestSettings;
import java.time.Duration;

/**
 * How to run the selected tests.
 *
 * @param jobs the tests at a time on each device
 */
public record Controls(
        TestSettings settings,
        Duration timeout,
        int repeat,
        int jobs,
        boolean shuffle,
        boolean stopOnError,
        boolean missingAssetsFail) {}
