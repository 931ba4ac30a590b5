package io.clpulse.executor.wrap;

import io.clpulse.executor.rerun.RerunPolicy;
import io.clpulse.ingest.expectations.Expectations;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How to run a program.
 *
 * @param timeout for each test; null is none
 * @param expectations says which tests to leave out
 * @param idleLimit times out a test that prints and launches nothing for this long, in place of the time-out
 */
public record ExecSettings(
        int repeat,
        int retries,
        @Nullable Duration timeout,
        boolean traced,
        Expectations expectations,
        RerunPolicy reruns,
        @Nullable Duration idleLimit) {
    public ExecSettings(
            int repeat,
            int retries,
            @Nullable Duration timeout,
            boolean traced,
            Expectations expectations,
            RerunPolicy reruns) {
        this(repeat, retries, timeout, traced, expectations, reruns, null);
    }
}
